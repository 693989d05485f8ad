// Recto 0.2.0 kept a review and a preview for each session. This gives them to their checkouts, and is safe to repeat.
import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { commentsOn, Draft, imagesIn } from '@shared/answering';
import { applyEdits, editsBetween } from '@shared/draft-edits';
import { ObjectId } from '@shared/ids';
import { Thread } from '@shared/review';
import { z } from 'zod';
import type { Snapshots } from '../../git/snapshots';
import { exists } from '../../system/files/files';
import { readStoredFolder, writeStored } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import type { Writer } from '../../writer/writer';
import { Images } from '../answering/images';
import { storedComments, storedDraft } from '../answering/released-drafts';
import { type CheckoutState, Round, Turn } from '../checkouts/checkout-state';
import type { CheckoutFiles, Checkouts } from '../checkouts/checkouts';
import { ConversationFiles } from '../pages/conversation-files';
import { conversationOf } from '../sessions/conversation-trail';
import { findFolders, type SessionRecord } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';

const inRoot = { root: z.string() };
const Review = z.object({
  conversation: z.string().default(''),
  savedAt: z.number().default(0),
  base: z.string().optional(),
  turns: z.array(Turn.omit({ sessionId: true, agentName: true, conversation: true }).extend(inRoot)).default([]),
  progress: Turn.shape.progress,
  rounds: z.array(Round.extend(inRoot)).default([]),
  threads: z.array(Thread).default([]),
  findings: storedComments('changes').default([]),
  viewed: z.array(z.string()).default([]),
  draft: z.unknown().optional(),
  reverts: z
    .array(
      z.object({
        ...inRoot,
        label: z.string(),
        before: ObjectId,
        after: ObjectId.optional(),
        paths: z.array(z.string()),
      }),
    )
    .default([]),
  opinion: z.object({ taken: z.string().optional() }).optional(),
});
type Review = z.infer<typeof Review>;
const FORMAT = { version: 1, schema: Review };

export const ReleasedPreview = z.looseObject({
  sessionId: z.string(),
  url: z.string().optional(),
  offered: z.string().optional(),
  draft: z.unknown().optional(),
});

interface Parts {
  home: Home;
  sessions: Sessions;
  checkouts: Checkouts;
  agentNameOf(agent: string): string;
  warn(message: string): void;
}

/** The last of those with one key stands for them all, in the place of the first. */
function distinct<T>(list: T[], keyOf: (each: T) => string): T[] {
  return [...new Map(list.map((each) => [keyOf(each), each])).values()];
}

function recordOf({ all, closed }: Sessions, id: string): SessionRecord | undefined {
  return [...all.map(({ record }) => record), ...closed].find((record) => record.id === id);
}

/** The images were in the folder of a conversation, which may have moved since. */
async function addDraft(
  { home }: Parts,
  files: CheckoutFiles,
  name: string,
  draft: Draft,
  record?: SessionRecord,
): Promise<void> {
  const { images } = files.drafts;
  const ids = record ? [conversationOf(record).id, ...record.earlierConversations] : [];
  const folders = ids.map((id) => new ConversationFiles(home, { agent: record?.agent ?? '', id }).images);
  for (const path of imagesIn(draft))
    for (const source of [new Images(dirname(path)), ...folders]) await images.copyFrom(source, [basename(path)]);
  await files.drafts.change(name, (own) =>
    applyEdits(own, editsBetween(Draft.parse({}), own.text.includes(draft.text) ? { ...draft, text: '' } : draft)),
  );
}

/** A hand-off and a resumed conversation each copied a review, so one round, turn or thread may be in several. */
function withWork(state: CheckoutState, rounds: CheckoutState['rounds'], turns: Turn[]): Partial<CheckoutState> {
  const joined = distinct([...state.turns, ...turns], ({ startedAt, start }) => `${startedAt} ${start}`);
  const sorted = joined.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const isInOrder = sorted.every(({ number }, at) => number > (sorted[at - 1]?.number ?? 0));
  return {
    rounds: distinct([...state.rounds, ...rounds], ({ key }) => key ?? ''),
    turns: isInOrder ? sorted : sorted.map((turn, at) => ({ ...turn, number: at + 1 })),
  };
}

