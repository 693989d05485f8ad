import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ConversationSummary, SearchHit } from '@shared/history';
import type { Step } from '../model/dialect';
import type { AgentId, Sandbox } from './sandbox';
import { expect } from './test';

/** Has the agent call a subagent, and wait for it. */
export const SUBAGENT_STEPS: Record<AgentId, Step[]> = {
  claude: [
    {
      tool: 'Agent',
      args: {
        description: 'Look around',
        prompt: 'count the loaves',
        subagent_type: 'general-purpose',
        run_in_background: false,
      },
    },
  ],
  codex: [
    {
      tool: 'spawn_agent',
      namespace: 'collaboration',
      args: { task_name: 'look', message: 'count the loaves', fork_turns: 'none' },
    },
    { tool: 'wait_agent', namespace: 'collaboration', args: {} },
  ],
  opencode: [
    { tool: 'task', args: { description: 'Look around', prompt: 'count the loaves', subagent_type: 'general' } },
  ],
};

const HEADLESS: Record<AgentId, (id?: string, isFork?: boolean) => string[]> = {
  claude: (id, isFork) => ['-p', ...(id ? ['--resume', id] : []), ...(isFork ? ['--fork-session'] : [])],
  codex: (id, isFork) => ['exec', '--skip-git-repo-check', ...(id ? [isFork ? 'fork' : 'resume', id] : []), '-'],
  opencode: (id, isFork) => ['run', ...(id ? ['--session', id] : []), ...(isFork ? ['--fork'] : [])],
};

/** Talks to a real agent outside Recto, in a new conversation or in one with this id. */
export async function talkOutside(
  sandbox: Sandbox,
  agent: AgentId,
  prompt: string,
  { id = undefined as string | undefined, isFork = false, cwd = sandbox.project } = {},
): Promise<void> {
  sandbox.installAgents([agent]);
  const running = promisify(execFile)(join(sandbox.bin, agent), HEADLESS[agent](id, isFork), { env: sandbox.env, cwd });
  running.child.stdin?.on('error', () => {}).end(prompt);
  await running;
}

/** Runs `recto … --json`, which must succeed. */
export async function rectoJson<T>(sandbox: Sandbox, ...args: string[]): Promise<T> {
  const { code, stdout, stderr } = await sandbox.run('recto', [...args, '--json']);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

export function listHistory(sandbox: Sandbox, ...flags: string[]): Promise<ConversationSummary[]> {
  return rectoJson(sandbox, 'history', 'list', ...flags);
}

export function searchHistory(sandbox: Sandbox, text: string): Promise<SearchHit[]> {
  return rectoJson(sandbox, 'history', 'search', text);
}

/** What the scripted model says that each response used. */
export const TOKENS_A_RESPONSE = { claude: 50_025, codex: 60_500, opencode: 12_500 };
