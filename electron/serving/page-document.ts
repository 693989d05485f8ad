import { createHash } from 'node:crypto';
import type { RenderedPage } from '@shared/page-format';
import { libraryPath } from '@shared/page-libraries';
import frameScript from '../../renderer/frame/frame.ts?bundle=iife';
import fontStyles from '../../resources/page-fonts.css?raw';
import frameStyles from '../../resources/page-frame.css?raw';
import { lookOf } from '../formats/page-look';
import { readOwnFile } from './own-files';

/** The source by which a policy admits this inline script. */
export function hashSourceOf(script: string | Buffer): string {
  return `'sha256-${createHash('sha256').update(script).digest('base64')}'`;
}

export const FRAME_SCRIPT_HASH = hashSourceOf(frameScript);
const MERMAID = libraryPath('mermaid.js');
/** The address of one of our files, as we write it in a tag, a stylesheet or an import map. */
const OWN_ADDRESS = /(?<=")\/recto\/[\w./-]+(?=")/g;

/** `sourceOf` gives the source that admits one of our paths. Unless the page has scripts of its own, only ours run. */
export function policyFor({ hasScripts, hasDiagram }: RenderedPage, sourceOf: (path: string) => string): string {
  const own = sourceOf('/recto/');
  const ourScripts = hasDiagram ? `${sourceOf(MERMAID)} ${FRAME_SCRIPT_HASH}` : FRAME_SCRIPT_HASH;
  return [
    "default-src 'none'",
    `script-src ${hasScripts ? `${own} 'unsafe-inline' 'unsafe-eval' data: blob:` : ourScripts}`,
    `style-src ${own} 'unsafe-inline' data:`,
    'img-src data: blob:',
    'media-src data: blob:',
    'connect-src data: blob:',
    `font-src data: ${own}`,
    "worker-src 'none'",
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; ');
}

/** Our script's tag, whose attributes tell it of the page. `fact` is one more of them. */
export function frameScriptFor({ hasOwnLook, hasDiagram }: RenderedPage, fact: string): string {
  return `<script ${fact}${hasOwnLook ? ' data-own-look' : ''}${hasDiagram ? ' data-diagrams' : ''}>${frameScript}</script>`;
}

function headOf(page: RenderedPage): string {
  const styles = fontStyles + frameStyles + lookOf(page);
  // A script error's line number must not count the lines that our head adds.
  const lines = (styles + frameScript).split('\n').length - 1;
  const diagrams = page.hasDiagram ? `<script src="${MERMAID}"></script>` : '';
  return `<meta charset="utf-8"><style>${styles}</style>${frameScriptFor(page, `data-lines="${lines}"`)}${diagrams}`;
}

/** Our head comes first, so that our script runs before the page's. */
export function documentOf(page: RenderedPage): string {
  return `<!doctype html>${headOf(page)}${page.html}`;
}

/** One file that looks the same in any browser, and still has no network. */
export async function standaloneDocumentOf(page: RenderedPage): Promise<string> {
  const content = headOf(page) + page.html;
  const embedded = new Map<string, string>();
  for (const path of new Set(content.match(OWN_ADDRESS))) {
    const file = await readOwnFile(path);
    if (file) embedded.set(path, `data:${file.type};base64,${file.bytes.toString('base64')}`);
  }
  const policy = `<meta http-equiv="Content-Security-Policy" content="${policyFor(page, () => 'data:')}">`;
  const viewport = '<meta name="viewport" content="width=device-width">';
  return `<!doctype html><meta charset="utf-8">${policy}${viewport}${content.replace(OWN_ADDRESS, (path) => embedded.get(path) ?? path)}`;
}