async function takeReview(parts: Parts, sessionId: string, review: Review, isSuperseded: boolean): Promise<boolean> {
  const { sessions, checkouts, agentNameOf } = parts;
  const { conversation, progress } = review;
  const [record, session] = [recordOf(sessions, sessionId), sessions.find(sessionId)];
  const lastRoot = review.turns.at(-1)?.root ?? review.rounds.at(-1)?.root;
  const ownRoot = (record && (await findFolders(record)).root) ?? lastRoot;
  if (!ownRoot) return false;
  const rounds = review.rounds.map((round, at) => ({
    ...round,
    conversation,
    key: `${at} ${round.tree} ${round.base}`,
  }));
  const agentName = agentNameOf(conversation.split('/')[0] ?? '');
  const turns = review.turns.map((turn) => ({
    ...turn,
    isUnderWay: turn.isUnderWay && session !== undefined,
    ...{ sessionId, agentName, conversation, progress },
  }));
  for (const root of new Set([...rounds, ...turns].map((each) => each.root))) {
    const isHere = (each: { root: string }): boolean => each.root === root;
    await (await checkouts.load(root)).change((state) => withWork(state, rounds.filter(isHere), turns.filter(isHere)));
  }

  const files = await checkouts.load(ownRoot);
  const numberOf = (round: number): number =>
    files.state.rounds.findIndex(({ key }) => key === rounds[round - 1]?.key) + 1 || round;
  const threads = review.threads.map((thread) => ({
    ...thread,
    messages: thread.messages.map((message) => ({ ...message, round: numberOf(message.round) })),
  }));
  const findings = isSuperseded ? [] : commentsOn({ comments: review.findings }, 'changes');
  await files.change((state) => ({
    base: review.base ?? state.base,
    threads: joinThreads([...state.threads, ...threads]),
    findings: distinct([...state.findings, ...findings], ({ id }) => id),
    viewed: [...new Set([...state.viewed, ...review.viewed])],
  }));
  if (!isSuperseded)
    await addDraft(parts, files, 'changes', storedDraft('changes', sessionId).parse(review.draft ?? {}), record);
  session?.note({ opinion: review.opinion, turnRoot: review.turns.at(-1)?.root });
  return true;
}

/** Two copies of one thread may each have gone on by themselves. */
function joinThreads(threads: Thread[]): Thread[] {
  return distinct(threads, ({ id }) => id).map((thread) => {
    const messages = threads.flatMap((each) => (each.id === thread.id ? each.messages : []));
    return { ...thread, messages: distinct(messages, ({ round, text }) => `${round} ${text}`) };
  });
}

/** Only a review's reverts stay in its file. A review with no session, turn or round names no checkout, and stays whole. */
export async function takeReleasedReviews(parts: Parts): Promise<void> {
  const { home, sessions, warn } = parts;
  const { values } = await readStoredFolder(home.path('reviews'), FORMAT, warn);
  const reviews = [...values].filter(([, { savedAt }]) => savedAt).sort(([, a], [, b]) => a.savedAt - b.savedAt);
  for (const [at, [id, review]] of reviews.entries()) {
    // The tab that resumed its conversation took its draft along, and may have sent it since.
    const isCopy = ([, { turns }]: [string, Review]): boolean =>
      turns.some(({ startedAt }) => startedAt === review.turns.at(-1)?.startedAt);
    if (!(await takeReview(parts, id, review, !sessions.find(id) && reviews.slice(at + 1).some(isCopy)))) continue;
    await sessions.save();
    const [path, { reverts }] = [home.path('reviews', `${id}.json`), review];
    await (reverts.length > 0 ? writeStored(path, FORMAT, { reverts } as Review) : rm(path));
  }
}

/** Gives the entries whose session is no longer known. Of two addresses in one checkout, the later opens and the other is offered. */
export async function takeReleasedPreviews(
  parts: Parts,
  entries: z.infer<typeof ReleasedPreview>[],
): Promise<typeof entries> {
  const left: typeof entries = [];
  for (const entry of entries.toReversed()) {
    const { sessionId, url, offered } = entry;
    const record = recordOf(parts.sessions, sessionId);
    if (!record) {
      left.unshift(entry);
      continue;
    }
    const files = await parts.checkouts.load((await findFolders(record)).checkout);
    await addDraft(parts, files, 'preview', storedDraft('preview', sessionId).parse(entry.draft ?? {}), record);
    await files.change(({ preview }) => {
      const shown = preview.url ?? url;
      const tab = { offered: offered ?? (url === shown ? undefined : url), showCount: 1 };
      return { preview: { ...preview, url: shown, reloadCount: 1, tabs: { ...preview.tabs, [sessionId]: tab } } };
    });
  }
  return left;
}

/** Hands the reverts to the writer, so that they can still be undone. Those that fail are tried again at the next start. */
export async function takeReleasedReverts({ home, warn }: Parts, snapshots: Snapshots, writer: Writer): Promise<void> {
  for (const [id, { reverts, savedAt }] of (await readStoredFolder(home.path('reviews'), FORMAT, warn)).values) {
    let isWhole = !savedAt;
    for (const [index, { root, ...revert }] of reverts.entries()) {
      // Reverts had no times in 0.2.0. Each now gets the full time that a write is kept, in their order.
      const adopt = async (): Promise<unknown> =>
        writer.adopt(await snapshots.open(root), { ...revert, at: Date.now() - reverts.length + index });
      if (
        !(await exists(root)) ||
        (await adopt().then(
          () => false,
          () => true,
        ))
      )
        isWhole = false;
    }
    if (isWhole) await rm(home.path('reviews', `${id}.json`));
  }
}
