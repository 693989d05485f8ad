import { randomBytes } from 'node:crypto';
import { protocol } from 'electron';
import type { RenderedPage } from '../pages/render/render';
import { PAGE_SCHEME } from './lockdown';
import { documentOf, OWN_FILES, policyFor } from './page-document';

/** A frame asks for its page right after it is opened. */
const SERVED_PAGES = 4;

/** Serves each opened page at an address of its own, which gives it a process of its own and which no other can guess. */
export class PageProtocol {
  private readonly served = new Map<string, RenderedPage>();

  /** No page is served until `lockedDown` has resolved. */
  constructor(lockedDown: Promise<void>) {
    protocol.handle(PAGE_SCHEME, (request) => lockedDown.then(() => this.respond(new URL(request.url))));
  }

  serve(page: RenderedPage): string {
    const host = `p${randomBytes(12).toString('hex')}`;
    this.served.set(host, page);
    for (const old of [...this.served.keys()].slice(0, -SERVED_PAGES)) this.served.delete(old);
    return `${PAGE_SCHEME}://${host}/`;
  }

  private async respond({ host, pathname }: URL): Promise<Response> {
    const own = OWN_FILES.get(pathname);
    if (own) {
      // A sandboxed frame has no origin, and fonts are fetched across origins.
      const headers = { 'content-type': `${own.type}; charset=utf-8`, 'access-control-allow-origin': '*' };
      return new Response(new Uint8Array(await own.read()), { headers });
    }
    const page = pathname === '/' ? this.served.get(host) : undefined;
    if (!page) return new Response(null, { status: 404 });
    const headers = {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': `${policyFor(`${PAGE_SCHEME}://${host}/recto/`, page)}; sandbox allow-scripts allow-forms`,
      'x-dns-prefetch-control': 'off',
    };
    return new Response(documentOf(page), { headers });
  }
}
