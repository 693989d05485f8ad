import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RenderedPage } from '@shared/page-format';
import { expect, test, vi } from 'vitest';
import { fileUnder } from './file-under';
import { PageServer } from './page-server';

// The build turns `?asset` into the path of a file. Any file will do here.
vi.mock('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?asset', () => ({
  default: 'node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2',
}));

const PAGE: RenderedPage = { html: '<p>Crème</p>', hasForm: false, hasScripts: false, hasDiagram: false, warnings: [] };

const get = (server: PageServer, url: string | URL): Promise<Response> => server.respond(new Request(url));
const policyOf = ({ headers }: Response): string[] => headers.get('content-security-policy')?.split('; ') ?? [];

test('a page is served in a sandbox with no network, and only our script may run in it', async () => {
  const server = new PageServer('recto-page');
  const response = await get(server, server.serve(PAGE).url);
  const html = await response.text();
  const [, script = ''] = /<script [^>]*>(.*)<\/script><p>Crème<\/p>$/s.exec(html) ?? [];
  expect(policyOf(response)).toEqual(
    expect.arrayContaining([
      "default-src 'none'",
      'connect-src data: blob:',
      'sandbox allow-scripts allow-forms',
      `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    ]),
  );
  expect(response.headers.get('x-dns-prefetch-control')).toBe('off');
});

test('a page with scripts may load them only from our files at its own address', async () => {
  const server = new PageServer('recto-page');
  const { url } = server.serve({ ...PAGE, hasScripts: true });
  expect(policyOf(await get(server, url))).toContain(
    `script-src ${url}recto/ 'unsafe-inline' 'unsafe-eval' data: blob:`,
  );
});

test('each page has its own address, and only the latest four are kept', async () => {
  const server = new PageServer('recto-page');
  const urls = Array.from({ length: 5 }, () => server.serve(PAGE).url);
  expect(new Set(urls).size).toBe(5);
  const statuses = await Promise.all(urls.map(async (url) => (await get(server, url)).status));
  expect(statuses).toEqual([404, 200, 200, 200, 200]);
});

test('the spare frame is sandboxed, and has the host that the next page gets', async () => {
  const server = new PageServer('recto-page');
  const spare = new URL(server.spareUrl);
  expect(policyOf(await get(server, spare))).toContain('sandbox allow-scripts allow-forms');
  expect(new URL(server.serve(PAGE).url).host).toBe(spare.host);
  expect(new URL(server.spareUrl).host).not.toBe(spare.host);
});

test('a frame with no origin may load our font, and no file that is not listed', async () => {
  const server = new PageServer('recto-page');
  const { url } = server.serve(PAGE);
  const font = await get(server, `${url}recto/text.woff2`);
  expect(Object.fromEntries(font.headers)).toMatchObject({
    'content-type': 'font/woff2',
    'access-control-allow-origin': '*',
  });
  expect(await font.text()).toMatch(/^wOF2/);
  for (const path of ['other', 'recto/libraries/none.js', 'recto/libraries/..%2fown-files.ts'])
    expect((await get(server, url + path)).status, path).toBe(404);
});

test('an address names a file of the folder, and none outside it', () => {
  const folder = join(tmpdir(), 'renderer');
  const named = (path: string) => fileUnder(folder, new URL(`recto-app://window/${path}`).pathname);
  expect(named('assets/index-a_1.js')).toBe(join(folder, 'assets', 'index-a_1.js'));
  expect(named('../main.js')).toBe(join(folder, 'main.js'));
  for (const path of ['..%2fmain.js', '..\\main.js', 'assets//index.js', '.hidden', ''])
    expect(named(path), path).toBe(undefined);
  expect(fileUnder(folder, '/assets/../../main.js')).toBe(undefined);
});
