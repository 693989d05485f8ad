import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import textFont from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?asset';
import codeFont from '@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?asset';
import { libraryPath } from '@shared/page-libraries';
import { exists } from '../system/files/files';

const FONTS = new Map([
  ['/recto/text.woff2', textFont],
  ['/recto/code.woff2', codeFont],
]);
/** A page chooses the path. With no dot but the ending's, it cannot lead out of the folder. */
const LIBRARY = new RegExp(`^${libraryPath('')}([\\w/-]{1,100}\\.(?:m?js|css))$`);

/** What a page may load of ours, by its path: the pane's fonts, and the libraries. */
export async function readOwnFile(path: string): Promise<{ type: string; bytes: Buffer } | undefined> {
  const font = FONTS.get(path);
  if (font) return { type: 'font/woff2', bytes: await readFile(font) };
  const [, name] = LIBRARY.exec(path) ?? [];
  const file = name && join(__dirname, 'libraries', name);
  if (!file || !(await exists(file))) return undefined;
  return { type: `text/${file.endsWith('.css') ? 'css' : 'javascript'};charset=utf-8`, bytes: await readFile(file) };
}
