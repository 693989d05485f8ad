import { EventEmitter } from 'node:events';
import type { RequestInput } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type ChangeList, type Changes, type Diff, describeUnfetched, type Place, type Scope } from '@shared/review';
import { type Base, baseNamed, baseOf } from '../../git/base';
import type { Checkout } from '../../git/checkout';
import { DamagedSnapshot, NotFetched } from '../../git/failures';
import type { Change, Comparison } from '../../git/listing';
import { notePrivateFiles } from '../../git/private-files';
import { despiteDamage, type Snapshots } from '../../git/snapshots';
import { changesWithHunks, listChanges } from '../../git/tree-diff';
import { warningsAbout } from '../../git/warnings';
import type { Writer } from '../../writer/writer';
import { lastCarried } from '../pages/carrier-page';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import { workingDirOf } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { fateOf, placeOf, spotOfComment, spotOfThread } from './places';
import type { ReviewFiles } from './review-files';
import { EXPIRED, roundsIn, type Span, type Standing, spanOf } from './scopes';
import { othersIn, type Turns } from './turns';

const VIEWED_KEPT = 20_000;

interface Parts {
  sessions: Sessions;
  pages: PageStore;
  snapshots: Snapshots;
  writer: Writer;
  reviews: ReviewFiles;
  turns: Pick<Turns, 'settled'>;
  /** The branch that the task in this folder was started from. */
  taskBaseIn(dir: string): string | undefined;
}

type ChangesQuestion = Omit<RequestInput<'review.read'>, 'id'>;

function explained(error: unknown): string {
  // The damaged part has been dropped, so `despiteDamage` will get further.
  if (error instanceof DamagedSnapshot) throw error;
  const message = messageOf(error);
  return /unable to read|bad object|bad tree/i.test(message) ? `This snapshot ${EXPIRED}` : message;
}

function forWindow({
  name: _name,
  oldName: _oldName,
  stored: _stored,
  unfiltered: _unfiltered,
  ...file
}: Change): Diff['files'][number] {
  return file;
}

/** The other sessions that are in the checkout, or that were during a turn. */
function sharersOf(sessions: Sessions, { session, checkout }: Standing, { sharedWith = [] }: Span): string[] {
  return [...new Set([...sharedWith, ...othersIn(sessions, session, checkout.root)])];
}

/** Works out what has changed in a session's checkout. */
export class SessionChanges extends EventEmitter<{ moved: [Session] }> {
  constructor(private readonly parts: Parts) {
    super();
  }

  checkoutOf({ record }: Session): Promise<Checkout> {
    return this.parts.snapshots.open(workingDirOf(record));
  }

  readonly baseOf = async (session: Session, checkout: Checkout): Promise<Base> =>
    baseOf(checkout, [(await this.parts.reviews.of(session)).base, this.parts.taskBaseIn(checkout.root)]);

  async standingOf(session: Session): Promise<Standing> {
    const { snapshots, reviews, turns } = this.parts;
    const checkout = await this.checkoutOf(session);
    const [{ tree, files }, base] = await Promise.all([
      snapshots.take(checkout),
      this.baseOf(session, checkout),
      turns.settled([session]),
    ]);
    // For a revert to come. In a large repository it takes a while, and nothing here needs it.
    notePrivateFiles(checkout, files).catch(() => {});
    return { session, checkout, base, tree, review: await reviews.of(session) };
  }

  list(session: Session, scope: Scope): Promise<ChangeList> {
    return despiteDamage(() => this.listOnce(session, scope));
  }

  read(session: Session, question: ChangesQuestion): Promise<Changes> {
    return despiteDamage(() => this.readOnce(session, question));
  }

  /** With the variables of the user's own terminal, which their filters and their way to a remote may need. */
  checkoutToWrite({ record }: Session): Promise<Checkout> {
    return this.parts.writer.open(workingDirOf(record));
  }

  async fetch(session: Session, scope: Scope): Promise<void> {
    const standing = await this.standingOf(session);
    const comparisons = [{ from: standing.base.commit, to: standing.tree }, await spanOf(standing, scope)];
    await this.parts.writer.fetch(await this.checkoutToWrite(session), comparisons);
  }

  private async listOnce(session: Session, scope: Scope): Promise<ChangeList> {
    const standing = await this.standingOf(session);
    const span = await spanOf(standing, scope);
    const changes = await listChanges(standing.checkout, span).catch((error: unknown) => {
      throw new Error(explained(error));
    });
    const files = changes.map(({ path, oldPath, status, added, removed, kind, before, after }) => {
      return { path, oldPath, status, added, removed, kind, bytes: (after ?? before)?.bytes };
    });
    const notes = [...(await this.notesOn(standing, span)), describeUnfetched(changes) ?? []].flat();
    return { base: span.name, files, notes };
  }

