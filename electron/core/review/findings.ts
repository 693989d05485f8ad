import { randomUUID } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import type { ChangesComment } from '@shared/answering';

const QUOTED_LINES = 40;
const MARKERS = /^[\s>#*•-]*(\d+[.)]\s+)?[\s*]*(\[P\d\]\s*)?/;
const LINK = /\[([^\]\n]{0,300})\]\(<?([^)\n>]{0,500})>?\)/;
const FILE_LINES = /^(.{1,500}?)(?::L?|#L)(\d{1,7})(?:[-–]L?(\d{1,7})|:\d+)?/;
/** One word with a folder or an ending, and so no time of day or web address. */
const FILE_NAME = /^(?!\w+:\/\/)\S*(\/|\.[a-z])[^\s:]*$/i;

interface Source {
  root: string;
  snapshot: string;
  /** The agent's name. */
  by: string;
  /** Undefined if the snapshot has no such file. */
  linesOf(path: string): Promise<string[] | undefined>;
}

/** Agents write a place plainly, in backticks, in bold or as a link. */
function linesNamedIn(row: string): { path: string; line: number; endLine: number; words: string } | undefined {
  const bare = row
    .replace(MARKERS, '')
    .replace(LINK, (_all, label: string, target: string) => (FILE_LINES.test(target) ? target : label));
  const [whole, path, line, endLine = line] = FILE_LINES.exec(bare) ?? [];
  if (!whole || !path) return undefined;
  const words = bare.slice(whole.length).replace(/^[`*]*[\s:–—-]*/, '');
  return {
    path: path.replace(/^[`*]+/, ''),
    line: Number(line),
    endLine: Math.max(Number(line), Number(endLine)),
    words,
  };
}

/**
 * Reads a reviewer's reply. A line that begins with a place begins a finding. The opening words, and a finding whose file
 * does not exist, are each about the whole.
 */
export async function findingsIn(reply: string, { root, snapshot, by, linesOf }: Source): Promise<ChangesComment[]> {
  const findings: ChangesComment[] = [{ id: randomUUID(), on: 'changes', by, quote: '', text: '' }];
  for (const row of reply.split('\n')) {
    const named = linesNamedIn(row);
    const file =
      named &&
      (isAbsolute(named.path) ? relative(root, named.path).replaceAll(sep, '/') : named.path.replace(/^\.\//, ''));
    const lines = file ? await linesOf(file) : undefined;
    const last = findings.at(-1);
    if (named && lines) {
      const [line, endLine] = [named.line, Math.min(named.endLine, lines.length)];
      const quote = lines
        .slice(line - 1, endLine)
        .slice(0, QUOTED_LINES)
        .join('')
        .replace(/\n$/, '');
      const range = line >= 1 && line <= endLine ? { line, endLine, side: 'new' as const } : {};
      findings.push({ id: randomUUID(), on: 'changes', by, quote, text: named.words, file, snapshot, ...range });
    } else if (named && FILE_NAME.test(named.path))
      findings.push({ id: randomUUID(), on: 'changes', by, quote: '', text: row });
    else if (last) last.text += `\n${row}`;
  }
  return findings.map((finding) => ({ ...finding, text: finding.text.trim() })).filter(({ text }) => text);
}
