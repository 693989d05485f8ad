import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { isBusy, isLive } from '@shared/session';
import { type Base, baseOf } from '../../git/base';
import { type Checkout, headsOf } from '../../git/checkout';
import { ownStartOf } from '../../git/own-work';
import { takeDetails } from '../../git/snapshot-details';
import type { Snapshots } from '../../git/snapshots';
import { logError } from '../../system/files/log';
import { TaskQueue } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import { checkoutRootOf } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { ReviewFiles, Turn } from './review-files';

/** How long after a message its turn may begin. On a busy machine OpenCode needs over 5 seconds for its first. */
const START_WITHIN_MS = 20_000;
const NOT_RUNNING = 'it began while Recto was not running';

type Start = Pick<Turn, 'root' | 'start' | 'outset' | 'lack'>;

interface End {
  root: string;
  taken?: { checkout: Checkout; tree: string };
}

interface Track {
  isInTurn: boolean;
  /** The agent's own count, which tells of a turn that was too short to be seen. */
  count: number;
  /** Taken for a message that is on its way. */
  ready?: { start: Promise<Start>; at: number };
  writes: TaskQueue;
}

/** The titles of the other running sessions in a checkout. */
export function othersIn(sessions: Sessions, session: Session, root: string): string[] {
  const others = sessions.live.filter((other) => other !== session && checkoutRootOf(other.record) === root);
  return others.map(({ title, agent }) => `${title} (${agent.name})`);
}

/** Takes a snapshot at each turn's start and end. */
export class Turns extends EventEmitter<{ ended: [Session] }> {
  private readonly tracks = new Map<Session, Track>();

  constructor(
    private readonly sessions: Sessions,
    private readonly snapshots: Snapshots,
    private readonly reviews: ReviewFiles,
    private readonly baseFor: (session: Session, checkout: Checkout) => Promise<Base>,
  ) {
    super();
    sessions.on('added', (session) => this.follow(session, true));
    sessions.on('session-change', (session) => this.follow(session, false));
    sessions.on('removed', (session) => this.tracks.delete(session));
  }

  /** Call before a message goes, and wait: the agent's first edit must come after the snapshot. It never rejects. */
  async hold(session: Session): Promise<void> {
    await this.prepare(session, true);
  }

  /** Call when the user has pressed Enter in a terminal. That is not held back, since it may be for anything. */
  expect(session: Session): void {
    void this.prepare(session, false);
  }

  /** Resolves once the turns that have ended have their snapshots, so that a script's next edit is in none of them. */
  async settled(sessions: readonly Session[] = this.sessions.all): Promise<void> {
    const tracks = sessions.flatMap((session) => this.tracks.get(session) ?? []);
    const written = Promise.all(tracks.map(({ writes }) => writes.run(async () => {})));
    await Promise.race([written, delay(LIMITS.snapshotHoldMs, undefined, { ref: false })]);
  }

  private prepare(session: Session, isHeld: boolean): Promise<Start> | undefined {
    const track = this.tracks.get(session);
    const root = track && !track.isInTurn && checkoutRootOf(session.record);
    if (!root) return undefined;
    track.ready = { start: this.startIn(session, root, isHeld), at: performance.now() };
    return track.ready.start;
  }

  private startIn(session: Session, root: string, isHeld: boolean): Promise<Start> {
    const since = Date.now();
    const taking = this.snapshots.open(root).then(async (checkout): Promise<Start> => {
      const [snapshot, heads, base] = await Promise.all([
        this.snapshots.take(checkout),
        headsOf(checkout),
        this.baseFor(session, checkout),
      ]);
      if (!isHeld && snapshot.changedAt > since) return { root, lack: 'files changed while it was being taken' };
      const details = await takeDetails(checkout, snapshot);
      return { root, start: snapshot.tree, outset: { at: since, heads, baseName: base.name, details } };
    });
    const tooSlow = { root, lack: `taking one needed more than ${LIMITS.snapshotHoldMs / 1000} seconds` };
    return Promise.race([
      taking.catch((error: unknown) => ({ root, lack: messageOf(error).replace(/\.$/, '') })),
      delay(LIMITS.snapshotHoldMs, tooSlow, { ref: false }),
    ]);
  }

