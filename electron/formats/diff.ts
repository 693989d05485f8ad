import { type DiffFile, readDiff } from './diff-files';
import { escapeHtml } from './escape';
import type { Highlighter } from './highlight';
import { inParts, LONG_PAGE_LINES } from './parts';

const KINDS: Record<string, string> = { '+': 'add', '-': 'remove', ' ': 'same' };

function renderNote(text: string): string {
  return `<div class="diff-note">${escapeHtml(text)}</div>`;
}

function renderHunk(
  { heading, oldStart, newStart, lines }: DiffFile['hunks'][number],
  highlight: (code: string) => string,
): string[] {
  let [oldLine, newLine] = [oldStart, newStart];
  const rows = lines.map((line) => {
    const kind = KINDS[line.charAt(0)];
    if (!kind) return renderNote(line);
    // The numbers are drawn from these attributes, so that they are never part of a selection.
    const numbers = `data-old="${kind === 'add' ? '' : oldLine++}" data-new="${kind === 'remove' ? '' : newLine++}"`;
    return `<div class="diff-line ${kind}"><span class="diff-gutter" ${numbers}></span><span class="diff-code">${highlight(line.slice(1))}</span></div>`;
  });
  return [renderNote(heading), ...rows];
}

function renderFile({ path, oldPath, notes, hunks }: DiffFile, highlighter: Highlighter, isLong: boolean): string {
  if (!path && hunks.length === 0) return `<pre class="plain">${escapeHtml(notes.join('\n').trim())}</pre>`;
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  const language = path.slice(path.lastIndexOf('.') + 1);
  const name = escapeHtml(oldPath ? `${oldPath} → ${path}` : path);
  const rows = hunks.flatMap((hunk) => renderHunk(hunk, (code) => highlighter(code, language)));
  return [
    `<details class="diff" open data-file="${escapeHtml(path)}">`,
    `<summary>${name} <span class="diff-count"><ins>+${count('+')}</ins> <del>−${count('-')}</del></span></summary>`,
    ...notes.map(renderNote),
    isLong ? inParts(rows) : rows.join(''),
    '</details>',
  ].join('');
}

export function renderDiff(text: string, highlighter: Highlighter): string {
  const isLong = text.split('\n').length > LONG_PAGE_LINES;
  return readDiff(text)
    .map((file) => renderFile(file, highlighter, isLong))
    .join('\n');
}
