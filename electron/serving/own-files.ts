import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import textFont from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?asset';
import codeFont from '@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?asset';
import { libraryPath } from '@shared/page-libraries';
import { exists } from '../system/files/files';
import { fileUnder } from './file-under';

type OwnFile = { type: string; bytes: Buffer<ArrayBuffer> };

const TYPES: Record<string, string> = {
  '.html': 'text/html;charset=utf-8',
  '.css': 'text/css;charset=utf-8',
  '.js': 'text/javascript;charset=utf-8',
  '.mjs': 'text/javascript;charset=utf-8',
  '.png': 'image/png',
  '.webmanifest': 'application/manifest+json',
  '.woff2': 'font/woff2',
};
const FONTS = new Map([
  ['/recto/text.woff2', textFont],
  ['/recto/code.woff2', codeFont],
]);
const LIBRARIES = join(__dirname, 'libraries');
/** A page chooses the path. With no dot but the ending's, it cannot lead out of the folder. */
const LIBRARY = new RegExp(`^${libraryPath('')}([\\w/-]{1,100}\\.(?:m?js|css))$`);

async function read(file: string | undefined): Promise<OwnFile | undefined> {
  if (!file || !(await exists(file))) return undefined;
  return { type: TYPES[extname(file)] ?? 'application/octet-stream', bytes: await readFile(file) };
}

/** What a page may load of ours, by its path: the pane's fonts, and the libraries. */
export function readOwnFile(path: string): Promise<OwnFile | undefined> {
  const [, name] = LIBRARY.exec(path) ?? [];
  return read(name ? join(LIBRARIES, name) : FONTS.get(path));
}

export function readLibrarySync(name: string): Buffer {
  return readFileSync(join(LIBRARIES, name));
}

export function readFileUnder(folder: string, path: string): Promise<OwnFile | undefined> {
  return read(fileUnder(folder, path));
}
