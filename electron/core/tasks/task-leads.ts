import { Refusal } from '@shared/errors';
import { isLive } from '@shared/session';
import type { Audience } from '@shared/viewers';
import type { AgentRegistry } from '../../agents/registry';
import { checkFolder, exists, isInside } from '../../system/files/files';
import { TaskQueue } from '../../system/scheduling';
import type { MessageQueue } from '../delivery/message-queue';
import type { Opener } from '../opening/opener';
import type { HistoryProcess } from '../recall/history-process';
import { isUnbegun } from '../sessions/launch';
import { isAgent, leadAmong } from '../sessions/lead';
import type { Session } from '../sessions/session';
import type { SessionRecord } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { until } from '../sessions/waiting';
import type { NewTasks } from './new-tasks';
import type { TaskRecord, TaskRecords } from './task-records';

const START_MS = 60_000;

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  records: TaskRecords;
  opener: Opener;
  queue: MessageQueue;
  history: HistoryProcess;
  newTasks: Pick<NewTasks, 'waitingOn' | 'skipSetUp'>;
}

/** Knows which sessions are a task's and which of them leads it, and brings that one back after its tab has closed. */
export class TaskLeads {
  private readonly openings = new TaskQueue();

  constructor(private readonly parts: Parts) {
    parts.sessions.on('added', this.remember).on('session-change', this.remember);
    parts.sessions.on('removed', ({ id, record }) => {
      const task = [...parts.records.unarchived, ...parts.records.archived].find(({ lead }) => lead?.id === id);
      if (task) void parts.records.change(task, { lead: record });
    });
  }

  taskOf({ record, folders }: Session): TaskRecord | undefined {
    return this.parts.records.at(folders.working) ?? this.parts.records.at(record.dir);
  }

  sessionsOf(task: TaskRecord): Session[] {
    return this.parts.sessions.all.filter((session) => this.taskOf(session) === task);
  }

  /** A task that has never had an agent is led by its first session, such as its set-up. */
  leadOf(task: TaskRecord, own: Session[] = this.sessionsOf(task)): Session | undefined {
    const { sessions, newTasks } = this.parts;
    const open = own.filter((session) => !sessions.isClosing(session));
    const lead = leadAmong(open.filter(({ record }) => !record.opinion));
    return (
      lead ??
      open.find((session) => newTasks.waitingOn(session)) ??
      (task.lead || task.waiting?.hold ? undefined : open[0])
    );
  }

  /** Shows the task's lead, running. */
  open(dir: string, shownTo: Audience): Promise<Session> {
    return this.openings.run(async () => {
      const { sessions, records } = this.parts;
      const task = records.get(dir);
      await until(sessions, () => !this.sessionsOf(task).some((session) => sessions.isClosing(session)));
      const lead = this.leadOf(task) ?? (await this.bringBack(task));
      // The tab shows the reason.
      if (isAgent(lead)) sessions.start(lead).catch(() => {});
      sessions.show(lead, shownTo);
      return lead;
    });
  }

  /** The agent that leads a checkout, which need not be a task's. A task's is brought back if need be. */
  async agentIn(dir: string): Promise<Session> {
    const { sessions, records } = this.parts;
    const lead = records.withTop(dir) ? await this.open(dir, {}) : leadAmong(sessions.inCheckout(dir));
    if (!lead || !isAgent(lead)) throw new Refusal(`No agent is open in ${dir}. Start one there first.`);
    return lead;
  }

  /** Gives a checkout's lead a message that the user has just asked to send. */
  async tell(dir: string, text: string, shownTo: Audience): Promise<void> {
    const { sessions, queue } = this.parts;
    const lead = await this.agentIn(dir);
    await sessions.start(lead);
    sessions.show(lead, shownTo);
    await until(sessions, () => lead.state !== 'starting', START_MS);
    if (!isLive(lead.state))
      throw new Error(`${lead.agent.name} did not start, so nothing was sent. Its tab says why.`);
    const [sending] = await queue.sendToEach([lead.id], text);
    if (sending?.outcome === 'refused') throw new Error(sending.obstacle);
  }

  private readonly remember = (session: Session): void => {
    const task = isAgent(session) && this.taskOf(session);
    if (!task || this.leadOf(task) !== session) return;
    const { record } = session;
    const title = record.title ?? task.title ?? record.agentTitle;
    const keyOf = (each?: SessionRecord): string => [each?.id, each?.conversationId, each?.hasMessages].join();
    if (keyOf(record) !== keyOf(task.lead) || title !== task.title)
      void this.parts.records.change(task, { lead: record, title });
  };

  private async bringBack(task: TaskRecord): Promise<Session> {
    const { sessions, agents, records, opener, history, newTasks } = this.parts;
    const { top, workspace, prompt } = task;
    await checkFolder(top);
    if (task.waiting) await newTasks.skipSetUp(top, {});
    else if (task.lead) {
      const { lead } = task;
      // It was closed before it had taken its first prompt, which a first launch gives it again.
      const lacksPrompt =
        prompt && agents.forStoredSession(lead.agent).hasConversations && isUnbegun(lead) && !task.figures?.files;
      const dir = isInside(top, lead.dir) && (await exists(lead.dir)) ? lead.dir : top;
      const env = { ...lead.env, ...records.variablesIn(top) };
      const record = { ...lead, dir, env, ...(lacksPrompt && { launches: 0, conversationId: undefined }) };
      return sessions.find(lead.id) ?? sessions.revive(record, {});
    } else {
      // Recto 0.2.0 kept no record of a task's lead.
      const { conversations } = await history.call('history.list', { dir: top });
      const last = conversations.find(({ dir }) => isInside(top, dir));
      if (last) await opener.openConversation(last, last.dirExists ? last.dir : top, false, {});
      else await opener.openPicked({ dir: top }, (agent) => opener.openSession(agent, top, [], { workspace }));
    }
    const lead = this.leadOf(task);
    if (!lead) throw new Error(`The conversation of ${task.branch} is open in another folder.`);
    return lead;
  }
}
