import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';
import { APP_SCHEME } from './lockdown';

export const APP_URL = `${APP_SCHEME}://window/index.html`;

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** Serves the window's own files. Unlike `file:`, this lets Chromium keep their compiled code, and reaches nothing else. */
export function serveAppFiles(): void {
  protocol.handle(APP_SCHEME, async ({ url }) => {
    // The URL parser has already resolved any "..".
    const { pathname } = new URL(url);
    const bytes = await readFile(join(__dirname, '..', 'renderer', pathname)).catch(() => undefined);
    const headers = { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' };
    return bytes ? new Response(new Uint8Array(bytes), { headers }) : new Response(null, { status: 404 });
  });
}
