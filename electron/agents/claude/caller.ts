import { Id } from '@shared/ids';
import { z } from 'zod';
import { parseJson, readJson, readOrEmpty } from '../../system/files/files';
import { processDetails } from '../../system/processes/process-details';
import { listProcesses } from '../../system/processes/process-list';
import type { CallContext, CallerRule } from '../caller-rule';
import { SessionStart } from './payloads';
import { claudeFiles } from './reports';

const Call = z.object({ tool_use_id: z.string(), agent_id: Id.optional(), command: z.string().optional() });

/** A command without the quotes and the redirection that Claude Code adds when it runs one. */
function lettersOf(command = ''): string {
  return command.replace(/\/dev\/null|\W/g, '');
}

/** The command lines of the processes between Claude Code and the caller. Empty where the system does not tell. */
async function ancestorsOf(caller: number, claudePid: number): Promise<string> {
  const parents = new Map((await listProcesses().catch(() => [])).map(({ pid, parent }) => [pid, parent]));
  const words: string[] = [];
  for (let pid = parents.get(caller); pid && pid !== claudePid; pid = parents.get(pid))
    words.push(...(await processDetails.commandLineOf(pid)));
  return words.join(' ');
}

/** A subagent shares its parent's environment and MCP server, so only our PreToolUse hook sees who makes a call. */
async function subagentOf({ exchange, pid, env, mcpMeta }: CallContext): Promise<string | undefined> {
  const lines = (await readOrEmpty(claudeFiles(exchange).calls)).split('\n');
  const calls = lines.flatMap((line) => parseJson(line, Call) ?? []);
  if (mcpMeta) return calls.findLast((call) => call.tool_use_id === mcpMeta['claudecode/toolUseId'])?.agent_id;
  const commands = calls.filter(({ command }) => command?.includes('webpane'));
  if (!commands.some((call) => call.agent_id)) return undefined;
  const running = lettersOf(await ancestorsOf(pid, Number(env.CLAUDE_PID)));
  if (!running) return commands.at(-1)?.agent_id;
  // A command is told no call id. Ours is the longest that a shell above us is running, and of equals the latest.
  return commands
    .filter(({ command }) => running.includes(lettersOf(command)))
    .sort((a, b) => lettersOf(a.command).length - lettersOf(b.command).length)
    .at(-1)?.agent_id;
}

export const claudeCaller: CallerRule = {
  marker: 'CLAUDE_CODE_SESSION_ID',
  async identify(context) {
    const { exchange, card, env, mcpMeta } = context;
    const current = (await readJson(claudeFiles(exchange).start, SessionStart))?.session_id ?? card.conversationId;
    // The MCP server outlives /clear, so the id in its environment goes stale. A command's is fresh.
    const conversationId = (mcpMeta ? undefined : Id.safeParse(env.CLAUDE_CODE_SESSION_ID).data) ?? current;
    return { conversationId, isOwn: conversationId === current, subagentId: await subagentOf(context) };
  },
};
