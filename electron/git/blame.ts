import type { Blame } from '@shared/origin';
import type { Checkout } from './checkout';
import { pathOf } from './names';

/** In a long history git may search for minutes. */
const BLAME_MS = 5000;
const COMMITS_SEARCHED = 1000;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

interface Line {
  path: string;
  line: number;
  content: Buffer;
  /** Where `content` is from, if not from the working tree. */
  tree?: string;
}

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** A diff's old side is often a commit's own tree, whose lines HEAD may no longer have. */
async function commitWith({ look }: Checkout, tree: string): Promise<string | undefined> {
  const log = await look.ask(['log', `--max-count=${COMMITS_SEARCHED}`, '--no-show-signature', '--format=%H %T']);
  const lines = log?.split('\n');
  return lines?.find((line) => line.includes(tree))?.split(' ')[0];
}

/** Git's blame for one line, with no filter or textconv run. Undefined if git failed, or took too long. */
export async function blameLine(checkout: Checkout, { path, line, content, tree }: Line): Promise<Blame | undefined> {
  const commit = tree && (await commitWith(checkout, tree));
  const source = commit ? [commit] : ['--contents', '-'];
  const args = ['blame', '--porcelain', '--no-textconv', '--ignore-revs-file=', `-L${line},${line}`, ...source];
  const finished = await checkout.look
    .run([...args, '--', path], { input: commit ? undefined : content, timeoutMs: BLAME_MS })
    .catch(() => undefined);
  if (finished?.code !== 0) return /no such (path|ref)/.test(finished?.stderr ?? '') ? 'uncommitted' : undefined;
  const [header = '', ...rest] = finished.stdout.toString('latin1').split('\n');
  const [id = '', lineThen] = header.split(' ');
  if (/^0+$/.test(id)) return 'uncommitted';
  const field = (name: string): string =>
    rest.find((each) => each.startsWith(`${name} `))?.slice(name.length + 1) ?? '';
  return {
    id,
    author: pathOf(field('author')),
    authoredAt: Number(field('author-time')) * 1000,
    committedAt: Number(field('committer-time')) * 1000,
    subject: pathOf(field('summary')),
    path: pathOf(unquoted(field('filename'))),
    line: Number(lineThen),
  };
}
