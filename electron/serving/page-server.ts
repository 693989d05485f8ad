import { randomBytes } from 'node:crypto';
import type { OpenedPage } from '@shared/page';
import type { RenderedPage } from '@shared/page-format';
import { readOwnFile } from './own-files';
import { documentOf, policyFor } from './page-document';

/** Older pages are forgotten, to bound memory. A frame asks for its page right after it is opened. */
const SERVED_PAGES = 4;
/** Not for a saved page, which has no guards. `guardDocument` says what the Trusted Types are for. */
const FRAME_POLICY = "sandbox allow-scripts allow-forms; require-trusted-types-for 'script'";
const SPARE_PATH = '/recto/spare';
/** A page with a little of everything. Laying it out has the spare process load the code and fonts that pages need. */
const SPARE_PAGE: RenderedPage = {
  html: `<h1>a</h1><p>a <b>a</b> <code>a</code><form><input><select></select><textarea></textarea><button>a</button></form>
<script>document.body.offsetHeight</script>`,
  hasForm: true,
  hasScripts: true,
  hasDiagram: false,
  warnings: [],
};

function newHost(): string {
  return `p${randomBytes(12).toString('hex')}`;
}

/** Serves each opened page at an address of its own, which gives it a process of its own and which no other can guess. */
export class PageServer {
  private readonly served = new Map<string, RenderedPage>();
  private nextHost = newHost();

  constructor(private readonly scheme: string) {}

  /** A frame with this address starts the process that the next page will get. */
  get spareUrl(): string {
    return `${this.scheme}://${this.nextHost}${SPARE_PATH}`;
  }

  serve(page: RenderedPage): Pick<OpenedPage, 'url'> {
    const host = this.nextHost;
    this.nextHost = newHost();
    this.served.set(host, page);
    for (const old of [...this.served.keys()].slice(0, -SERVED_PAGES)) this.served.delete(old);
    return { url: `${this.scheme}://${host}/` };
  }

  async respond({ url }: Request): Promise<Response> {
    const { host, pathname } = new URL(url);
    const own = await readOwnFile(pathname);
    if (own) {
      // A sandboxed frame has no origin, and fonts and modules are fetched across origins.
      const headers = {
        'content-type': own.type,
        'access-control-allow-origin': '*',
        'cache-control': 'max-age=86400, immutable',
      };
      return new Response(own.bytes, { headers });
    }
    const page = pathname === '/' ? this.served.get(host) : pathname === SPARE_PATH && SPARE_PAGE;
    if (!page) return new Response(null, { status: 404 });
    const headers = {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': `${policyFor(page, (path) => `${this.scheme}://${host}${path}`)}; ${FRAME_POLICY}`,
      'x-dns-prefetch-control': 'off',
    };
    // As bytes, since a response is slow to encode a long text itself.
    return new Response(Buffer.from(documentOf(page)), { headers });
  }
}
