// The changes between two snapshots as the user is shown them: readable, and with the edits inside submodules.
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { ChangedFile, FileVersion } from '@shared/review';
import { attributesOf } from './attributes';
import type { Checkout } from './checkout';
import { gitFailure } from './failures';
import {
  argumentsOf,
  type Change,
  type Comparison,
  listAsStored,
  measure,
  PLAIN,
  TREES,
  withoutUnfetched,
} from './listing';
import { pathOf } from './names';
import { realCommitOf, storeBlob } from './objects';
import { makeReadable } from './readable';
import { SUBMODULE_MODE } from './stand-in';
import { visibleText } from './text';

const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|[^/]+\.(lock|lockb|lockfile|min\.js|min\.css|js\.map|css\.map|pb\.go)|[^/]+_pb2\.py)$/;

export interface Compared {
  changes: Change[];
  /** The pairs of trees whose patches, together, are those of `changes`. */
  parts: Comparison[];
}

function inSubmodule(submodule: string, change: Change): Change {
  const [name, oldName] = [`${submodule}/${change.name}`, `${submodule}/${change.oldName}`];
  return { ...change, name, oldName, path: pathOf(name), oldPath: change.oldPath && pathOf(oldName) };
}

/** A submodule's own entry, if its commit has moved, and then the files that differ inside it. */
async function enterSubmodule(
  checkout: Checkout,
  change: Change,
  { ignoresWhitespace }: Comparison,
): Promise<Compared> {
  const { name, before, after } = change;
  const realOf = async (version: FileVersion | undefined): Promise<string | undefined> =>
    version?.mode === SUBMODULE_MODE ? realCommitOf(checkout, version.id) : undefined;
  const [was, is] = await Promise.all([realOf(before), realOf(after)]);
  const entry = {
    ...change,
    before: before && { ...before, id: was ?? before.id },
    after: after && { ...after, id: is ?? after.id },
  };
  const own = was && was === is && change.status === 'modified' ? [] : [entry];
  // For a new submodule, show only what is not committed in it.
  const from = was && before ? before.id : is;
  if (!after || !is || !from || from === after.id) return { changes: own, parts: [] };
  const inner = await checkout.open(join(checkout.root, pathOf(name)));
  const { changes, parts } = await compare(inner, { from, to: after.id, ignoresWhitespace });
  if (changes.length > LIMITS.reviewFiles) return { changes: [entry], parts: [] };
  return { changes: [...own, ...changes.map((each) => inSubmodule(name, each))], parts };
}

export async function compare(checkout: Checkout, asked: Comparison): Promise<Compared> {
  const comparison = await withoutUnfetched(checkout, asked);
  const stored = await listAsStored(checkout, comparison);
  if (stored.length === 0) return { changes: [], parts: [] };
  const names = stored.map(({ name }) => name);
  const [attributes] = await Promise.all([
    attributesOf(checkout, names, ['linguist-generated', 'filter']),
    measure(checkout, stored),
  ]);
  for (const [at, change] of stored.entries()) {
    const said = attributes[at]?.['linguist-generated'];
    change.isGenerated = said === undefined ? GENERATED.test(change.name) : ['set', 'true'].includes(said);
  }
  const filters = attributes.map(({ filter }) => filter);
  const readable = await makeReadable(checkout, stored, filters, comparison);
  const found: Compared[] = [{ changes: [], parts: [comparison, ...readable.parts] }];
  for (const change of readable.changes) {
    const isSubmodule = change.kind === 'repository' && checkout.submodules.some(({ name }) => name === change.name);
    found.push(isSubmodule ? await enterSubmodule(checkout, change, comparison) : { changes: [change], parts: [] });
  }
  return { changes: found.flatMap(({ changes }) => changes), parts: found.flatMap(({ parts }) => parts) };
}

export async function listChanges(checkout: Checkout, comparison: Comparison): Promise<Change[]> {
  return (await compare(checkout, comparison)).changes;
}

/** Git's text for each file, as far as `maxBytes` goes. */
async function readPatches(
  { look }: Checkout,
  comparison: Comparison,
  maxBytes: number,
): Promise<{ patches: string[]; bytes: number }> {
  const args = [...TREES, '--find-renames', '--patch', '--full-index', ...argumentsOf(comparison)];
  const finished = await look.run(args, { maxBytes });
  const isCut = finished.stdout.length > maxBytes;
  if (finished.code !== 0 && !isCut) throw gitFailure(args, finished);
  // Not "^", which also matches after a carriage return inside a line.
  const patches = visibleText(finished.stdout.subarray(0, maxBytes)).split(/(?<=\n)(?=diff --git )/);
  return { patches: isCut ? patches.slice(0, -1) : patches, bytes: finished.stdout.length };
}

function hunksIn(patch: string): string {
  const start = patch.indexOf('\n@@ ');
  return start < 0 ? '' : patch.slice(start + 1);
}

/** Gives the way to a change's patch. It goes by the two contents, which spares reading names out of headers. */
function indexPatches(patches: string[]): (change: Change) => string | undefined {
  const keyOf = (...ids: (string | undefined)[]): string => ids.map((id = '') => id.replace(/^0+$/, '')).join();
  const byContents = new Map(
    patches.map((patch) => [keyOf(...(/\nindex (\w+)\.\.(\w+)/.exec(patch)?.slice(1) ?? [])), patch]),
  );
  return ({ before, after }) => byContents.get(keyOf(before?.id, after?.id));
}

/** Each text file with its hunks. Those past `maxBytes` have none, and `hunksOf` gives them one at a time. `known` is what `compare` gave for the same `comparison`. */
export async function changesWithHunks(
  checkout: Checkout,
  comparison: Comparison,
  maxBytes: number,
  known?: Compared,
): Promise<Change[]> {
  // In a partial clone this may fail, and is then not needed.
  const early = readPatches(checkout, comparison, maxBytes);
  early.catch(() => {});
  const { changes, parts } = known ?? (await compare(checkout, comparison));
  const patches: string[][] = [];
  let bytesLeft = maxBytes;
  for (const part of parts) {
    if (bytesLeft < 0) break;
    const read = await (part === comparison ? early : readPatches(checkout, part, bytesLeft));
    patches.push(read.patches);
    bytesLeft -= read.bytes;
  }
  const patchOf = indexPatches(patches.flat());
  for (const change of changes) {
    const patch = change.kind === 'text' && change.added + change.removed > 0 ? patchOf(change) : '';
    change.hunks =
      patch === undefined && bytesLeft >= 0 ? await hunksOf(checkout, change, comparison) : patch && hunksIn(patch);
  }
  return changes;
}

export async function hunksOf(
  checkout: Checkout,
  { before, after }: Pick<ChangedFile, 'before' | 'after'>,
  { ignoresWhitespace = false, context = 3 } = {},
): Promise<string> {
  const empty = before && after ? '' : await storeBlob(checkout, '');
  const shape = [...PLAIN, '--text', `--unified=${context}`, '--inter-hunk-context=0'];
  const args = argumentsOf({ from: before?.id ?? empty, to: after?.id ?? empty, ignoresWhitespace });
  return hunksIn(visibleText(await checkout.look.bytes(['diff', ...shape, ...args])));
}
