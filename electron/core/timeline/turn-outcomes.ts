// Notes on each turn what came of it. The notes outlast its snapshots, and the few results that a check keeps.
import type { Snapshots } from '../../git/snapshots';
import { listChanges } from '../../git/tree-diff';
import { logError } from '../../system/files/log';
import type { Turn } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { Checks } from '../checks/checks';
import { amendTurns, type Turns } from '../review/turns';
import type { Sessions } from '../sessions/sessions';

const FILES_NAMED = 20;

interface Parts {
  sessions: Sessions;
  checkouts: Checkouts;
  snapshots: Snapshots;
  checks: Checks;
  review: { turns: Turns };
}

async function noteFiles({ checkouts, snapshots }: Parts, root: string, { number, start, end }: Turn): Promise<void> {
  if (!start || !end) return;
  const changes = start === end ? [] : await listChanges(await snapshots.open(root), { from: start, to: end });
  const first = changes.slice(0, FILES_NAMED).map(({ path, added, removed }) => ({ path, added, removed }));
  await amendTurns(await checkouts.open(root), new Map([[number, { files: { count: changes.length, first } }]]));
}

/** A result is of a turn only if the check ran on exactly the files that the turn left. */
function noteCheck({ checkouts, checks }: Parts, root: string): void {
  const [files, view] = [checkouts.ifOpen(root), checks.of(root)];
  if (!files || !view || view.state === 'queued' || view.state === 'running' || view.changedMeanwhile) return;
  const { id, state, command, tree, since, exitCode, headline } = view;
  const check = { id, state, command, tree, since, exitCode, headline, isStale: false };
  const due = files.state.turns.filter((turn) => turn.end === tree && turn.check?.id !== id);
  if (due.length > 0) amendTurns(files, new Map(due.map(({ number }) => [number, { check }]))).catch(logError);
}

export function keepTurnOutcomes(parts: Parts): void {
  parts.review.turns.on('ended', ({ record: { turnRoot } }, turn) => {
    if (turnRoot === undefined) return;
    noteCheck(parts, turnRoot);
    // The Changes view says why, if they cannot be listed.
    noteFiles(parts, turnRoot, turn).catch(() => {});
  });
  parts.checks.on('change', () => {
    for (const root of new Set(parts.sessions.all.flatMap(({ folders }) => folders.root ?? []))) noteCheck(parts, root);
  });
}
