import { type DiffFile, type DiffLine, parseDiff } from './diff-parser';
import { escapeHtml } from './escape';
import type { Highlighter } from './highlight';

function renderLine({ kind, text, oldLine, newLine }: DiffLine, highlight: (code: string) => string): string {
  if (kind === 'hunk' || kind === 'note') return `<div class="diff-note">${escapeHtml(text)}</div>`;
  // The numbers are drawn from these attributes, so that they are never part of a selection.
  const gutter = `<span class="diff-gutter" data-old="${oldLine ?? ''}" data-new="${newLine ?? ''}"></span>`;
  return `<div class="diff-line ${kind}">${gutter}<span class="diff-code">${highlight(text)}</span></div>`;
}

function renderFile({ path, oldPath, lines }: DiffFile, highlighter: Highlighter): string {
  if (!path && lines.every(({ kind }) => kind === 'note')) {
    return `<pre class="plain">${escapeHtml(
      lines
        .map(({ text }) => text)
        .join('\n')
        .trim(),
    )}</pre>`;
  }
  const count = (wanted: DiffLine['kind']): number => lines.filter(({ kind }) => kind === wanted).length;
  const language = path.slice(path.lastIndexOf('.') + 1);
  const name = escapeHtml(oldPath && oldPath !== path ? `${oldPath} → ${path}` : path);
  return [
    `<details class="diff" open data-file="${escapeHtml(path)}">`,
    `<summary>${name} <span class="diff-count"><ins>+${count('add')}</ins> <del>−${count('remove')}</del></span></summary>`,
    ...lines.map((line) => renderLine(line, (code) => highlighter(code, language))),
    '</details>',
  ].join('');
}

export function renderDiff(text: string, highlighter: Highlighter): string {
  return parseDiff(text)
    .map((file) => renderFile(file, highlighter))
    .join('\n');
}
