// Recto 0.2.0 recorded a revert as two snapshots, which `git gc` can spoil. This copies one into the journal.
import type { FileVersion } from '@shared/review';
import type { Checkout } from '../git/checkout';
import { differencesBetween, versionsOf } from '../git/listing';
import { pathOf } from '../git/names';
import { LINK_MODE, PROGRAM_MODE, SUBMODULE_MODE } from '../git/stand-in';
import { carryOver, hasSameText } from './carry-over';
import { DiskForms } from './disk-forms';
import { type FileState, type Step, Survey, usualMode } from './file-states';
import type { Journal } from './journal';
import { readAsSeen } from './revert-file';

export interface ReleasedRevert {
  label: string;
  before: string;
  /** Absent if the revert was refused or failed half-way. */
  after?: string;
  paths: string[];
  at: number;
}

export async function adoptRevert(journal: Journal, checkout: Checkout, revert: ReleasedRevert): Promise<void> {
  const { root, emptyTree } = checkout;
  const { label: subject, before, after, paths, at } = revert;
  const adoptedFrom = `${root} ${before} ${after} ${subject}`;
  // A crash may have come between the copy and the review's forgetting it.
  if ((await journal.all()).some(({ record }) => record.adoptedFrom === adoptedFrom)) return;
  const all = await differencesBetween(checkout, before, after ?? emptyTree);
  const files = all.filter(
    (each) => paths.includes(pathOf(each.name)) && versionsOf(each).every(({ mode }) => mode !== SUBMODULE_MODE),
  );
  const ids = files.flatMap(versionsOf).map(({ id }) => id);
  const forms = await DiskForms.load(
    checkout,
    undefined,
    files.map(({ name }) => name),
    ids,
  );
  if (files.length === 0 || ids.some((id) => !forms.blob(id))) throw new Error('Its snapshot has expired.');

  const entry = await journal.create({ kind: 'revert', subject, root, at, isCutShort: !after, adoptedFrom });
  const steps: Step[] = [];
  for (const { name, ...versions } of files) {
    const seen = await new Survey(root).stateOf(name);
    const [now, rules] = [await readAsSeen(root, name, seen), forms.rulesOf(name)];
    const left = versions.after && (await forms.contentOf(name, versions.after));
    const isAsLeft = now && left && hasSameText({ now, from: left, ...rules });
    const stateOf = async (version: FileVersion | undefined): Promise<FileState | undefined> => {
      if (!version) return undefined;
      const to = await forms.contentOf(name, version);
      if (version.mode === LINK_MODE) return { type: 'link', target: to.toString('latin1') };
      // A snapshot has git's line ends, and the file on disk shows which it should have.
      const content = (isAsLeft && carryOver({ now, from: left, to, ...rules })) || to;
      const isSameMode = seen?.type === 'file' && version.mode === versions.after?.mode;
      const mode = isSameMode ? seen.mode : usualMode(version.mode === PROGRAM_MODE);
      return { type: 'file', mode, ...(await entry.kept.add(content)) };
    };
    steps.push({ name, before: await stateOf(versions.before), after: await stateOf(versions.after) });
  }
  // The entry is never `begun`, since the next start would take that for a write to roll back.
  await entry.save({ steps }, 'done');
}
