import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import textFont from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?asset';
import codeFont from '@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?asset';
import type { RenderedPage } from '@shared/page-format';
import mermaidScript from 'mermaid/dist/mermaid.min.js?asset';
import frameScript from '../../renderer/frame/frame.ts?bundle=iife';
import pageStyles from '../../resources/page.css?raw';
import codeStyles from '../../resources/page-code.css?raw';

/** What a page may load of ours, by its path. */
export const OWN_FILES = new Map<string, { type: string; read(): Promise<Buffer> }>([
  ['/recto/mermaid.js', { type: 'text/javascript', read: () => readFile(mermaidScript) }],
  ['/recto/text.woff2', { type: 'font/woff2', read: () => readFile(textFont) }],
  ['/recto/code.woff2', { type: 'font/woff2', read: () => readFile(codeFont) }],
]);

const FRAME_SCRIPT_HASH = `'sha256-${createHash('sha256').update(frameScript).digest('base64')}'`;
const STYLES = pageStyles + codeStyles;
/** The lines that our head adds, which a script error's line number must not count. */
const HEAD_LINES = (STYLES + frameScript).split('\n').length - 1;

/** `own` is the source of our files. Unless the page has scripts of its own, no other script runs. */
export function policyFor(own: string, hasScripts: boolean): string {
  return [
    "default-src 'none'",
    `script-src ${own} ${hasScripts ? "'unsafe-inline' 'unsafe-eval' data: blob:" : FRAME_SCRIPT_HASH}`,
    "style-src 'unsafe-inline' data:",
    'img-src data: blob:',
    'media-src data: blob:',
    `font-src data: ${own}`,
    "worker-src 'none'",
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; ');
}

function headOf({ hasDiagram }: RenderedPage): string {
  const diagrams = hasDiagram ? '<script src="/recto/mermaid.js"></script>' : '';
  return `<meta charset="utf-8"><style>${STYLES}</style><script data-lines="${HEAD_LINES}">${frameScript}</script>${diagrams}`;
}

/** Our head comes first, so that our script runs before the page's. */
export function documentOf(page: RenderedPage): string {
  return `<!doctype html>${headOf(page)}${page.html}`;
}

/** One file that looks the same in any browser, and still has no network. */
export async function standaloneDocumentOf(page: RenderedPage): Promise<string> {
  let head = headOf(page);
  for (const [path, { type, read }] of OWN_FILES) {
    if (head.includes(path)) head = head.replace(path, `data:${type};base64,${(await read()).toString('base64')}`);
  }
  const policy = `<meta http-equiv="Content-Security-Policy" content="${policyFor('data:', page.hasScripts)}">`;
  return `<!doctype html>${policy}<meta name="viewport" content="width=device-width">${head}${page.html}`;
}
