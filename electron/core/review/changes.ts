import { EventEmitter } from 'node:events';
import { commentsOn } from '@shared/answering';
import type { RequestInput } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { conversationKey } from '@shared/page';
import { type ChangeList, type Changes, type Diff, describeUnfetched, type Position, type Scope } from '@shared/review';
import { type Base, baseNamed, baseOf, pastLanded } from '../../git/base';
import type { Checkout } from '../../git/checkout';
import { DamagedSnapshot, NotFetched } from '../../git/failures';
import { forWindow } from '../../git/for-window';
import { repositoryOf } from '../../git/git-folder';
import type { Change, Comparison } from '../../git/listing';
import { notePrivateFiles } from '../../git/private-files';
import { despiteDamage, type Snapshots } from '../../git/snapshots';
import { type Compared, changesWithHunks, compare, listChanges } from '../../git/tree-diff';
import { warningsAbout } from '../../git/warnings';
import type { Writer } from '../../writer/writer';
import type { CheckoutState } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import { fateOf, positionsOf, spotOfComment, spotOfThread } from './positions';
import { EXPIRED, type Span, type Standing, spanOf } from './scopes';
import { summaryOf } from './summary';
import { othersIn, type Turns } from './turns';

const VIEWED_KEPT = 20_000;
/** Some screens' worth. */
const EARLY_HUNK_BYTES = 64_000;
const LISTINGS_KEPT = 8;

interface Parts {
  sessions: Sessions;
  snapshots: Snapshots;
  writer: Writer;
  checkouts: Checkouts;
  turns: Pick<Turns, 'settled'>;
  /** The branch that the task in this folder was started from. */
  taskBaseIn(dir: string): string | undefined;
  /** The commits whose work a repository's base has under other commits. */
  landedIn(repository: string, base: string): string[];
}

type ChangesQuestion = Omit<RequestInput<'review.read'>, 'id'>;

function explained(error: unknown): string {
  // The damaged part has been dropped, so `despiteDamage` will get further.
  if (error instanceof DamagedSnapshot) throw error;
  const message = messageOf(error);
  return /unable to read|bad object|bad tree/i.test(message) ? `This snapshot ${EXPIRED}` : message;
}

/** The other sessions that are in the checkout, or that were during a turn. */
function sharersOf(sessions: Sessions, { session, checkout }: Standing, { turn }: Pick<Span, 'turn'>): string[] {
  const author = turn ? sessions.find(turn.sessionId) : session;
  return [
    ...new Set([...(turn && !turn.isUnderWay ? turn.sharedWith : []), ...othersIn(sessions, author, checkout.root)]),
  ];
}

/** Works out what has changed in a checkout. */
export class CheckoutChanges extends EventEmitter<{ moved: [Session] }> {
  /** By checkout: what its last tally listed. The oldest first. */
  private readonly listings = new Map<string, { comparison: Comparison; compared: Compared }>();

  constructor(private readonly parts: Parts) {
    super();
  }

  async checkoutOf(session: Session): Promise<Checkout> {
    return this.parts.snapshots.open((await session.locate()).working);
  }

  readonly baseOf = async (checkout: Checkout): Promise<Base> => {
    const { checkouts, taskBaseIn, landedIn } = this.parts;
    const base = await baseOf(checkout, [(await checkouts.open(checkout.root)).state.base, taskBaseIn(checkout.root)]);
    return pastLanded(checkout, base, landedIn(repositoryOf(checkout), base.name));
  };

  async standingOf(session: Session, mayBeEarly = false): Promise<Standing> {
    const { sessions, snapshots, checkouts, turns } = this.parts;
    const checkout = await this.checkoutOf(session);
    const last = mayBeEarly ? await snapshots.lastTreeOf(checkout) : undefined;
    const [{ tree, files }, base] = await Promise.all([
      last ? { tree: last, files: undefined } : snapshots.take(checkout),
      this.baseOf(checkout),
      turns.settled(sessions.inCheckout(checkout.root)),
    ]);
    // For a revert to come. In a large repository it takes a while, and nothing here needs it.
    if (files) notePrivateFiles(checkout, files).catch(() => {});
    const { state: review, drafts } = await checkouts.open(checkout.root);
    const comments = commentsOn(drafts.get('changes'), 'changes');
    return { session, checkout, base, tree, isEarly: last !== undefined, review, comments };
  }

  /** All that differs from the base. It is kept, so that the first sight of the changes need not list them again. */
  async listAll({ checkout, base, tree }: Standing): Promise<Change[]> {
    const comparison = { from: base.commit, to: tree };
    const compared = await compare(checkout, comparison);
    this.listings.delete(checkout.root);
    this.listings.set(checkout.root, { comparison, compared });
    for (const old of [...this.listings.keys()].slice(0, -LISTINGS_KEPT)) this.listings.delete(old);
    return compared.changes;
  }

  list(session: Session, scope: Scope): Promise<ChangeList> {
    return despiteDamage(() => this.listOnce(session, scope));
  }

  read(session: Session, question: ChangesQuestion): Promise<Changes> {
    return despiteDamage(() => this.readOnce(session, question));
  }

