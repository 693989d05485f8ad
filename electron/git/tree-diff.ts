import { LIMITS } from '@shared/limits';
import type { ChangedFile, FileVersion } from '@shared/review';
import type { Checkout } from './checkout';
import { gitFailure } from './git';
import { asFields, pathOf } from './names';
import { SUBMODULE_MODE, sizeOfStandIn } from './stand-in';

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;
const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|[^/]+\.(lock|lockb|lockfile|min\.js|min\.css|js\.map|css\.map|pb\.go)|[^/]+_pb2\.py)$/;

const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color'];
const TREES = ['diff-tree', '-r', '--find-renames', '--ignore-submodules=none', ...PLAIN];

export interface Comparison {
  from: string;
  to: string;
  ignoresWhitespace?: boolean;
}

/** A changed file, with its names as git has them. */
export interface Change extends ChangedFile {
  name: string;
  oldName: string;
}

function argumentsOf({ from, to, ignoresWhitespace }: Comparison): string[] {
  return [...(ignoresWhitespace ? ['--ignore-all-space'] : []), from, to];
}

function versionOf(mode: string, id: string): FileVersion | undefined {
  return Number(mode) === 0 ? undefined : { mode, id, bytes: sizeOfStandIn(id) };
}

/** First an entry for each file, then the counts. A rename has two names in both. */
function parseListing(fields: string[]): Change[] {
  const changes = new Map<string, Change>();
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  while (fields[at]?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', letters = ''] = next().slice(1).split(' ');
    const status = STATUSES[letters.charAt(0)] ?? 'modified';
    const oldName = next();
    const name = status === 'renamed' ? next() : oldName;
    const [before, after] = [versionOf(oldMode, oldId), versionOf(newMode, newId)];
    const oldPath = status === 'renamed' ? pathOf(oldName) : undefined;
    changes.set(name, {
      name,
      oldName,
      path: pathOf(name),
      oldPath,
      status,
      added: 0,
      removed: 0,
      kind: 'text',
      before,
      after,
    });
  }
  while (at < fields.length) {
    const [, added, removed, name] = /^(.+?)\t(.+?)\t(.*)$/s.exec(next()) ?? [];
    const change = changes.get(name || (next() && next()));
    if (change)
      Object.assign(change, added === '-' ? { kind: 'binary' } : { added: Number(added), removed: Number(removed) });
  }
  return [...changes.values()];
}

function versionsOf({ before, after }: Change): FileVersion[] {
  return [before, after].filter((version) => version !== undefined);
}

async function measure({ look }: Checkout, changes: Change[]): Promise<void> {
  const blobs = changes
    .filter(({ kind }) => kind === 'binary')
    .flatMap(versionsOf)
    .filter(({ mode }) => mode !== SUBMODULE_MODE);
  const input = blobs.map(({ id }) => `${id}\n`).join('');
  const sizes = input ? (await look.text(['cat-file', '--batch-check=%(objectsize)'], { input })).split('\n') : [];
  for (const [at, blob] of blobs.entries()) blob.bytes = Number(sizes[at]) || 0;
  for (const change of changes) {
    const versions = versionsOf(change);
    const isUnread = versions.some(
      ({ mode, bytes }) => bytes !== undefined && (mode === SUBMODULE_MODE || bytes > LIMITS.reviewFileBytes),
    );
    if (isUnread) Object.assign(change, { kind: 'unread', added: 0, removed: 0 });
    else if (versions.some(({ mode }) => mode === SUBMODULE_MODE)) change.kind = 'repository';
    else if (change.kind === 'binary' && IMAGE.test(change.name)) change.kind = 'image';
  }
}

async function markGenerated({ look }: Checkout, changes: Change[]): Promise<void> {
  const input = asFields(changes.map(({ name }) => name));
  const fields = await look.fields(['check-attr', '-z', '--stdin', 'linguist-generated'], { input });
  for (const [at, change] of changes.entries()) {
    const said = fields[at * 3 + 2] ?? '';
    change.isGenerated = said === 'unspecified' ? GENERATED.test(change.name) : ['set', 'true'].includes(said);
  }
}

