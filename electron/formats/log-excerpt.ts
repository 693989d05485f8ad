// Picks out of a failed command's log what someone needs in order to fix the failure.
import { LIMITS } from '@shared/limits';
import { plainLines } from '@shared/log-lines';

const LINES_BEFORE = 3;
const LINES_AFTER = 25;
const FIRST_LINES = 5;
const SENT_LINE_CHARACTERS = 500;
const HEADLINE_CHARACTERS = 200;
/** The end of a log has the totals. It gets this share before the failures get theirs, and then all that they leave. */
const END_SHARE = 0.15;
const GAP_BYTES = 40;

const PASSED = /^\s*(?:[✓✔√]|ok\b|PASS\b|--- PASS|# Subtest)|(?:\.\.\. ok|\bPASSED(?:\s+\[ *\d+%\])?)$/;
/** Stack frames in a runtime or a library. */
const FOREIGN_FRAME = /^\s*(?:at |❯ |[\w.<> ]+ \()?(?:.*[( ])?(?:node:[\w/]+:\d|\S*node_modules\/\S+:\d+:\d+\)?$)/;

/** Lines that say why something failed, the most telling kind first. */
const CAUSES = [
  /^\s*(?:E\s+|error: '?)?[\w.]*Assertion\w*(?: \[\w+\])?:|^E {3}\S|^\s*assertion .*failed|^\s+\w+_test\.go:\d+: /,
  /[:)] ?(?:- )?(?:fatal )?error(?: \w+)?: |^\s*error\[\w+\]: |^\S+\.go:\d+:\d+: |^\s*\d+:\d+\s+error\s/,
  /^\s*(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?: |^panic: |panicked at |^\s*expect\(.*\)\.\w+/,
];
/** Lines that say what failed. */
const VERDICTS = [
  /^\s*(?:[✖✗✘×✕●] (?!failing tests|Console)|not ok\b|(?:--- )?FAIL(?:ED)?\b|ERROR: |\d+\) \S)|\bFAILED\b|^_{3,} .+ _{3,}$/,
  /^Traceback |^\s*(?:error|fatal)\b[: ]|##\[error\]|not found$|No such file|Segmentation fault|\*\*\* /i,
];
const MENTION = /(?<!\b(?:0|no) )\b(?:errors?|fail(?:ed|ures?|ing)?)\b(?!:? 0\b)/i;
/** What npm, make and the like add after the real failure. */
const WRAPPER = /^npm (?:error|ERR!)(?! Missing)|ELIFECYCLE|^make.*\*\*\* \[|Process completed with exit code/;
const SIGNS = [...CAUSES, ...VERDICTS];
const ANY_SIGN =
  /error|fail|assert|exception|panic|expect|fatal|not ok|not found|such file|fault|traceback|[✖✗✘×✕●]|\*\*\*|^E |^___|\.go:|\d\) /i;

export interface Excerpt {
  /** Plain text, of at most the bytes asked for. */
  text: string;
  /** The one line that says most. Absent if the log is empty. */
  headline?: string;
}

function cut(line: string, characters: number): string {
  return line.length > characters ? `${line.slice(0, characters - 1).toWellFormed()}…` : line;
}

/** The lower, the more it says of a failure. Undefined for a line that says nothing of one. */
function rankOf(line: string): number | undefined {
  if (!ANY_SIGN.test(line) || PASSED.test(line)) return undefined;
  if (WRAPPER.test(line)) return SIGNS.length + 1;
  const rank = SIGNS.findIndex((sign) => sign.test(line));
  return rank >= 0 ? rank : MENTION.test(line) ? SIGNS.length : undefined;
}

function headlineOf(lines: string[], ranks: (number | undefined)[]): string | undefined {
  const best = ranks.reduce<number>((least, rank) => Math.min(least, rank ?? least), SIGNS.length);
  // With no clear sign, a program's last words are the best guess.
  const at =
    best < SIGNS.length
      ? ranks.indexOf(best)
      : lines.findLastIndex((line) => /[\p{L}\d]/u.test(line) && !WRAPPER.test(line));
  const line = lines[at] ?? lines.findLast(Boolean);
  if (line === undefined) return undefined;
  const sequel = line.endsWith(':') ? lines.slice(at + 1, at + 3).find(Boolean) : undefined;
  return cut([line, sequel ?? ''].join(' ').replace(/\s+/g, ' ').trim(), HEADLINE_CHARACTERS);
}

/** The numbers of the lines that fit: the end, then what is around each sign of a failure, the first ones first. */
function chooseLines(lines: string[], ranks: (number | undefined)[], maxBytes: number): number[] {
  const chosen = new Set<number>();
  let bytes = GAP_BYTES;
  const take = (at: number, limit = maxBytes): boolean => {
    const line = lines[at];
    if (line === undefined || chosen.has(at)) return true;
    const gaps = 1 - Number(chosen.has(at - 1)) - Number(chosen.has(at + 1));
    const cost = Buffer.byteLength(line) + 1 + gaps * GAP_BYTES;
    if (bytes + cost > limit) return false;
    bytes += cost;
    chosen.add(at);
    return true;
  };
  const takeEnd = (limit: number): void => {
    for (let at = lines.length - 1; at >= 0 && take(at, limit); ) at--;
  };
  const takeAround = (at: number): boolean => {
    for (let near = at; near <= at + LINES_AFTER && !PASSED.test(lines[near] ?? ''); near++)
      if (!take(near)) return false;
    for (let near = at - 1; near >= at - LINES_BEFORE && !PASSED.test(lines[near] ?? ''); near--) take(near);
    return true;
  };

  takeEnd(maxBytes * END_SHARE);
  for (let at = 0; at < FIRST_LINES; at++) take(at, maxBytes * 2 * END_SHARE);
  // A line that is printed again and again, such as a logged error, must not crowd out the others.
  const seen = new Set<string>();
  for (const worst of [1, SIGNS.length - 1, SIGNS.length]) {
    for (const [at, rank] of ranks.entries()) {
      if (rank === undefined || rank > worst) continue;
      const key = rank <= 1 ? String(at) : (lines[at] ?? '').replace(/\d+/g, '');
      if (!seen.has(key) && !takeAround(at)) break;
      seen.add(key);
    }
  }
  // Such lines get the room that is left, since many tests may fail in the same words.
  for (const [at, rank] of ranks.entries()) if (rank !== undefined && rank < SIGNS.length && !takeAround(at)) break;
  if (seen.size === 0) takeEnd(maxBytes);
  return [...chosen].sort((a, b) => a - b);
}

/** `log` is as it was printed, with any colours and progress bars. */
export function excerptOf(log: string, maxBytes: number = LIMITS.sentLogBytes): Excerpt {
  const all = plainLines(log);
  const whole = all.join('\n').replace(/^\n+/, '').trimEnd();
  const lines = all
    .map((line) => cut(line, SENT_LINE_CHARACTERS))
    .filter((line, at) => (line ? !(line.includes('node') && FOREIGN_FRAME.test(line)) : all[at - 1]));
  const ranks = lines.map(rankOf);
  const headline = headlineOf(lines, ranks);
  if (Buffer.byteLength(whole) <= maxBytes) return { text: whole, headline };
  const chosen = chooseLines(lines, ranks, maxBytes);
  const parts = chosen.flatMap((at, index) => {
    const skipped = at - (chosen[index - 1] ?? -1) - 1;
    return [...(skipped > 0 ? [`[… ${skipped} ${skipped === 1 ? 'line' : 'lines'} left out …]`] : []), lines[at]];
  });
  return { text: parts.join('\n').trimEnd(), headline };
}

/** The same for two logs of one failure, whatever their timings, ports, process ids and order. */
export function gistOf({ text }: Excerpt): string {
  const steady = text
    .replace(/\d+(?:[.,]\d+)?\s?(?:[nµum]?s|secs?|seconds?|m|min|minutes?)\b|duration(?:_ms)?:? [\d.]+/gi, '')
    .replace(/\d{4}-\d\d-\d\d[T _]?|\d\d?[:_]\d\d[:_]\d\d(?:[._]\d+)?Z?|0x[\da-f]{6,}|\(node:\d+\)|\[….*…\]/gi, '')
    .replace(/(localhost|127\.0\.0\.1|\bport|\bpid|\bseed)\W{1,3}\d+|\S*[\\/]te?mp[\\/]\S+/gi, '$1');
  const lines = steady.split('\n').filter((line) => !PASSED.test(line));
  return [...new Set(lines.map((line) => line.replace(/\(\)|[\s=]+/g, '')))].sort().join('\n');
}
