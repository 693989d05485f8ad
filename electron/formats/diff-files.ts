import { parsePatch, type StructuredPatchHunk } from 'diff';
import { type RepairedHunk, type Section, sectionsOf } from './diff-repair';

const NO_FILE = '/dev/null';
const MOVE = /^(rename|copy) (from|to) /;
/** What the file's heading says already, or what only git has use for. */
const SAID_ELSEWHERE = /^(index |(dis)?similarity index |(rename|copy) (from|to) )/;

export interface DiffFile {
  /** Empty for words between files, such as a commit's message. */
  path: string;
  oldPath?: string;
  notes: string[];
  hunks: (StructuredPatchHunk & { heading: string })[];
}

function namesIn(rows: string[]): [string, string] {
  const [file] = parsePatch(rows.join('\n'));
  return [file?.oldFileName ?? '', file?.newFileName ?? ''];
}

/** Git's prefixes are "a/" and "b/", or other letters, or none. They are what the two names of one file differ by. */
function withoutPrefixes([before, after]: [string, string]): [string, string] {
  const [shortBefore = '', shortAfter = ''] = [before, after].map((name) => name.slice(name.indexOf('/') + 1));
  if (before === after) return [before, after];
  return shortBefore === shortAfter
    ? [shortBefore, shortAfter]
    : [before.replace(/^a\//, ''), after.replace(/^b\//, '')];
}

function pathsOf({ heading = '', names, notes }: Section): [string, string] {
  const [, kind, both = ''] = /^diff --(\w+) (.*)$/s.exec(heading) ?? [];
  const named = (before: string, after: string): [string, string] => namesIn([`--- ${before}`, `+++ ${after}`]);
  if (kind && kind !== 'git') return named(both, both);
  const moves = kind ? notes.filter((note) => MOVE.test(note)) : [];
  if (moves.length === 2) return withoutPrefixes(namesIn(['diff --git a/ b/', ...moves]));
  // A name may hold spaces, but the heading names the one file twice.
  const middle = (both.length - 1) / 2;
  const twice =
    both[middle] === ' ' ? withoutPrefixes(named(both.slice(0, middle), both.slice(middle + 1))) : undefined;
  return twice && twice[0] === twice[1] ? twice : withoutPrefixes(namesIn(names ?? [heading]));
}

function parseHunk({ heading, oldStart, newStart, rows }: RepairedHunk): DiffFile['hunks'] {
  const count = (sign: string): number => rows.filter(([first]) => first === sign || first === ' ').length;
  const text = [`@@ -${oldStart},${count('-')} +${newStart},${count('+')} @@`, ...rows].join('\n');
  return parsePatch(text).flatMap(({ hunks }) => hunks.map((hunk) => ({ ...hunk, heading })));
}

/** Reads unified diffs and patches. */
export function readDiff(text: string): DiffFile[] {
  return sectionsOf(text).map((section) => {
    const [before, after] = section.heading || section.names ? pathsOf(section) : ['', ''];
    const path = after === NO_FILE ? before : after;
    const notes = section.heading
      ? section.notes
          .filter((note) => !SAID_ELSEWHERE.test(note))
          .map((note) => (/^(Binary|GIT)/.test(note) ? 'Binary file' : note))
      : section.notes;
    return {
      path: path || (section.heading ?? ''),
      oldPath: before === NO_FILE || before === path ? undefined : before,
      notes,
      hunks: section.hunks.flatMap(parseHunk),
    };
  });
}
