// Git writes a merge's files itself. This finds what it would overwrite, keeps that first, and afterwards tells what
// git wrote from what anyone else did.
import { chmod, readFile } from 'node:fs/promises';
import type { FileVersion } from '@shared/review';
import { attributesOf, isFilter } from '../git/attributes';
import { asAlternates, type Checkout } from '../git/checkout';
import { entriesNamed, flaggedEntries, overlookedEditsIn } from '../git/index-entries';
import { type Difference, differencesBetween } from '../git/listing';
import { asLines, fileAt, foldersOf, pathOf, quoted } from '../git/names';
import { readBlob } from '../git/objects';
import { isPrivate } from '../git/private-files';
import { LINK_MODE, PROGRAM_MODE, SUBMODULE_MODE } from '../git/stand-in';
import { gitFor } from './acts';
import { checkKeptSize } from './file-edits';
import { byName, type FileState, forEachFile, isSameState, type Step, Survey, usualMode } from './file-states';
import type { Entry } from './journal';
import type { IsOurs } from './swap';

function isFileOrLink<T extends { mode: string }>(version: T | undefined): version is T {
  return version !== undefined && version.mode !== SUBMODULE_MODE;
}

/** The files under a folder that are not among `tracked`. */
async function strangersIn(survey: Survey, folder: string, tracked: Set<string>): Promise<string[]> {
  const found: string[][] = [];
  for (const name of await survey.namesIn(folder)) {
    const isFolder = (await survey.statsOf(name))?.isDirectory();
    found.push(isFolder ? await strangersIn(survey, name, tracked) : tracked.has(name) ? [] : [name]);
  }
  return found.flat();
}

/** The names of the files that a merge would overwrite or remove, and that no commit holds. Git spares no ignored one. */
export async function inTheWayOf(host: Checkout, differences: Difference[]): Promise<string[]> {
  const survey = new Survey(host.root);
  const tracked = new Set(differences.filter(({ before }) => isFileOrLink(before)).map(({ name }) => name));
  const found = new Set((await overlookedEditsIn(host)).filter((name) => tracked.has(name)));
  const added = differences.filter(({ name, after }) => after && !tracked.has(name));
  for (const folder of new Set(added.flatMap(({ name }) => foldersOf(name))))
    if (!tracked.has(folder) && (await survey.statsOf(folder))?.isDirectory() === false) found.add(folder);
  for (const { name, after } of added) {
    const stats = await survey.statsOf(name);
    if (stats && !stats.isDirectory()) found.add(name);
    else if (stats && isFileOrLink(after)) for (const each of await strangersIn(survey, name, tracked)) found.add(each);
  }
  return [...found];
}

/** Keeps, as they are now, all the files and folders that the merge will touch. */
export async function keepBeforeMerge(entry: Entry, host: Checkout, differences: Difference[]): Promise<Step[]> {
  const survey = new Survey(host.root);
  // When a merge fails git resets the checkout, which also rewrites the files that it was told to overlook.
  const flagged = (await flaggedEntries(host)).map(({ name }) => name);
  const names = [...new Set([...differences.flatMap(({ name }) => [...foldersOf(name), name]), ...flagged])].sort();
  const sizes = await Promise.all(names.map(async (name) => (await survey.statsOf(name))?.size ?? 0));
  checkKeptSize(sizes.reduce((sum, size) => sum + size, 0));
  return forEachFile(names, async (name) => ({ name, before: await survey.stateOf(name, entry.kept) }));
}

/** What git makes of the files that differ from one tree to another. */
class Written {
  private constructor(
    private readonly host: Checkout,
    readonly differences: Map<string, Difference>,
    /** The files on disk that git would store as their new versions. */
    readonly matching: Set<string>,
  ) {}

  static async read(host: Checkout, from: string, to: string): Promise<Written> {
    const survey = new Survey(host.root);
    const differences = await differencesBetween(host, from, to);
    const files: Difference[] = [];
    for (const each of differences)
      if (each.after?.mode.startsWith('100') && (await survey.statsOf(each.name))?.isFile()) files.push(each);
    const input = asLines(files.map(({ name }) => quoted(name)));
    const ids = files.length > 0 ? await (await gitFor(host)).ask(['hash-object', '--stdin-paths'], { input }) : '';
    const lines = ids?.split('\n') ?? [];
    const matching = files.filter(({ after }, at) => after?.id === lines[at]).map(({ name }) => name);
    return new Written(host, new Map(differences.map((each) => [each.name, each])), new Set(matching));
  }

