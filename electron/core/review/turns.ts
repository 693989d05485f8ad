import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { conversationKey } from '@shared/page';
import { isBusy, isLive } from '@shared/session';
import { type Base, baseOf } from '../../git/base';
import { type Checkout, headsOf } from '../../git/checkout';
import { ownStartOf } from '../../git/own-work';
import { takeDetails } from '../../git/snapshot-details';
import type { Snapshots } from '../../git/snapshots';
import { logError } from '../../system/files/log';
import { TaskQueue } from '../../system/scheduling';
import type { Turn } from '../checkouts/checkout-state';
import type { CheckoutFiles, Checkouts } from '../checkouts/checkouts';
import { isAgent } from '../sessions/lead';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

/** How long after a message its turn may begin. On a busy machine OpenCode needs over 5 seconds for its first. */
const START_WITHIN_MS = 20_000;
const NOT_RUNNING = 'it began while Recto was not running';

type Start = Pick<Turn, 'start' | 'outset' | 'lack'> & { root: string };

interface End {
  at: number;
  root: string;
  taken?: { checkout: Checkout; tree: string };
}

interface Track {
  isInTurn: boolean;
  /** The agent's own count, which tells of a turn that was too short to be seen. */
  count: number;
  /** Taken for a message that is on its way. */
  ready?: { start: Promise<Start | undefined>; at: number };
  writes: TaskQueue;
}

/** The titles of the other running sessions in a checkout. */
export function othersIn(sessions: Sessions, session: Session | undefined, root: string): string[] {
  const others = sessions.live.filter((other) => other !== session && other.folders.root === root);
  return others.map(({ title, agent }) => `${title} (${agent.name})`);
}

/** Changes some fields of a checkout's turns, by their numbers. If they have those values already, nothing is written. */
export async function amendTurns(files: CheckoutFiles, changes: Map<number, Partial<Turn>>): Promise<void> {
  const turns = files.state.turns.map((turn) => ({ ...turn, ...changes.get(turn.number) }));
  if (JSON.stringify(turns) !== JSON.stringify(files.state.turns)) await files.change(() => ({ turns }));
}

/** Takes a snapshot at each turn's start and end. */
export class Turns extends EventEmitter<{ began: [Session]; recorded: [Session]; ended: [Session, Turn] }> {
  private readonly tracks = new Map<Session, Track>();

  constructor(
    private readonly sessions: Sessions,
    private readonly snapshots: Snapshots,
    private readonly checkouts: Checkouts,
    private readonly baseFor: (checkout: Checkout) => Promise<Base>,
    private readonly holdMs: number = LIMITS.snapshotHoldMs,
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
    session.note({ workedWithAt: Date.now() });
    void this.prepare(session, false);
  }

  /** Resolves once the turns that have ended have their snapshots, so that a script's next edit is in none of them. */
  async settled(sessions: readonly Session[] = this.sessions.all): Promise<void> {
    const tracks = sessions.flatMap((session) => this.tracks.get(session) ?? []);
    const written = Promise.all(tracks.map(({ writes }) => writes.run(async () => {})));
    await Promise.race([written, delay(this.holdMs, undefined, { ref: false })]);
  }

  private prepare(session: Session, isHeld: boolean): Promise<unknown> | undefined {
    const track = this.tracks.get(session);
    if (!track || track.isInTurn) return undefined;
    const at = performance.now();
    // Another message may begin the turn while this one is held.
    track.ready = { start: this.startOf(session, () => isHeld && track.ready?.at === at), at };
    return track.ready.start;
  }

  /** Undefined outside a git repository. */
  private async startOf(session: Session, isStillHeld = (): boolean => false): Promise<Start | undefined> {
    const since = Date.now();
    const { root } = await session.locate();
    if (!root) return undefined;
    const taking = this.snapshots.open(root).then(async (checkout): Promise<Start> => {
      const [snapshot, heads, base] = await Promise.all([
        this.snapshots.take(checkout),
        headsOf(checkout),
        this.baseFor(checkout),
      ]);
      if (!isStillHeld() && snapshot.changedAt > since) return { root, lack: 'files changed while it was being taken' };
      const details = await takeDetails(checkout, snapshot);
      return { root, start: snapshot.tree, outset: { at: since, heads, baseName: base.name, details } };
    });
    const tooSlow = { root, lack: `taking one needed more than ${this.holdMs / 1000} seconds` };
    return Promise.race([
      taking.catch((error: unknown) => ({ root, lack: messageOf(error).replace(/\.$/, '') })),
      delay(this.holdMs, tooSlow, { ref: false }),
    ]);
  }

