// Searches the files of `file-list.ts` with `git grep`.
import { join } from 'node:path';
import { type Found, type Match, MOST_MATCHES, type Search } from '@shared/browsing';
import type { Checkout } from '../../git/checkout';
import { pathOf } from '../../git/names';
import { isBehindLink, LITERAL_PATHS, listedBy, submodulePathsOf, UNTRACKED } from './file-list';

const TIMEOUT_MS = 20_000;
const OUTPUT_BYTES = 8 * 2 ** 20;
const BYTES_AROUND = { before: 60, after: 240 };
/** Few enough for a command line on Windows. */
const PATHS_AT_ONCE = 200;
/** In the C locale, which git is otherwise given, only ASCII letters have a case. */
const UTF8_LOCALE = { LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };

/** Git prints a path, a line and a column with a NUL after each, and then the line's text. */
function parseMatches(output: Buffer): Found {
  const matches: Match[] = [];
  // Cutting a line may split a character.
  const textOf = (from: number, to: number): string =>
    output.toString('utf8', from, to).replace(/^\uFFFD+|\uFFFD+$/g, '');
  let at = 0;
  const nextField = (): string => {
    const start = at;
    at = output.indexOf(0, start) + 1 || output.length;
    return output.toString('latin1', start, at - 1);
  };
  while (at < output.length && matches.length < MOST_MATCHES) {
    const [name, line, column] = [nextField(), Number(nextField()), Number(nextField())];
    const end = output.indexOf('\n', at);
    if (end < 0) return { matches, hasMore: true };
    const start = Math.min(end, at + column - 1);
    const before = textOf(Math.max(at, start - BYTES_AROUND.before), start).trimStart();
    matches.push({ path: pathOf(name), line, before, after: textOf(start, Math.min(end, start + BYTES_AROUND.after)) });
    at = end + 1;
  }
  return { matches, hasMore: at < output.length };
}

async function grep({ look, root }: Checkout, search: Search, untracked?: string[]): Promise<Found> {
  const { text, matchesCase, isWholeWord, isRegex } = search;
  const args = [
    ...['grep', '-z', '-I', '--line-number', '--column', '--no-color', '--no-textconv', '--no-recurse-submodules'],
    isRegex ? '--extended-regexp' : '--fixed-strings',
    ...(matchesCase ? [] : ['--ignore-case']),
    ...(isWholeWord ? ['--word-regexp'] : []),
    ...['-e', text],
    ...(untracked ? ['--untracked', '--', ...untracked] : []),
  ];
  const variables = { ...LITERAL_PATHS, ...(/\P{ASCII}/u.test(text) && UTF8_LOCALE) };
  const { code, stdout, stderr, ending } = await look.run(args, {
    variables,
    maxBytes: OUTPUT_BYTES,
    timeoutMs: TIMEOUT_MS,
  });
  const isCut = stdout.length > OUTPUT_BYTES;
  // It ends with 1 when nothing matches.
  if (code !== 0 && code !== 1 && !isCut)
    throw new Error(`The search failed: ${stderr.trim().replace(/^fatal: (-e option, )?/, '') || `git ${ending}`}.`);
  const { matches, hasMore } = parseMatches(stdout);
  const folderOf = ({ path }: Match): string => path.slice(0, path.lastIndexOf('/') + 1);
  const oneInEach = new Map(matches.map((match) => [folderOf(match), match.path]));
  const linked = new Set<string>();
  await Promise.all(
    [...oneInEach].map(async ([folder, path]) => (await isBehindLink(root, path)) && linked.add(folder)),
  );
  return { matches: matches.filter((match) => !linked.has(folderOf(match))), hasMore: hasMore || isCut };
}

export function searchTracked(checkout: Checkout, search: Search): Promise<Found> {
  return grep(checkout, search);
}

/** `git grep --untracked` alone would read every tracked file again. */
async function* searchesOfRest(checkout: Checkout, search: Search): AsyncGenerator<Found> {
  const untracked = await listedBy(checkout, UNTRACKED);
  for (let at = 0; at < untracked.length; at += PATHS_AT_ONCE)
    yield grep(checkout, search, untracked.slice(at, at + PATHS_AT_ONCE));
  for (const folder of submodulePathsOf(checkout)) {
    const inner = await checkout.open(join(checkout.root, folder));
    for (const searchPart of [searchTracked, searchRest]) {
      const { matches, hasMore } = await searchPart(inner, search);
      yield { matches: matches.map((match) => ({ ...match, path: `${folder}/${match.path}` })), hasMore };
    }
  }
}

/** The untracked files, and all those of submodules. */
export async function searchRest(checkout: Checkout, search: Search): Promise<Found> {
  const matches: Match[] = [];
  for await (const found of searchesOfRest(checkout, search)) {
    matches.push(...found.matches);
    if (found.hasMore || matches.length > MOST_MATCHES)
      return { matches: matches.slice(0, MOST_MATCHES), hasMore: true };
  }
  return { matches, hasMore: false };
}