  private follow(session: Session, isAdded: boolean): void {
    const { agent, state, phase, observation } = session;
    if (!agent.hasConversations || phase.name === 'unreachable') return;
    const track = this.tracks.get(session);
    if (!track) {
      // A stored session is "suspended" until it is known what became of it.
      if (phase.name === 'launching' || (state !== 'starting' && (isAdded || isLive(state)))) this.takeUp(session);
      return;
    }
    // Each launch counts from 0.
    const count = phase.name === 'launching' ? 0 : (observation.turns ?? track.count);
    const hasBegun = !track.isInTurn && (state === 'working' || count > track.count);
    track.count = count;
    if (hasBegun) this.begin(session, track);
    // An agent may withdraw its report for a moment, and then reads "starting".
    if (track.isInTurn && !isBusy(state) && (state !== 'starting' || phase.name === 'launching'))
      this.end(session, track);
  }

  /** Makes up for what happened while no core was running. */
  private takeUp(session: Session): void {
    const { state, observation, record, phase } = session;
    const track = { isInTurn: isBusy(state), count: observation.turns ?? 0, writes: new TaskQueue() };
    this.tracks.set(session, track);
    const root = checkoutRootOf(record);
    if (!root) return;
    const { isInTurn, count } = track;
    const catchUp = async (): Promise<void> => {
      const { turns, progress: [launch, counted] = [0, 0] } = await this.reviews.of(session);
      const hasMoved = phase.name !== 'launching' && count > (launch === record.launches ? counted : 0);
      const wasUnderWay = turns.at(-1)?.isUnderWay;
      const isMissed = !wasUnderWay && (hasMoved || state === 'working');
      if (isMissed) await this.add(session, { root, lack: NOT_RUNNING });
      if ((wasUnderWay || isMissed) && !isInTurn) await this.close(session, this.endIn(root), true);
    };
    track.writes.run(catchUp).catch(logError);
  }

  private begin(session: Session, track: Track): void {
    const { ready } = track;
    Object.assign(track, { isInTurn: true, ready: undefined });
    const root = checkoutRootOf(session.record);
    if (!root) return;
    const start =
      ready && performance.now() - ready.at < START_WITHIN_MS ? ready.start : this.startIn(session, root, false);
    track.writes.run(async () => this.add(session, await start)).catch(logError);
  }

  private end(session: Session, track: Track): void {
    track.isInTurn = false;
    const root = checkoutRootOf(session.record);
    if (!root) return;
    const end = this.endIn(root);
    track.writes.run(() => this.close(session, end, false)).catch(logError);
  }

  private async endIn(root: string): Promise<End> {
    const taking = this.snapshots
      .open(root)
      .then(async (checkout) => ({ checkout, tree: (await this.snapshots.take(checkout)).tree }));
    return { root, taken: await taking.catch(() => undefined) };
  }

  /** Where the turn's own work starts from. */
  private async ownStartOf(session: Session, turn: Turn, { root, taken }: End): Promise<Partial<Turn>> {
    // The agent has moved to a worktree of its own, all of whose changes are its own.
    if (root !== turn.root)
      return { start: (await baseOf(await this.snapshots.open(root), [])).commit, outset: undefined };
    const { start, outset } = turn;
    if (!start || !outset || !taken || taken.tree === start) return {};
    const { checkout, tree: end } = taken;
    return this.baseFor(session, checkout)
      .then((base) => ownStartOf(checkout, { start, end, outset, base }))
      .catch((error: unknown) => ({ start: undefined, lack: messageOf(error).replace(/\.$/, '') }));
  }

  private add(session: Session, start: Start): Promise<void> {
    const turn = {
      ...start,
      startedAt: new Date().toISOString(),
      isUnderWay: true,
      sharedWith: othersIn(this.sessions, session, start.root),
    };
    return this.reviews.change(session, ({ turns }) => ({
      turns: [...turns, { ...turn, number: (turns.at(-1)?.number ?? 0) + 1 }].slice(-LIMITS.snapshotTurns),
    }));
  }

  private async close(session: Session, ending: Promise<End>, isLate: boolean): Promise<void> {
    const { root, taken } = await ending;
    const turn = (await this.reviews.of(session)).turns.at(-1);
    if (!turn?.isUnderWay) return;
    const start = await this.ownStartOf(session, turn, { root, taken });
    const sharedWith = [
      ...new Set([...(root === turn.root ? turn.sharedWith : []), ...othersIn(this.sessions, session, root)]),
    ];
    await this.reviews.change(session, ({ turns }) => ({
      turns: turns.with(-1, { ...turn, ...start, root, end: taken?.tree, sharedWith, isLate, isUnderWay: false }),
      progress: [session.record.launches, this.tracks.get(session)?.count ?? 0],
    }));
    this.emit('ended', session);
  }
}
