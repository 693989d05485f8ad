import { USUAL_ACCOUNT } from '@shared/accounts';
import { branchNameFor, withPrefix } from '@shared/branch-name';
import { messageOf } from '@shared/errors';
import { withMovedNote } from '@shared/moved-note';
import type { TaskStart } from '@shared/new-task';
import type { RetryOffer } from '@shared/retry';
import type { Audience } from '@shared/viewers';
import { findAccount, variablesOf } from '../../agents/accounts';
import { withoutDefaults } from '../../agents/arguments';
import type { Fork } from '../../agents/fork';
import { firstImagesIn, withBeginning } from '../../agents/prompt';
import { branchOf } from '../../git/checkout';
import { freeBranchName } from '../../git/task-branch';
import { exists, isInside } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { uniqueName } from '../../system/files/unique-name';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import type { SettingsStore } from '../settings/settings-store';
import type { NewTasks } from '../tasks/new-tasks';
import { sameFolderIn } from '../tasks/task-commands';
import type { Retry } from '../tasks/task-maker';
import { type AskedTurn, findSource, type SourceParts, type TurnSource } from './turn-source';

const RETRY_ENDING = /-retry(-\d+)?$/;

interface Parts extends SourceParts {
  newTasks: NewTasks;
  checkouts: Checkouts;
  settings: SettingsStore;
  writer: Writer;
  environmentIn(dir: string): Promise<Environment>;
}

/** Makes a new task with the files and the conversation as they were just before a turn. The first attempt is not changed. */
export class Retries {
  /** The group of each first attempt whose retry is being made, so that a second one made meanwhile joins it. */
  private readonly newGroups = new Map<string, string>();

  constructor(private readonly parts: Parts) {}

  async offer(asked: AskedTurn, branchPrefix: string = this.parts.settings.current.branchPrefix): Promise<RetryOffer> {
    const source = await findSource(this.parts, asked);
    const { session, turn, checkout, task, remarks } = source;
    const { prompt } = turn;
    const stem = task?.branch.replace(RETRY_ENDING, '') ?? withPrefix(branchPrefix, branchNameFor(prompt));
    const isArchived = (name: string): boolean => this.parts.records.isArchivedIn(checkout, name);
    return {
      turn: turn.number,
      prompt,
      branch: await freeBranchName(checkout, `${stem}-retry`, isArchived),
      agentName: session.agent.name,
      origin: await this.originOf(source),
      remarks,
    };
  }

  /** Resolves once the task's set-up has begun. If it fails, nothing is left of the task or the fork. */
  async start(asked: AskedTurn, given: { prompt: string; branch: string; shownTo: Audience }): Promise<TaskStart> {
    const { newTasks, records, checkouts, writer } = this.parts;
    const source = await findSource(this.parts, asked);
    const { session, turn, checkout, task, commit, details } = source;
    const { root } = checkout;
    const { id: conversationId } = asked.conversation;
    const group = this.groupOf(source, conversationId);
    let fork: Fork | undefined;
    const fill: Retry['fill'] = async (top) => {
      const remarks = await writer.writeSnapshot(await writer.open(top), details);
      const dir = await sameFolderIn(top, session.folders.working);
      fork = await this.fork(source, asked, dir);
      const hasOldPaths = fork.discard !== undefined || given.prompt.includes(root);
      const prompt = hasOldPaths ? withMovedNote(given.prompt, root, top) : given.prompt;
      const isFirstPrompt = !fork.discard && session.record.earlierConversations.length === 0;
      const images = isFirstPrompt ? await firstImagesIn(session.record.args) : [];
      const args = withBeginning(session.agent, [], fork.args, { prompt, images });
      const { homeVariables, env } = session.record;
      return { waiting: { dir, args, homeVariables, env }, remarks };
    };
    const retryOf = { dir: root, branch: await branchOf(checkout), isTask: task !== undefined, turn: turn.number };
    const record = {
      group,
      retryOf,
      retriedConversation: conversationId,
      retriedTurn: { agent: session.agent.id, at: turn.at },
      issue: task?.issue,
      isFromFork: task?.isFromFork,
    };
    const start = await newTasks
      .startAgain(session.agent, {
        ...given,
        dir: await this.originOf(source),
        args: [],
        accounts: { [session.agent.id]: session.record.account ?? USUAL_ACCOUNT },
        base: task && ((await checkouts.open(root)).state.base ?? task.base),
        retry: { commit, record, fill },
      })
      .catch(async (error: unknown) => {
        await fork?.discard?.().catch(logError);
        throw error;
      });
    if (start.outcome === 'started' && task) await records.change(task, { group });
    return start;
  }

  private async fork({ session, fork }: TurnSource, { conversation, at }: AskedTurn, dir: string): Promise<Fork> {
    const { settings, environmentIn } = this.parts;
    const { agent, record } = session;
    const env = childEnvironment(await environmentIn(dir), {
      ...record.homeVariables,
      ...record.env,
      ...variablesOf(findAccount(agent, record.account, settings.current)),
    });
    // The new session is given the default arguments again.
    const args = withoutDefaults(record.args, settings.argumentsOf(agent.id));
    return fork({ conversationId: conversation.id, at, dir, env, args }).catch((error: unknown) => {
      throw new Error(`${agent.name} could not fork the conversation, so no task was made. ${messageOf(error)}`);
    });
  }

  /** A task and all its retries are one group. So are the retries of one conversation that is in no task. */
  private groupOf({ task }: TurnSource, conversationId: string): string {
    const known = task ?? this.parts.records.unarchived.find((each) => each.retriedConversation === conversationId);
    const key = task?.id ?? conversationId;
    const group = known?.group ?? this.newGroups.get(key) ?? uniqueName(8);
    this.newGroups.set(key, group);
    return group;
  }

  private async originOf({ session, checkout, task }: TurnSource): Promise<string> {
    if (task) return this.parts.newTasks.offers.outsideTasks(task.top);
    const { dir } = session.record;
    return isInside(checkout.root, dir) && (await exists(dir)) ? dir : checkout.root;
  }
}
