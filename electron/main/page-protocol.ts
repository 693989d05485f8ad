import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import textFont from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?asset';
import codeFont from '@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?asset';
import { protocol } from 'electron';
import frameScript from '../../renderer/frame/frame.ts?bundle=iife';
import stylesheet from '../../resources/page.css?raw';
import type { RenderedPage } from '../pages/render/render';
import { PAGE_SCHEME } from './lockdown';

/** A frame asks for its page right after it is opened. */
const SERVED_PAGES = 4;

const OWN_FILES: Record<string, [type: string, read: () => string | Promise<Buffer>]> = {
  '/recto/frame.js': ['text/javascript', () => frameScript],
  '/recto/text.woff2': ['font/woff2', () => readFile(textFont)],
  '/recto/code.woff2': ['font/woff2', () => readFile(codeFont)],
};

function policyFor(origin: string, { hasScripts }: RenderedPage): string {
  const own = `${origin}/recto/`;
  return [
    "default-src 'none'",
    `script-src ${own}${hasScripts ? " 'unsafe-inline' 'unsafe-eval' data: blob:" : ''}`,
    "style-src 'unsafe-inline' data:",
    'img-src data: blob:',
    'media-src data: blob:',
    `font-src data: ${own}`,
    "form-action 'none'",
    "base-uri 'none'",
    'sandbox allow-scripts allow-forms',
  ].join('; ');
}

/** Our head comes first, so that our script runs before the page's and its styles override ours. */
function documentOf({ html }: RenderedPage): string {
  return `<!doctype html><meta charset="utf-8"><style>${stylesheet}</style><script src="/recto/frame.js"></script>${html}`;
}

/** Serves each opened page at an address of its own, which gives it a process of its own and which no other can guess. */
export class PageProtocol {
  private readonly served = new Map<string, RenderedPage>();

  constructor() {
    protocol.handle(PAGE_SCHEME, (request) => this.respond(new URL(request.url)));
  }

  serve(page: RenderedPage): string {
    const host = `p${randomBytes(12).toString('hex')}`;
    this.served.set(host, page);
    for (const old of [...this.served.keys()].slice(0, -SERVED_PAGES)) this.served.delete(old);
    return `${PAGE_SCHEME}://${host}/`;
  }

  private async respond({ host, pathname }: URL): Promise<Response> {
    const own = Object.hasOwn(OWN_FILES, pathname) ? OWN_FILES[pathname] : undefined;
    if (own) {
      const [type, read] = own;
      const body = await read();
      // A sandboxed frame has no origin, and fonts are fetched across origins.
      const headers = { 'content-type': type, 'access-control-allow-origin': '*' };
      return new Response(typeof body === 'string' ? body : new Uint8Array(body), { headers });
    }
    const page = pathname === '/' ? this.served.get(host) : undefined;
    if (!page) return new Response(null, { status: 404 });
    const headers = {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': policyFor(`${PAGE_SCHEME}://${host}`, page),
      'x-dns-prefetch-control': 'off',
    };
    return new Response(documentOf(page), { headers });
  }
}
