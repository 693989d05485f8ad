// Finds all that trying a turn again starts from, or says why it cannot be tried. It changes nothing.
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { ConversationRef } from '@shared/page';
import type { TimelineTurn } from '@shared/timeline';
import type { Agent } from '../../agents/agent';
import { type Checkout, commitsNamed } from '../../git/checkout';
import { isKept } from '../../git/objects';
import { readDetails } from '../../git/snapshot-details';
import type { Snapshots } from '../../git/snapshots';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { TaskRecord, TaskRecords } from '../tasks/task-records';
import type { Timelines } from '../timeline/timelines';

export interface SourceParts {
  sessions: Sessions;
  timelines: Pick<Timelines, 'turnAt' | 'recordOf'>;
  records: TaskRecords;
  snapshots: Pick<Snapshots, 'open'>;
}

/** A turn of a session's, by when its prompt was sent. */
export interface AskedTurn {
  id: string;
  conversation: ConversationRef;
  at: number;
}

export interface TurnSource {
  session: Session;
  /** Its agent's. */
  fork: NonNullable<Agent['fork']>;
  turn: TimelineTurn;
  checkout: Checkout;
  /** Absent if the checkout is no task's. */
  task?: TaskRecord;
  /** What was checked out when the turn began. */
  commit: string;
  /** The id of its snapshot's details. They name the files as they were, which the turn's own `start` may no longer do. */
  details: string;
  remarks: string[];
}

export async function findSource(parts: SourceParts, { id, conversation, at }: AskedTurn): Promise<TurnSource> {
  const { sessions, timelines, records, snapshots } = parts;
  const session = sessions.get(id);
  const { agent } = session;
  if (conversation.agent !== agent.id) throw new Refusal('That conversation is another agent’s.');
  if (!agent.fork) throw new Refusal(`${agent.name} cannot fork a conversation.`);
  const { root } = await session.locate();
  if (!root) throw new Refusal('This session is not in a git repository, so its turns have no snapshots.');
  const [turn, record, checkout] = await Promise.all([
    timelines.turnAt(conversation, at),
    timelines.recordOf(root, conversation, at),
    snapshots.open(root),
  ]);
  if (turn?.at !== at) throw new Refusal(`${agent.name}’s record of the conversation does not have that turn.`);
  const refusal = (reason: string): Refusal => new Refusal(`Turn ${turn.number} cannot be tried again: ${reason}.`);
  if (turn.isRewound) throw refusal('the conversation has been rewound to before it');
  if (!record)
    throw refusal(
      `Recto has no snapshot of the files before it. As far as there is room, it keeps one for each of the last ${LIMITS.snapshotTurns} turns that it saw begin in this checkout, with the agent at rest`,
    );
  const { outset, lack = 'it began in another checkout' } = record;
  if (!outset) throw refusal(`there is no snapshot of the files before it, because ${lack}`);
  const [commit, merged] = outset.heads;
  if (!commit) throw refusal('the repository had no commit then, so there is nothing to branch from');
  const [details, [isThere]] = await Promise.all([
    readDetails(checkout, outset.details),
    commitsNamed(checkout, [commit]),
  ]);
  if (!details || !(await isKept(checkout, details.tree)))
    throw refusal('the snapshot of the files before it has expired');
  if (!isThere) throw refusal(`the commit that it stood on, ${commit.slice(0, 7)}, is no longer in the repository`);
  const remarks = merged
    ? [
        `A merge of ${merged.slice(0, 7)} was under way then. The new task has its files, but is not in the middle of a merge.`,
      ]
    : [];
  return {
    session,
    fork: agent.fork,
    turn,
    checkout,
    task: records.withTop(root),
    commit,
    details: outset.details,
    remarks,
  };
}
