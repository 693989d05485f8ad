import { Refusal } from '@shared/errors';
import type { Audience } from '@shared/viewers';
import { headsOf, isAncestor } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { findBase } from '../../git/task-base';
import { checkFolder } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { Sessions } from '../sessions/sessions';
import type { Consents } from '../workspaces/consents';
import type { NewTasks } from './new-tasks';
import type { Repositories } from './repositories';
import { fetchUnattended } from './start-fetches';
import type { Commands, TaskCommands } from './task-commands';
import { agreedSetUp } from './task-maker';
import type { Hold, TaskRecord, TaskRecords } from './task-records';

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  repositories: Repositories;
  commands: TaskCommands;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  newTasks: Pick<NewTasks, 'startAgent' | 'agentStartedFor'>;
  writer: Writer;
  warn(message: string): void;
}

/** Takes a task that has waited to a fresh base, and starts it. Each step can be repeated after a crash. */
export class HeldStarts {
  constructor(private readonly parts: Parts) {}

  /** Its start had got as far as a session when the core was stopped. */
  wasCutOff(task: TaskRecord): boolean {
    return Boolean(this.parts.commands.tabOf('setup', task) ?? this.parts.newTasks.agentStartedFor(task));
  }

  /** With an audience, the user is there to be asked. */
  async start(task: TaskRecord, shownTo?: Audience): Promise<void> {
    const { sessions, records, commands, newTasks } = this.parts;
    await checkFolder(task.top);
    const setUp = await this.setUpOf(task, shownTo !== undefined);
    if (!this.wasCutOff(task)) await this.refreshBase(task, task.waiting?.hold ?? {}, shownTo !== undefined);
    if (task.archived) return;
    if (!setUp || newTasks.agentStartedFor(task)) return sessions.show(await newTasks.startAgent(task), shownTo);
    const begun = commands.tabOf('setup', task);
    if (!begun || begun.phase.name === 'suspended') await commands.start('setup', task, setUp, shownTo);
    // A quick set-up has had the agent started already.
    if (task.waiting) await records.change(task, { waiting: { ...task.waiting, hold: undefined } });
  }

  private async setUpOf(task: TaskRecord, mayAsk: boolean): Promise<Commands | undefined> {
    const { commands, consents, repositories, writer } = this.parts;
    if (task.isFromFork) return undefined;
    const plan = await commands.planWith('setup', task.origin);
    if (!plan) {
      const checkout = await writer.open(task.origin);
      return agreedSetUp(checkout, repositories.of(repositoryOf(checkout)));
    }
    if ((await consents.isAgreed(plan)) || (mayAsk && (await consents.request(plan)))) return plan;
    throw new Refusal('The workspace file’s set-up is new or has changed, and runs only once you have agreed to it.');
  }

  private async refreshBase(task: TaskRecord, { fresh, after }: Hold, isAskedFor: boolean): Promise<void> {
    const { writer, warn } = this.parts;
    if (!fresh?.base) return;
    const checkout = await writer.open(task.top);
    const failure = await fetchUnattended(writer, checkout, fresh.base);
    if (failure && after?.landedOn === 'forge' && !isAskedFor)
      throw new Error(`${failure}, so its base lacks the work of ${after.branch}.`);
    if (failure) warn(`${task.branch}: ${failure}, so it starts from what was last fetched.`);
    const { name: base = fresh.base, start, tips } = await findBase(checkout, fresh.base, fresh.prefersLocal);
    // Work that has landed here need not have been pushed.
    const onto = (after?.landedOn === 'base' && tips.unpushed > 0 && tips.local) || start;
    const [head] = await headsOf(checkout);
    if (head && (await isAncestor(checkout, onto.commit, head))) return;
    const { isDone, summary } = await writer.update(checkout, {
      branch: task.branch,
      base,
      onto: { name: onto.name, commit: onto.commit },
      obstacle: () => undefined,
    });
    if (!isDone) throw new Error(`It could not be brought up to ${onto.name}. ${summary}`);
  }
}
