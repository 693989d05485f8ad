import { chmod, mkdir, mkdtemp, realpath, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import type { FileVersion, Hunk } from '@shared/review';
import type { Checkout } from './checkout';
import { statsOf } from './dirty-files';
import { linesOf } from './line-ranges';
import { fileAt, pathOf } from './names';
import { type Change, listChanges, readBlob } from './tree-diff';

const LINK_MODE = '120000';
const PROGRAM_MODE = '100755';

/** A file is to go from one version to another. An absent version is no file. */
interface Step {
  name: string;
  from?: FileVersion;
  to?: FileVersion;
}

function refuse(name: string, reason: string): never {
  throw new Error(`${pathOf(name)} ${reason}, so nothing was changed.`);
}

function isSame(a: FileVersion | undefined, b: FileVersion | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

function stepsBack({ name, oldName, before, after }: Change): Step[] {
  return name === oldName
    ? [{ name, from: after, to: before }]
    : [
        { name, from: after },
        { name: oldName, to: before },
      ];
}

async function stored({ look }: Checkout, mode: string, input: Buffer): Promise<FileVersion> {
  return { mode, id: await look.text(['hash-object', '-w', '--stdin'], { input }) };
}

async function stepsBackFor(checkout: Checkout, change: Change, hunk: Hunk | undefined): Promise<Step[]> {
  const { name, kind, before, after } = change;
  if (kind === 'unread') refuse(name, 'is in no snapshot, because of its size');
  if (kind === 'repository') refuse(name, 'is a repository of its own');
  if (!hunk || !before || !after) return stepsBack(change);
  const [was = [], is = []] = await Promise.all(
    [before, after].map(async ({ id }) => linesOf((await readBlob(checkout, id)).toString('latin1'))),
  );
  const lines = [
    ...is.slice(0, hunk.after.start),
    ...was.slice(hunk.before.start, hunk.before.end),
    ...is.slice(hunk.after.end),
  ];
  return [{ name, from: after, to: await stored(checkout, after.mode, Buffer.from(lines.join(''), 'latin1')) }];
}

/** Undefined if the two sets of edits meet. */
async function merged(
  checkout: Checkout,
  now: FileVersion,
  from: FileVersion,
  to: FileVersion,
): Promise<FileVersion | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'recto-revert-'));
  try {
    const files = [now, from, to].map(({ id }, at) => ({ id, path: join(folder, String(at)) }));
    for (const { id, path } of files) await writeFile(path, await readBlob(checkout, id));
    const { code, stdout } = await checkout.look.run(['merge-file', '--stdout', ...files.map(({ path }) => path)]);
    return code === 0 ? await stored(checkout, now.mode === from.mode ? to.mode : now.mode, stdout) : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The step as it must be for the file as it is now, with any later edit kept. */
async function keepingLaterEdits(checkout: Checkout, step: Step, later: Step[]): Promise<Step> {
  const { name, from, to } = step;
  const edit = later.find((each) => each.name === name);
  if (!edit) return step;
  const now = edit.from;
  if (isSame(now, to)) return { name, from: now, to };
  const isText =
    now && from && to && [now, from, to].every(({ mode, bytes }) => mode.startsWith('100') && bytes === undefined);
  const both = isText && (await merged(checkout, now, from, to));
  return both ? { name, from: now, to: both } : refuse(name, 'has a later edit that this would overwrite');
}

/** Nothing may be written through a link, or over a file that git ignores and so no snapshot holds. */
async function checkWayIsClear(root: string, { name, from }: Step, steps: Step[]): Promise<void> {
  const isRemoved = (other: string): boolean => steps.some((step) => step.name === other && !step.to);
  for (let folder = posix.dirname(name); folder !== '.'; folder = posix.dirname(folder))
    if ((await statsOf(root, folder))?.isDirectory() === false && !isRemoved(folder))
      refuse(folder, 'is no longer a folder');
  const present = from ? undefined : await statsOf(root, name);
  const isEmptied = present?.isDirectory() && steps.some((step) => step.name.startsWith(`${name}/`) && !step.to);
  if (present && !isEmptied) refuse(name, 'is there again, and would be overwritten');
}

/** With the line ends and filters that a checkout would give it. */
function contentOf({ act, look }: Checkout, name: string, { id, mode }: FileVersion): Promise<Buffer> {
  const { GIT_OBJECT_DIRECTORY = '', GIT_ALTERNATE_OBJECT_DIRECTORIES = '' } = look.env;
  const how = mode === LINK_MODE ? ['blob'] : ['--filters', `--path=${pathOf(name)}`];
  return act.bytes(['cat-file', ...how, id], { variables: { GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES } });
}

async function remove(root: string, name: string): Promise<void> {
  await rm(fileAt(root, name), { force: true });
  for (let folder = posix.dirname(name); folder !== '.'; folder = posix.dirname(folder))
    await rmdir(fileAt(root, folder)).catch(() => {});
}

async function write(root: string, { name, from, to }: Step, content: Buffer): Promise<void> {
  const file = fileAt(root, name);
  await mkdir(fileAt(root, posix.dirname(name)), { recursive: true });
  if (from?.mode === LINK_MODE || to?.mode === LINK_MODE) await rm(file, { force: true });
  if (to?.mode === LINK_MODE) return symlink(content, file);
  // In place, so that it keeps its owner and permissions.
  await writeFile(file, content);
  const mode = (await statsOf(root, name))?.mode ?? 0;
  if (from?.mode !== to?.mode)
    await chmod(file, to?.mode === PROGRAM_MODE ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

export interface Revert {
  /** As they are in the snapshot `tree`. */
  changes: Change[];
  tree: string;
  /** Of the one change. */
  hunk?: Hunk;
}

interface Safeguards {
  snapshot(): Promise<string>;
  /** Is given the snapshot that holds what is about to be overwritten. It is not called if nothing is. */
  beforeWriting?(snapshot: string, paths: string[]): Promise<void>;
}

/** Takes changes back out of the working tree: all of them, or none. */
export async function revertChanges(
  checkout: Checkout,
  { changes, tree, hunk }: Revert,
  { snapshot, beforeWriting }: Safeguards,
): Promise<void> {
  const root = await realpath(checkout.root);
  const wanted: Step[] = [];
  for (const change of changes) wanted.push(...(await stepsBackFor(checkout, change, hunk)));
  const stampOf = (name: string): Promise<string> =>
    statsOf(root, name).then((stats) => `${stats?.size} ${stats?.ctimeMs}`);
  const stamps = new Map(await Promise.all(wanted.map(async ({ name }) => [name, await stampOf(name)] as const)));
  const now = await snapshot();
  const later = (await listChanges(checkout, { from: tree, to: now })).flatMap(stepsBack);

  const steps: (Step & { content?: Buffer })[] = [];
  for (const each of wanted) {
    const step = await keepingLaterEdits(checkout, each, later);
    if (!isSame(step.from, step.to))
      steps.push({ ...step, content: step.to && (await contentOf(checkout, step.name, step.to)) });
  }
  for (const step of steps) await checkWayIsClear(root, step, steps);
  if (steps.length > 0)
    await beforeWriting?.(
      now,
      steps.map(({ name }) => pathOf(name)),
    );
  for (const { name } of steps)
    if ((await stampOf(name)) !== stamps.get(name)) refuse(name, 'is being written just now');
  for (const { name, content } of steps) if (!content) await remove(root, name);
  for (const step of steps) if (step.content) await write(root, step, step.content);
}
