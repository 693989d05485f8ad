// Finds work that is not fit to be committed or merged as it stands.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { exists } from '../system/files/files';
import { attributesOf } from './attributes';
import { type Checkout, headsOf } from './checkout';
import { differencesBetween, parseDifferences, TREES, versionsOf, withoutUnfetched } from './listing';
import { pathOf } from './names';
import { readBlobs } from './objects';
import { SUBMODULE_MODE, sizeOfStandIn } from './stand-in';
import { namesInGitmodules } from './submodules';

const MARKER_SIZE = 7;

function markersIn(content: Buffer | undefined, size: number): number {
  return content?.toString('latin1').match(new RegExp(`^(<{${size}}|>{${size}})( |\\r?$)`, 'gm'))?.length ?? 0;
}

async function markedSince(checkout: Checkout, parent: string, tree: string): Promise<string[]> {
  const { from, to } = await withoutUnfetched(checkout, { from: parent, to: tree });
  const search = [...TREES, '--find-renames', '--raw', '-z', `-G^(<{${MARKER_SIZE}}|>{${MARKER_SIZE}})`, from, to];
  const fields = await checkout.look.fields(search);
  // A rename has its old name before its new one.
  const files = parseDifferences(fields.filter((_, at) => !/^:.* R\d+$/.test(fields[at - 1] ?? '')));
  const names = files.map(({ name }) => name);
  const ids = files.flatMap(versionsOf).map(({ id }) => id);
  const [blobs, attributes] = await Promise.all([
    readBlobs(checkout, ids),
    attributesOf(checkout, names, ['conflict-marker-size']),
  ]);
  return names.filter((_, at) => {
    const size = Number(attributes[at]?.['conflict-marker-size']) || MARKER_SIZE;
    const [was, is] = [files[at]?.before, files[at]?.after].map((version) => blobs.get(version?.id ?? ''));
    return markersIn(is, size) > markersIn(was, size);
  });
}

/** The names of the files in `tree` that have conflict markers which none of `parents` has. */
export async function filesWithMarkers(checkout: Checkout, parents: string[], tree: string): Promise<string[]> {
  const [first = [], ...others] = await Promise.all(parents.map((parent) => markedSince(checkout, parent, tree)));
  return first.filter((name) => others.every((names) => names.includes(name)));
}

/** The conflicts that git could not mark in a file: it is binary, or one side has deleted it. */
export async function conflictsWithoutMarkers(checkout: Checkout): Promise<string[]> {
  const entries = await checkout.look.fields(['ls-files', '--unmerged', '-z']);
  const sides = entries.flatMap((entry) => {
    const [, mode = '', id = '', stage, name = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    return { name, id, isSide: stage !== '1' && mode.startsWith('100') };
  });
  const ids = sides.filter(({ isSide }) => isSide).map(({ id }) => id);
  const blobs = await readBlobs(checkout, ids);
  const byName = [...Map.groupBy(sides, ({ name }) => name)];
  const names = byName.map(([name]) => name);
  const attributes = await attributesOf(checkout, names, ['filter', 'merge']);
  return names.filter((_, at) => {
    const texts = byName[at]?.[1].filter(({ id, isSide }) => isSide && !blobs.get(id)?.includes(0)) ?? [];
    return texts.length < 2 || attributes[at]?.merge === 'unset' || attributes[at]?.filter === 'lfs';
  });
}

/** The repositories that `tree` gains, and that its .gitmodules lacks. Git records only their commit, not their files. */
export async function newNestedRepositories(checkout: Checkout, from: string, tree: string): Promise<string[]> {
  const added = (await differencesBetween(checkout, from, tree)).filter(
    ({ before, after }) =>
      after?.mode === SUBMODULE_MODE && before?.mode !== SUBMODULE_MODE && sizeOfStandIn(after.id) === undefined,
  );
  if (added.length === 0) return [];
  const declared = await namesInGitmodules(checkout.look, `--blob=${tree}:.gitmodules`);
  return added.map(({ name }) => name).filter((name) => !declared.includes(name));
}

/** A merge that has been begun and not yet committed, with the paths that still need resolving. */
export async function mergeUnderWay(
  checkout: Checkout,
  tree: string,
): Promise<{ other: string; files: string[] } | undefined> {
  if (!(await exists(join(checkout.gitDir, 'MERGE_HEAD')))) return undefined;
  const [marked, unmarked, message] = await Promise.all([
    headsOf(checkout).then((heads) => filesWithMarkers(checkout, heads, tree)),
    conflictsWithoutMarkers(checkout),
    readFile(join(checkout.gitDir, 'MERGE_MSG'), 'utf8').catch(() => ''),
  ]);
  const other = /^Merge [^'\n]*'([^'\n]+)'/.exec(message)?.[1] ?? 'another branch';
  return { other, files: [...new Set([...marked, ...unmarked])].map(pathOf) };
}
