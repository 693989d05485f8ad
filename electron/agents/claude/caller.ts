import { Id } from '@shared/ids';
import { readJson } from '../../system/files/files';
import type { CallerRule } from '../caller-rule';
import { SessionStart } from './payloads';
import { claudeFiles } from './reports';

export const claudeCaller: CallerRule = {
  marker: 'CLAUDE_CODE_SESSION_ID',
  async identify({ exchange, card, env, mcpMeta }) {
    const current = (await readJson(claudeFiles(exchange).start, SessionStart))?.session_id ?? card.conversationId;
    // The MCP server outlives /clear, so the id in its environment goes stale. A command's is fresh.
    const conversationId = (mcpMeta ? undefined : Id.safeParse(env.CLAUDE_CODE_SESSION_ID).data) ?? current;
    return { conversationId, isOwn: conversationId === current };
  },
};