export async function listChanges(checkout: Checkout, comparison: Comparison): Promise<Change[]> {
  const changes = parseListing(
    await checkout.look.fields([...TREES, '--raw', '--numstat', '-z', ...argumentsOf(comparison)]),
  );
  if (changes.length > 0) await Promise.all([measure(checkout, changes), markGenerated(checkout, changes)]);
  return changes;
}

/** Git's text for each file, in the order of `listChanges`, as far as `maxBytes` goes. */
export async function readPatches(
  { look }: Checkout,
  comparison: Comparison,
  maxBytes: number,
): Promise<{ patches: string[]; isCut: boolean }> {
  const args = [...TREES, '--patch', '--full-index', ...argumentsOf(comparison)];
  const finished = await look.run(args, { maxBytes });
  const isCut = finished.stdout.length > maxBytes;
  if (finished.code !== 0 && !isCut) throw gitFailure(args, finished);
  // Not "^", which also matches after a carriage return inside a line.
  const parts = finished.stdout
    .toString('utf8', 0, maxBytes)
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean);
  const patches: string[] = [];
  // A file that became a link, or the other way round, comes in two parts under the same heading.
  for (const part of parts)
    patches.push((patches.at(-1)?.startsWith(part.slice(0, part.indexOf('\n') + 1)) ? patches.pop() : '') + part);
  return { patches: isCut ? patches.slice(0, -1) : patches, isCut };
}

function hunksIn(patch: string): string {
  const start = patch.indexOf('\n@@ ');
  return start < 0 ? '' : patch.slice(start + 1);
}

/** Gives the way to a change's patch. It goes by the two contents, which spares reading names out of headers. */
function indexPatches(patches: string[]): (change: Change) => string | undefined {
  const keyOf = (...ids: (string | undefined)[]): string => ids.map((id = '') => id.replace(/^0+$/, '')).join();
  const byContents = new Map(
    patches
      .filter((patch) => !patch.includes('\ndiff --git '))
      .map((patch) => [keyOf(...(/\nindex (\w+)\.\.(\w+)/.exec(patch)?.slice(1) ?? [])), patch]),
  );
  return ({ before, after }) => byContents.get(keyOf(before?.id, after?.id));
}

/** Each text file with its hunks. Those past `maxBytes` have none, and `hunksOf` gives them one at a time. */
export async function changesWithHunks(
  checkout: Checkout,
  comparison: Comparison,
  maxBytes: number,
): Promise<Change[]> {
  const [changes, { patches, isCut }] = await Promise.all([
    listChanges(checkout, comparison),
    readPatches(checkout, comparison, maxBytes),
  ]);
  const patchOf = indexPatches(patches);
  for (const change of changes) {
    const patch = change.kind === 'text' && change.added + change.removed > 0 ? patchOf(change) : '';
    change.hunks =
      patch === undefined && !isCut ? await hunksOf(checkout, change, comparison) : patch && hunksIn(patch);
  }
  return changes;
}

export async function hunksOf(
  { look }: Checkout,
  { before, after }: Pick<ChangedFile, 'before' | 'after'>,
  { ignoresWhitespace = false, context = 3 } = {},
): Promise<string> {
  const empty = before && after ? '' : await look.text(['hash-object', '-w', '--stdin'], { input: '' });
  const shape = [...PLAIN, '--text', `--unified=${context}`, '--inter-hunk-context=0'];
  const args = argumentsOf({ from: before?.id ?? empty, to: after?.id ?? empty, ignoresWhitespace });
  return hunksIn((await look.bytes(['diff', ...shape, ...args])).toString());
}

export async function readBlob({ look }: Checkout, name: string): Promise<Buffer> {
  const args = ['cat-file', 'blob', name];
  const finished = await look.run(args, { maxBytes: LIMITS.reviewFileBytes });
  if (finished.stdout.length > LIMITS.reviewFileBytes) throw new Error('That file is too large to show.');
  if (finished.code !== 0) throw gitFailure(args, finished);
  return finished.stdout;
}
