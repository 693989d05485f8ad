import { join, relative } from 'node:path';
import { isLive } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Audience } from '@shared/viewers';
import type { Plan } from '@shared/workspace';
import type { Agent } from '../../agents/agent';
import type { AgentRegistry } from '../../agents/registry';
import { gitRootOf } from '../../git/git-folder';
import { exists } from '../../system/files/files';
import { shellCommand } from '../../system/processes/command-line';
import type { Environment } from '../../system/processes/environment';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { until } from '../sessions/waiting';
import { findWorkspaceFiles } from '../workspaces/workspace-paths';
import type { TaskRecord } from './task-records';

const LINES_QUOTED = 15;
const NAMES = { setup: 'set-up', teardown: 'tear-down' };

type Kind = keyof typeof NAMES;

/** A task's commands, with the folder and variables that they are for. */
export type Commands = Pick<Plan, 'root' | 'env' | 'worktree'>;

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  loginEnvironment(): Promise<Environment>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

/** The folder in a worktree that matches one of the checkout that it was made from. */
export async function sameFolderIn(top: string, dir: string): Promise<string> {
  const same = join(top, relative((await gitRootOf(dir)) ?? dir, dir));
  return (await exists(same)) ? same : top;
}

/** The workspace file that holds for a folder. Its reader is loaded only if there is one. */
export async function planFor(dir: string, agents: AgentRegistry): Promise<Plan | undefined> {
  return (await findWorkspaceFiles(dir)) && (await import('../workspaces/plan')).readPlan(dir, agents);
}

/** A saved workspace leaves out a tab whose key begins so. */
function keyOf(kind: Kind, { top }: TaskRecord): string {
  return `before ${kind} ${top}`;
}

/** The workspace file's `worktree` commands. Each runs in a tab, where it can be read, typed in and started again. */
export class TaskCommands {
  constructor(private readonly parts: Parts) {}

  /** The workspace file that holds for a folder, if it has this command. */
  async planWith(kind: Kind, dir: string): Promise<Plan | undefined> {
    const plan = await planFor(dir, this.parts.agents);
    return plan?.worktree?.[kind] ? plan : undefined;
  }

  tabOf(kind: Kind, task: TaskRecord): Session | undefined {
    return this.parts.sessions.all.find(({ record }) => record.planKey === keyOf(kind, task));
  }

  /** The user must have agreed to the commands. */
  async start(kind: Kind, task: TaskRecord, { root, env, worktree }: Commands, shownTo?: Audience): Promise<Session> {
    const { sessions, agents, loginEnvironment, openSession } = this.parts;
    const earlier = this.tabOf(kind, task);
    if (earlier) await sessions.close(earlier, { canReopen: false });
    const args = shellCommand(worktree?.[kind] ?? '', await loginEnvironment());
    const title = cleanTitle(`${task.branch}: ${NAMES[kind]}`);
    const details = { workspace: task.workspace, planKey: keyOf(kind, task), title, env, shownTo };
    return openSession(agents.get('command'), await sameFolderIn(task.top, root), args, details);
  }

  /** Throws, with its last words, unless it succeeds. */
  async succeeds(kind: Kind, tab: Session): Promise<void> {
    let code: number | undefined;
    const hasEnded = (): boolean => {
      code ??= tab.exit?.code;
      return !isLive(tab.state);
    };
    // At each change, since a tab that has succeeded is closed at once.
    this.parts.sessions.on('change', hasEnded);
    await until(this.parts.sessions, hasEnded).finally(() => this.parts.sessions.off('change', hasEnded));
    if (code === 0) return;
    const { lines } = await tab.screen(true).catch(() => ({ lines: [] }));
    const output = lines.join('\n').trimEnd().split('\n').slice(-LINES_QUOTED).join('\n');
    const ending = code === undefined ? 'was stopped' : `failed with code ${code}`;
    throw new Error(`The ${NAMES[kind]} ${ending}. Its output is in the tab "${tab.title}".\n${output}`.trim());
  }
}