  async bytesOf(name: string, { id, mode }: Pick<FileVersion, 'id' | 'mode'>): Promise<Buffer> {
    if (mode === LINK_MODE) return readBlob(this.host, id);

    // A merge that was never committed has its files in our store alone.
    const variables = { GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates([this.host.store.folder]) };
    return (await gitFor(this.host)).bytes(['cat-file', '--filters', `--path=${pathOf(name)}`, id], { variables });
  }

  /** A version as a checkout of it would be. */
  async stateOf(entry: Entry, name: string, version: FileVersion): Promise<FileState> {
    const bytes = await this.bytesOf(name, version);
    if (version.mode === LINK_MODE) return { type: 'link', target: bytes.toString('latin1') };
    return { type: 'file', mode: usualMode(version.mode === PROGRAM_MODE), ...(await entry.kept.add(bytes)) };
  }
}

/**
 * For rolling back a merge that was cut short. A file is git's doing if it is the old or the new version as a checkout
 * would write it, or the beginning of the new one.
 */
export async function writtenByGit(host: Checkout, from: string, tree: string): Promise<IsOurs> {
  const written = await Written.read(host, from, tree);
  const matching = [...written.matching];
  const attributes = await attributesOf(host, matching, ['filter']);
  // A filter may strip what someone has added since, so only the bytes themselves tell.
  const certain = new Set(matching.filter((_, at) => !isFilter(host, attributes[at]?.filter)));
  return async ({ name }, now) => {
    if (!now || now.type === 'folder' || certain.has(name)) return true;
    const bytes = now.type === 'link' ? Buffer.from(now.target, 'latin1') : await readFile(fileAt(host.root, name));
    const difference = written.differences.get(name);
    const { before, after } = difference ?? { before: (await entriesNamed(host, [name])).get(name), after: undefined };
    if (isFileOrLink(after) && (await written.bytesOf(name, after)).subarray(0, bytes.length).equals(bytes))
      return true;
    return isFileOrLink(before) && (await written.bytesOf(name, before)).equals(bytes);
  };
}

/** The steps of a merge that has been made. What was written after git is in none of them. */
export async function stepsOfMerge(entry: Entry, host: Checkout, from: string, to: string): Promise<Step[]> {
  const written = await Written.read(host, from, to);
  const survey = new Survey(host.root);
  const planned = new Map(entry.record.steps.map((step) => [step.name, step]));
  const stateOf = (name: string, version: FileVersion | undefined): Promise<FileState> | undefined =>
    isFileOrLink(version) ? written.stateOf(entry, name, version) : undefined;
  const names = [...new Set([...planned.keys(), ...written.differences.keys()])];
  const steps = await forEachFile(names, async (name): Promise<Step[]> => {
    const { before: was, after: is } = written.differences.get(name) ?? {};
    // With a strategy of the user's own, git may have written more than was planned.
    const before = planned.has(name) ? planned.get(name)?.before : await stateOf(name, was);
    const stats = await survey.statsOf(name);
    const isAsGitLeftIt = stats?.isDirectory() ? !isFileOrLink(is) : !stats || written.matching.has(name);
    if (!isAsGitLeftIt && !was && !is) return [];
    const after = await (isAsGitLeftIt ? survey.stateOf(name, entry.kept) : stateOf(name, is));
    return isSameState(before, after) ? [] : [{ name, before, after }];
  });
  return steps.flat().sort(byName);
}

/** Git writes a merged file anew, and a private one would then be readable by all. */
export async function keepPrivate({ record: { root, steps } }: Entry): Promise<void> {
  const survey = new Survey(root);
  for (const { name, before } of steps) {
    if (before?.type !== 'file' || !isPrivate(before.mode)) continue;
    const stats = await survey.statsOf(name);
    if (stats?.isFile()) await chmod(fileAt(root, name), stats.mode & (before.mode | 0o700));
  }
}

/** Gives steps that could not be rolled back their `after`, so that the merge's lines can be taken out of them. */
export async function asMerged(
  entry: Entry,
  host: Checkout,
  from: string,
  tree: string,
  steps: Step[],
): Promise<Step[]> {
  const written = await Written.read(host, from, tree);
  return forEachFile(steps, async (step) => {
    const difference = written.differences.get(step.name);
    if (!difference) return { ...step, after: step.before };
    return {
      ...step,
      after: isFileOrLink(difference.after) ? await written.stateOf(entry, step.name, difference.after) : undefined,
    };
  });
}
