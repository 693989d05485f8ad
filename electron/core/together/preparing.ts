// All that a check together needs before anything runs.
import { relative } from 'node:path';
import type { CheckCommand } from '@shared/check';
import { Refusal } from '@shared/errors';
import type { AgentRegistry } from '../../agents/registry';
import { gitRootOf } from '../../git/git-folder';
import { exists } from '../../system/files/files';
import type { Checks } from '../checks/checks';
import type { Board } from '../tasks/board';
import type { Repositories } from '../tasks/repositories';
import { planFor } from '../tasks/task-commands';
import type { TaskRecords } from '../tasks/task-records';
import type { Consents } from '../workspaces/consents';
import { type LineUp, lineUp } from './line-up';
import type { Recipe } from './trial';

export interface PreparingParts {
  agents: AgentRegistry;
  board: Board;
  checks: Checks;
  consents: Pick<Consents, 'isAgreed' | 'put'>;
  records: TaskRecords;
  repositories: Repositories;
}

/** The window is asking the user about a command. */
export class AwaitsAgreement extends Refusal {
  constructor(what: string) {
    super(`Nothing was run, since ${what} has not been agreed to. The window is asking about it.`);
  }
}

export interface Prepared extends LineUp {
  check: CheckCommand;
  setUp?: Recipe;
  copies: string[];
}

/** The set-up is the one that a new task would get. `onAgreed` is called if the user then agrees to it. */
export async function prepare(
  parts: PreparingParts,
  repository: string,
  onAgreed: () => Promise<void>,
): Promise<Prepared> {
  const { agents, board, checks, consents, records, repositories } = parts;
  const found = await lineUp(board, records, repository);
  const { top, origin } = records.get(found.members[0].task.dir);
  const { check, isAgreed } = await checks.agreements.termsAt(top);
  if (!check || !isAgreed) {
    checks.agreements.ask({ dir: top, isTogether: true });
    throw new AwaitsAgreement('the check');
  }
  const { command, copies = [] } = repositories.of(repository).setUp ?? {};
  const plan = await planFor((await exists(origin)) ? origin : repository, agents);
  const written = plan?.worktree?.setup;
  if (!plan || !written)
    return { ...found, check, copies, setUp: command ? { command, env: {}, folder: '' } : undefined };
  if (!(await consents.isAgreed(plan))) {
    await consents.put(plan, (isNowAgreed) => (isNowAgreed ? onAgreed() : undefined));
    throw new AwaitsAgreement('the workspace file’s set-up');
  }
  const folder = relative((await gitRootOf(plan.root)) ?? plan.root, plan.root);
  return { ...found, check, copies, setUp: { command: written, env: plan.env, folder } };
}
