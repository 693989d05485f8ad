import type { Snapshots } from '../../git/snapshots';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { batch } from '../../system/scheduling';
import { checkoutRootOf } from '../sessions/session-record';
import { SessionChanges } from './changes';
import { Handoffs } from './handoffs';
import { moveRevertsToWriter } from './released-reverts';
import { ReviewFiles } from './review-files';
import { Rounds } from './rounds';
import { sweepSnapshots } from './sweep';
import { Tallies } from './tallies';
import { Turns } from './turns';

const SWEEP_AFTER_MS = 900_000;

type Needs<Part extends abstract new (...args: never[]) => unknown> = ConstructorParameters<Part>[0];
type Given = Omit<
  Needs<typeof SessionChanges> & Needs<typeof Rounds> & Needs<typeof Handoffs>,
  'reviews' | 'turns' | 'changes'
>;

export interface ReviewParts {
  turns: Turns;
  changes: SessionChanges;
  rounds: Rounds;
  handoffs: Handoffs;
  tallies: Tallies;
  /** Takes up what an earlier release has stored. */
  upgrade(): Promise<void>;
}

export function buildReview(given: Given & { home: Home; snapshots: Snapshots }): ReviewParts {
  const { home, sessions, snapshots, warn } = given;
  const reviews = new ReviewFiles(home, warn, (id) => sessions.find(id) !== undefined);
  const turns = new Turns(sessions, snapshots, reviews, (session, checkout) => changes.baseOf(session, checkout));
  const changes: SessionChanges = new SessionChanges({ ...given, reviews, turns });
  const handoffs = new Handoffs({ ...given, reviews, changes });
  const tallies = new Tallies(sessions, changes);
  turns.on('ended', (session) => {
    void handoffs.takeFindings(session);
    tallies.recount([session]);
  });
  sessions.on('added', ({ record }) => {
    const root = checkoutRootOf(record);
    // The Changes view says why, if it cannot be read.
    if (root) snapshots.noteFilteredFiles(root).catch(() => {});
  });
  changes.on('moved', () => tallies.recount(sessions.shown));

  const sweep = async (): Promise<void> => {
    const records = [...sessions.all.map(({ record }) => record), ...sessions.closed];
    const all = await reviews.all();
    const wanted = records.flatMap(({ id }) => all.get(id) ?? []);
    await sweepSnapshots(
      snapshots,
      wanted,
      records.flatMap((record) => checkoutRootOf(record) ?? []),
    );
  };
  snapshots.on(
    'written',
    batch(() => void sweep().catch(logError), SWEEP_AFTER_MS),
  );
  return {
    turns,
    changes,
    handoffs,
    tallies,
    upgrade: () => moveRevertsToWriter(reviews, snapshots, given.writer),
    rounds: new Rounds({ ...given, reviews, changes }),
  };
}
