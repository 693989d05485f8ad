import { commentsOn } from '@shared/answering';
import { logError } from '../../system/files/log';
import type { Needs } from '../../system/needs';
import { batch } from '../../system/scheduling';
import type { Viewers } from '../sessions/viewers';
import { CheckoutChanges } from './changes';
import { Handoffs } from './handoffs';
import { Rounds } from './rounds';
import { sweepSnapshots } from './sweep';
import { Tallies } from './tallies';
import { Turns } from './turns';

const SWEEP_AFTER_MS = 900_000;

type Given = Omit<Needs<typeof CheckoutChanges> & Needs<typeof Rounds> & Needs<typeof Handoffs>, 'turns' | 'changes'>;

export interface ReviewParts {
  turns: Turns;
  changes: CheckoutChanges;
  rounds: Rounds;
  handoffs: Handoffs;
  tallies: Tallies;
}

export function buildReview(given: Given & { viewers: Viewers; snapshotHoldMs?: number }): ReviewParts {
  const { sessions, viewers, snapshots, checkouts } = given;
  const turns = new Turns(sessions, snapshots, checkouts, (checkout) => changes.baseOf(checkout), given.snapshotHoldMs);
  const changes: CheckoutChanges = new CheckoutChanges({ ...given, turns });
  const handoffs = new Handoffs({ ...given, changes });
  const tallies = new Tallies(sessions, changes);
  turns.on('ended', (session) => {
    void handoffs.takeFindings(session);
    tallies.recount([session]);
  });
  sessions.on('added', ({ folders: { root } }) => {
    // The Changes view says why, if it cannot be read.
    if (root) snapshots.noteFilteredFiles(root).catch(() => {});
  });
  changes.on('moved', (session) => tallies.recount(sessions.shownWith(session)));
  viewers.on('arrived', (session) => tallies.recount([session]));

  const sweep = async (): Promise<void> => {
    const reviews = (await checkouts.all()).map(({ state, drafts }) => ({
      ...state,
      comments: commentsOn(drafts.get('changes'), 'changes'),
    }));
    await sweepSnapshots(
      snapshots,
      reviews,
      sessions.all.flatMap(({ folders }) => folders.root ?? []),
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
    rounds: new Rounds({ ...given, changes }),
  };
}