  private follow(session: Session, isAdded: boolean): void {
    const { state, phase, observation } = session;
    if (!isAgent(session) || phase.name === 'unreachable') return;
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
    const { isInTurn, count } = track;
    const catchUp = async (): Promise<void> => {
      const [{ root }, [, last]] = await Promise.all([session.locate(), this.lastTurnOf(session)]);
      if (!root) return;
      const [launch, counted] = last?.progress ?? [0, 0];
      const hasMoved = phase.name !== 'launching' && count > (launch === record.launches ? counted : 0);
      const isMissed = !last?.isUnderWay && (hasMoved || state === 'working');
      if (isMissed) await this.add(session, { root, lack: NOT_RUNNING });
      if ((last?.isUnderWay || isMissed) && !isInTurn) await this.close(session, this.endOf(session), true);
    };
    track.writes.run(catchUp).catch(logError);
  }

  private begin(session: Session, track: Track): void {
    const { ready } = track;
    Object.assign(track, { isInTurn: true, ready: undefined });
    this.emit('began', session);
    const start = ready && performance.now() - ready.at < START_WITHIN_MS ? ready.start : this.startOf(session);
    const startedAt = new Date().toISOString();
    track.writes.run(() => start.then((taken) => taken && this.add(session, taken, startedAt))).catch(logError);
  }

  private end(session: Session, track: Track): void {
    track.isInTurn = false;
    const end = this.endOf(session);
    track.writes.run(() => this.close(session, end, false)).catch(logError);
  }

  private async endOf(session: Session): Promise<End | undefined> {
    const at = Date.now();
    const { root } = await session.locate();
    if (!root) return undefined;
    const taking = this.snapshots
      .open(root)
      .then(async (checkout) => ({ checkout, tree: (await this.snapshots.take(checkout)).tree }));
    return { at, root, taken: await taking.catch(() => undefined) };
  }

  private async lastTurnOf({ id, record: { turnRoot } }: Session): Promise<[CheckoutFiles?, Turn?]> {
    const files = turnRoot === undefined ? undefined : await this.checkouts.open(turnRoot);
    return [files, files?.state.turns.findLast(({ sessionId }) => sessionId === id)];
  }

  /** Where the turn's own work starts from. */
  private async ownStartOf({ start, outset }: Turn, { taken }: End): Promise<Partial<Turn>> {
    if (!start || !outset || !taken || taken.tree === start) return {};
    const { checkout, tree: end } = taken;
    return this.baseFor(checkout)
      .then((base) => ownStartOf(checkout, { start, end, outset, base }))
      .catch((error: unknown) => ({ start: undefined, lack: messageOf(error).replace(/\.$/, '') }));
  }

  /** A checkout keeps its last turns, and beyond those the last turns of each session that is open. */
  private async add(session: Session, { root, ...start }: Start, startedAt = new Date().toISOString()): Promise<void> {
    const turn = {
      ...start,
      sessionId: session.id,
      agentName: session.agent.name,
      conversation: conversationKey(session.conversation),
      startedAt,
      isUnderWay: true,
      sharedWith: othersIn(this.sessions, session, root),
    };
    const files = await this.checkouts.open(root);
    session.note({ turnRoot: root });
    await files.change(({ turns }) => {
      const all = [...turns, { ...turn, number: (turns.at(-1)?.number ?? 0) + 1 }];
      const lists = [all, ...this.sessions.all.map(({ id }) => all.filter(({ sessionId }) => sessionId === id))];
      const kept = new Set(lists.flatMap((list) => list.slice(-LIMITS.snapshotTurns)));
      return { turns: all.filter((each) => kept.has(each)) };
    });
    this.emit('recorded', session);
  }

  private async close(session: Session, ending: Promise<End | undefined>, isLate: boolean): Promise<void> {
    const [end, [files, turn]] = [await ending, await this.lastTurnOf(session)];
    if (!end || !files || !turn?.isUnderWay) return;
    const { root, taken } = end;
    if (root !== files.root) {
      // The agent has moved to a worktree of its own, all of whose changes are its own. The turn goes with it.
      await files.change(({ turns }) => ({ turns: turns.filter(({ number }) => number !== turn.number) }));
      await this.add(
        session,
        { root, start: (await baseOf(await this.snapshots.open(root), [])).commit },
        turn.startedAt,
      );
      return this.close(session, ending, isLate);
    }
    const outcome: Partial<Turn> = {
      ...(await this.ownStartOf(turn, end)),
      // The agent may name its conversation only during its first turn.
      conversation: conversationKey(session.conversation),
      end: taken?.tree,
      endedAt: end.at,
      sharedWith: [...new Set([...turn.sharedWith, ...othersIn(this.sessions, session, root)])],
      isLate,
      isUnderWay: false,
      progress: [session.record.launches, this.tracks.get(session)?.count ?? 0],
    };
    await amendTurns(files, new Map([[turn.number, outcome]]));
    this.emit(
      'ended',
      session,
      files.state.turns.find(({ number }) => number === turn.number) ?? { ...turn, ...outcome },
    );
  }
}
