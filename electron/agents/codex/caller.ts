import { Id } from '@shared/ids';
import { z } from 'zod';
import type { CallerRule } from '../caller-rule';

const FromUser = z.object({ thread_source: z.literal('user') });

export const codexCaller: CallerRule = {
  marker: 'CODEX_THREAD_ID',
  async identify({ card, env, mcpMeta }) {
    const conversationId = Id.safeParse(mcpMeta ? mcpMeta.threadId : env.CODEX_THREAD_ID).data ?? card.conversationId;
    // A subagent shares the MCP server, but has a thread of its own.
    const isUserThread = FromUser.safeParse(mcpMeta?.['x-codex-turn-metadata']).success;
    const isOwn = isUserThread || conversationId === card.conversationId;
    const rootId = (mcpMeta ? mcpMeta.sessionId : env.CODEX_SESSION_ID) ?? conversationId;
    return { conversationId, isOwn, subagentId: isOwn || rootId === conversationId ? undefined : conversationId };
  },
};
