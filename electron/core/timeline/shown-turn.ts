import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { CheckView } from '@shared/check';
import { LIMITS } from '@shared/limits';
import type { ShownTurn, TurnStretch } from '@shared/timeline';
import { isInside } from '../../system/files/files';
import type { Turn } from '../checkouts/checkout-state';

/** What a checkout knows of one conversation. Outside a git repository there is no `root`. */
export interface Known {
  root?: string;
  records: Turn[];
  check?: CheckView;
}

function diffOf(at: number, { root, records }: Known): Pick<ShownTurn, 'diffNumber' | 'diffNote'> {
  if (!root) return { diffNote: 'No diff: this folder is not in a git repository.' };
  const record = records.findLast(
    ({ promptAt = Infinity, endedAt, isUnderWay }) =>
      promptAt <= at && at <= (isUnderWay ? Infinity : Math.max(promptAt, endedAt ?? 0)),
  );
  if (!record)
    return {
      diffNote: `No diff: Recto did not see this turn in this checkout, or no longer keeps it. It keeps at most the last ${LIMITS.snapshotTurns}.`,
    };
  const { number, start, end, isUnderWay, lack, promptAt, sharedWith } = record;
  if (!start || (!end && !isUnderWay))
    return { diffNote: `No diff: it has no snapshot, since ${lack ?? 'none could be taken at its end'}.` };
  if (promptAt !== at)
    return { diffNumber: number, diffNote: 'It followed the turn before with no rest, so the two have one diff.' };
  const diffNote = sharedWith.length > 0 ? `Also in this checkout then: ${sharedWith.join(', ')}.` : undefined;
  return { diffNumber: number, diffNote };
}

export function shownTurn(turn: TurnStretch['turns'][number], isUnderWay: boolean, known: Known): ShownTurn {
  const { root, records, check } = known;
  const record = records.find(({ promptAt }) => promptAt === turn.at);
  const isBeingChecked = check?.tree === record?.end && (check?.state === 'queued' || check?.state === 'running');
  const fromRoot = (path: string): string =>
    root && isAbsolute(path) && isInside(root, path) ? relative(root, path).replaceAll(sep, '/') : path;
  return {
    ...turn,
    ...diffOf(turn.at, known),
    isUnderWay,
    canTryAgain: record !== undefined && !turn.isRewound,
    edits: turn.edits.map(fromRoot),
    editsOutside: turn.edits.filter((path) => root && !isInside(root, resolve(root, path))),
    files: record?.files,
    check: isBeingChecked ? check : record?.check,
  };
}
