import { join } from 'node:path';
import type { Exchange } from '../../exchange/exchange';

/** The files through which the hooks and the app talk. */
export function claudeFiles(
  exchange: Pick<Exchange, 'agentFolder'>,
): Record<'start' | 'status' | 'bell' | 'calls' | 'userStatusCommand', string> {
  return {
    /** The last SessionStart payload, with `previous_session_id` added. */
    start: join(exchange.agentFolder, 'start.json'),
    /** The last status line payload. */
    status: join(exchange.agentFolder, 'status.json'),
    /** Claude Code watches this one, and runs our FileChanged hook when it is written. */
    bell: join(exchange.agentFolder, 'bell'),
    /** A line of JSON for each tool call that may reach Recto, with the subagent that made it. */
    calls: join(exchange.agentFolder, 'calls.jsonl'),
    /** On Windows, the words that run the user's own status line. */
    userStatusCommand: join(exchange.agentFolder, 'user-status-command.json'),
  };
}
