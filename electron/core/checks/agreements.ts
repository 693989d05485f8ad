import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { relative } from 'node:path';
import type { CheckChoices, CheckCommand, CheckOffer, CheckQuestion } from '@shared/check';
import { Refusal } from '@shared/errors';
import type { AgentRegistry } from '../../agents/registry';
import { commonDirOf, gitRootOf, repositoryOf } from '../../git/git-folder';
import { exists, isInside } from '../../system/files/files';
import type { Sessions } from '../sessions/sessions';
import type { Repositories } from '../tasks/repositories';
import { planFor } from '../tasks/task-commands';
import type { TaskRecords } from '../tasks/task-records';
import { suggestChecks } from './suggestions';

/** The workspaces of one repository may each have a check of their own. */
const AGREEMENTS_KEPT = 20;
const NOT_AGREED = 'Nothing was run, since the check has not been agreed to. Press "Run checks" in the window.';

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  records: TaskRecords;
  repositories: Repositories;
}

export interface Terms extends Omit<CheckOffer, 'suggestions'> {
  repository: string;
}

function withDigest({ command, env, folder, writtenIn }: Omit<CheckCommand, 'digest'>): CheckCommand {
  const digest = createHash('sha256')
    .update(JSON.stringify([command, env, folder]))
    .digest('hex');
  return { command, env, folder, writtenIn, digest };
}

/** Knows each checkout's check command, and whether the user has agreed to it. An agreement holds for a repository. */
export class Agreements extends EventEmitter<{ change: [] }> {
  /** What the window is asking the user about. */
  question: CheckQuestion | undefined;

  constructor(private readonly parts: Parts) {
    super();
  }

  async termsAt(root: string): Promise<Terms> {
    const { agents, records, repositories } = this.parts;
    const [repository, plan] = await Promise.all([
      this.repositoryAt(root),
      this.originOf(root).then((origin) => planFor(origin, agents)),
    ]);
    const { agreed = [], command, when = 'turn', sendsFailures = false } = repositories.of(repository).check ?? {};
    const written = plan?.check && {
      command: plan.check,
      env: plan.env,
      folder: relative((await gitRootOf(plan.root)) ?? plan.root, plan.root),
      writtenIn: plan.root,
    };
    const found = written || (command && { command, env: {}, folder: '' });
    const check = found ? withDigest(found) : undefined;
    const isFromFork = Boolean(records.withTop(root)?.isFromFork);
    const isKnown = check !== undefined && agreed.includes(check.digest);
    const hasChanged = check !== undefined && !isKnown && agreed.length > 0;
    return { repository, check, when, sendsFailures, isFromFork, hasChanged, isAgreed: isKnown && !isFromFork };
  }

  async offerAt(root: string): Promise<CheckOffer> {
    const [{ repository: _repository, ...terms }, suggestions] = await Promise.all([
      this.termsAt(root),
      suggestChecks(root),
    ]);
    return { ...terms, suggestions };
  }

  /** With a `question`, the window asks for the agreement that is lacking. */
  async agreedAt(root: string, question?: CheckQuestion): Promise<CheckCommand> {
    const { check, isAgreed } = await this.termsAt(root);
    if (check && isAgreed) return check;
    if (question) this.ask(question);
    throw new Refusal(NOT_AGREED);
  }

  async agree(root: string, shown: CheckChoices & { command: string; digest?: string }): Promise<void> {
    const { records, repositories } = this.parts;
    const { repository, check } = await this.termsAt(root);
    const written = check?.writtenIn === undefined ? undefined : check;
    if (written?.digest !== shown.digest)
      throw new Refusal('The workspace file’s check has changed since it was shown. Look at it again.');
    const command = shown.command.trim();
    if (!written && !command) throw new Refusal('A check needs a command.');
    const { digest } = written ?? withDigest({ command, env: {}, folder: '' });
    const before = repositories.of(repository).check;
    const agreed = [...(before?.agreed ?? []).filter((each) => each !== digest), digest].slice(-AGREEMENTS_KEPT);
    const { when, sendsFailures } = shown;
    const task = records.withTop(root);
    await Promise.all([
      repositories.change(repository, {
        check: { agreed, command: written ? before?.command : command, when, sendsFailures },
      }),
      task?.isFromFork && records.change(task, { isFromFork: undefined }),
    ]);
    this.ask(undefined);
  }

  async choose(root: string, choices: CheckChoices): Promise<void> {
    const repository = await this.repositoryAt(root);
    const { check } = this.parts.repositories.of(repository);
    if (check) await this.parts.repositories.change(repository, { check: { ...check, ...choices } });
  }

  /** The command stays, for the user to agree to again. */
  async withdraw(root: string): Promise<void> {
    const { repositories } = this.parts;
    const repository = await this.repositoryAt(root);
    const { check } = repositories.of(repository);
    if (check)
      await repositories.change(repository, { check: { ...check, agreed: [] }, declinedCheck: check.agreed.at(-1) });
  }

  ask(question: CheckQuestion | undefined): void {
    this.question = question;
    this.emit('change');
  }

  async repositoryAt(root: string): Promise<string> {
    return this.parts.records.withTop(root)?.repository ?? repositoryOf({ commonDir: await commonDirOf(root) });
  }

  /** Where the workspace file is read. For a task that is not in its own folder, which its agent writes in. */
  private async originOf(root: string): Promise<string> {
    const task = this.parts.records.withTop(root);
    if (task) return (await exists(task.origin)) ? task.origin : task.repository;
    const workspaces = this.parts.sessions.inCheckout(root).map(({ record }) => record.workspace);
    return workspaces.find((dir) => isInside(root, dir)) ?? root;
  }
}