  private async readOnce(session: Session, question: ChangesQuestion): Promise<Changes> {
    const standing = await this.standingOf(session);
    const { checkout, review, base, tree } = standing;
    const scope = question.scope ?? { since: roundsIn(standing).length > 0 ? 'review' : 'base' };
    const shown = await this.shownIn(standing, scope, question).catch((error: unknown) => ({
      problem: explained(error),
      needsFetch: error instanceof NotFetched,
      notes: [],
      places: {},
    }));
    const threads: Changes['threads'] = [];
    for (const thread of review.threads)
      threads.push({ ...thread, fate: thread.isResolved ? 'unknown' : await fateOf(checkout, thread, tree) });
    return {
      ...shown,
      scope,
      root: checkout.root,
      base: base.name,
      tree,
      turns: review.turns.map(({ number, startedAt, isUnderWay }) => ({ number, startedAt, isUnderWay })),
      rounds: review.rounds.length,
      isReviewed: roundsIn(standing).at(-1)?.tree === tree,
      viewed: review.viewed,
      threads,
      findings: review.findings,
      reviewers: await this.reviewersOf(session),
      sent: lastCarried(this.parts.pages, session, 'review'),
      ...(await this.parts.writer.revertsIn(checkout.root)),
    };
  }

  /** With no name, the default again. */
  async setBase(session: Session, name: string | undefined): Promise<void> {
    if (name !== undefined && !(await baseNamed(await this.checkoutOf(session), name)))
      throw new Error(`This repository has no branch, tag or commit "${name}".`);
    await this.parts.reviews.change(session, () => ({ base: name }));
    this.emit('moved', session);
  }

  markViewed(session: Session, key: string, isViewed: boolean): Promise<void> {
    return this.parts.reviews.change(session, ({ viewed }) => ({
      viewed: [...viewed.filter((each) => each !== key), ...(isViewed ? [key] : [])].slice(-VIEWED_KEPT),
    }));
  }

  private async shownIn(
    standing: Standing,
    scope: Scope,
    { ignoresWhitespace, known }: ChangesQuestion,
  ): Promise<Pick<Changes, 'diff' | 'notes' | 'places'>> {
    const { checkout, base, tree, review } = standing;
    const span = await spanOf(standing, scope);
    const { from, to, details } = span;
    const isShared = sharersOf(this.parts.sessions, standing, span).length > 0;
    const key = [from, to, details, base.commit, tree, ignoresWhitespace, isShared].join();
    const files = key !== known && (await this.filesOf(standing, { from, to, ignoresWhitespace }));
    const diff = files ? { key, from, to, details, isShared, ...files } : undefined;
    if (diff && known) this.emit('moved', standing.session);

    const places: Record<string, Place> = {};
    const spots = [
      ...review.threads
        .filter(({ isResolved }) => !isResolved)
        .map((thread) => ({ id: thread.id, spot: spotOfThread(thread), side: 'new' })),
      ...[...review.draft.comments, ...review.findings].map((comment) => ({
        ...comment,
        spot: spotOfComment(comment),
      })),
    ];
    for (const { id, spot, side } of spots)
      if (id && spot) places[id] = await placeOf(checkout, spot, span, side === 'old');
    return { diff, places, notes: await this.notesOn(standing, span) };
  }

  private async filesOf(
    { checkout, base, tree }: Standing,
    comparison: Comparison,
  ): Promise<Pick<Diff, 'files' | 'againstBase'>> {
    const isAll = comparison.from === base.commit && comparison.to === tree;
    const [files, all] = await Promise.all([
      changesWithHunks(checkout, comparison, LIMITS.pageBytes),
      isAll ? undefined : listChanges(checkout, { from: base.commit, to: tree }),
    ]);
    return {
      files: files.map(forWindow),
      againstBase: (all ?? files).map((each) => ({ ...forWindow(each), hunks: undefined })),
    };
  }

  private async notesOn(standing: Standing, span: Span): Promise<string[]> {
    const notes = [...span.notes, ...(await warningsAbout(standing.checkout, standing.tree))];
    const others = sharersOf(this.parts.sessions, standing, span);
    if (others.length === 0) return notes;
    const who = others.length > 1 ? 'Other sessions share' : 'Another session shares';
    return [...notes, `${who} this checkout, and may have made some of these changes: ${others.join(', ')}.`];
  }

  private async reviewersOf({ id }: Session): Promise<string[]> {
    const all = await this.parts.reviews.all();
    const isOnIt = (other: Session): boolean => {
      const opinion = all.get(other.id)?.opinion;
      return opinion?.sessionId === id && (opinion.taken === undefined || other.state === 'working');
    };
    return this.parts.sessions.live.filter(isOnIt).map((other) => other.id);
  }
}
