// What an agent is told of tasks that fail together.
import { Refusal } from '@shared/errors';
import type { Snapshots } from '../../git/snapshots';
import { within } from '../review/briefs';
import { diffText } from '../review/changes-page';
import type { TogetherRecord } from './records';

/** For all of the diffs. */
const DIFF_BYTES = 60_000;

export async function describeCulprits(snapshots: Snapshots, record: TogetherRecord, to: string): Promise<string> {
  const { culprits, onto } = record.view;
  if (!culprits.some(({ dir }) => dir === to)) throw new Refusal('That task has no part in this failure.');
  const maxBytes = Math.floor(DIFF_BYTES / culprits.length);
  const diffs = culprits.map(async ({ id, dir, branch }) => {
    const { fork: from = '', tree = '' } = record.works[id] ?? {};
    const wanted = ({ isGenerated }: { isGenerated?: boolean }): boolean => !isGenerated;
    const diff = await diffText(await snapshots.open(dir), { from, to: tree }, { maxBytes, wanted });
    return `## The changes of ${branch}${dir === to ? ', which is yours' : `, in ${dir}`}\n\n${within(maxBytes, diff)}`;
  });
  const others = culprits.flatMap(({ dir, branch }) => (dir === to ? [] : branch));
  const request =
    others.length > 0
      ? `The project’s check fails once your work and that of ${others.join(' and ')} are merged onto ${onto}. Change your work so that it is right beside theirs too. Leave their folders alone.`
      : `The project’s check fails once your work is merged onto ${onto}. Find the cause and fix it.`;
  return [request, ...(await Promise.all(diffs))].join('\n\n');
}