  /** With the variables of the user's own terminal, which their filters and their way to a remote may need. */
  async checkoutToWrite(session: Session): Promise<Checkout> {
    return this.parts.writer.open((await session.locate()).working);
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
    const standing = await this.standingOf(session, question.mayBeEarly);
    const { checkout, review, base, tree } = standing;
    const scope = question.scope ?? { since: this.isUnderReview(standing) ? 'review' : 'base' };
    const shown = await this.shownIn(standing, scope, question).catch((error: unknown) => ({
      problem: explained(error),
      needsFetch: error instanceof NotFetched,
      notes: [],
      positions: {},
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
      turns: review.turns.map(({ number, agentName, startedAt, isUnderWay, prompt }) => ({
        number,
        agentName,
        startedAt,
        isUnderWay,
        prompt,
      })),
      isEarly: standing.isEarly,
      rounds: review.rounds.length,
      isReviewed: review.rounds.at(-1)?.tree === tree,
      viewed: review.viewed,
      threads,
      findings: review.findings,
      reviewers: this.reviewersIn(checkout.root),
      ...(await this.parts.writer.revertsIn(checkout.root)),
    };
  }

  /** With no name, the default again. */
  async setBase(session: Session, name: string | undefined): Promise<void> {
    if (name !== undefined && !(await baseNamed(await this.checkoutOf(session), name)))
      throw new Error(`This repository has no branch, tag or commit "${name}".`);
    await this.change(session, () => ({ base: name }));
    this.emit('moved', session);
  }

  markViewed(session: Session, key: string, isViewed: boolean): Promise<void> {
    return this.change(session, ({ viewed }) => ({
      viewed: [...viewed.filter((each) => each !== key), ...(isViewed ? [key] : [])].slice(-VIEWED_KEPT),
    }));
  }

  resolve(session: Session, threadId: string, isResolved: boolean): Promise<void> {
    return this.change(session, ({ threads }) => ({
      threads: threads.map((thread) => (thread.id === threadId ? { ...thread, isResolved } : thread)),
    }));
  }

  dropFinding(session: Session, findingId: string): Promise<void> {
    return this.change(session, ({ findings }) => ({ findings: findings.filter(({ id }) => id !== findingId) }));
  }

  private async change(session: Session, change: (state: CheckoutState) => Partial<CheckoutState>): Promise<void> {
    await (await this.parts.checkouts.open((await this.checkoutOf(session)).root)).change(change);
  }

  /** A repository's own checkout sees one job after another. A round that was committed and left belongs to an earlier one. */
  private isUnderReview({ checkout, review, base }: Standing): boolean {
    const round = review.rounds.at(-1);
    const open = this.parts.sessions
      .inCheckout(checkout.root)
      .flatMap(({ conversations }) => conversations.map(conversationKey));
    return (
      round !== undefined && (!base.isOwn || round.base === base.commit || open.includes(round.conversation ?? ''))
    );
  }

  private async shownIn(
    standing: Standing,
    scope: Scope,
    { ignoresWhitespace, known }: ChangesQuestion,
  ): Promise<Pick<Changes, 'diff' | 'notes' | 'positions' | 'summary'>> {
    const { checkout, base, tree, review, comments } = standing;
    const span = await spanOf(standing, scope);
    const { from, to, details } = span;
    const isShared = sharersOf(this.parts.sessions, standing, span).length > 0;
    const key = [
      from,
      to,
      details,
      base.commit,
      tree,
      ignoresWhitespace,
      isShared,
      span.turn?.number,
      standing.isEarly || '',
    ].join();
    const files = key !== known && (await this.filesOf(standing, { from, to, ignoresWhitespace }));
    const diff = files ? { key, from, to, details, isShared, turn: span.turn?.number, ...files } : undefined;
    if (diff && known) this.emit('moved', standing.session);

    const spots = [
      ...review.threads
        .filter(({ isResolved }) => !isResolved)
        .map((thread) => ({ id: thread.id, spot: spotOfThread(thread), side: 'new' })),
      ...[...comments, ...review.findings].map((comment) => ({
        ...comment,
        spot: spotOfComment(comment),
      })),
    ];
    const onFiles = spots.flatMap(({ id, spot, side }) => (spot ? { id, spot, side } : []));
    const found = await positionsOf(checkout, onFiles, span);
    const positions = Object.fromEntries(onFiles.map(({ id }, at) => [id, found[at] as Position]));
    return { diff, positions, summary: summaryOf(review, scope, span.turn), notes: await this.notesOn(standing, span) };
  }

  private async filesOf(
    { checkout, base, tree, isEarly }: Standing,
    comparison: Comparison,
  ): Promise<Pick<Diff, 'files' | 'againstBase'>> {
    const isAll = comparison.from === base.commit && comparison.to === tree;
    const last = isEarly ? this.listings.get(checkout.root) : undefined;
    const listed =
      last?.comparison.from === base.commit && last.comparison.to === tree ? structuredClone(last) : undefined;
    const known = isAll && !comparison.ignoresWhitespace ? listed : undefined;
    const maxBytes = isEarly ? EARLY_HUNK_BYTES : LIMITS.pageBytes;
    const [files, all] = await Promise.all([
      changesWithHunks(checkout, known?.comparison ?? comparison, maxBytes, known?.compared),
      isAll ? undefined : (listed?.compared.changes ?? listChanges(checkout, { from: base.commit, to: tree })),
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

  private reviewersIn(root: string): string[] {
    const isOnIt = ({ record: { opinion }, state, folders }: Session): boolean =>
      folders.root === root && opinion !== undefined && (opinion.taken === undefined || state === 'working');
    return this.parts.sessions.live.filter(isOnIt).map(({ id }) => id);
  }
}
