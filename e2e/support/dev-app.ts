import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { App } from './app';
import { repository, type Sandbox } from './sandbox';

const FILES = {
  'index.html':
    '<!doctype html><meta charset="utf-8"><style>body { font: 16px system-ui; margin: 24px } button { font: inherit; padding: 8px 14px }</style>' +
    '<div id="root"></div><script type="module" src="/src/main.jsx"></script>',
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
import { Shop } from './Shop.jsx';
const root = createRoot(document.getElementById('root'));
root.render(<Shop />);
import.meta.hot.accept('./Shop.jsx', (next) => root.render(<next.Shop />));
`,
  'src/Shop.jsx': `export function Shop() {
  if (location.pathname === '/hours') return <main><div style={{ height: 1500 }} /><h1>Open from six</h1></main>;
  return (
    <main>
      <h1>The bakery</h1>
      <p>Rye, spelt and sourdough</p>
      <button onClick={() => { console.error('The till is closed'); fetch('/pay', { method: 'POST' }); }}>
        Buy bread
      </button>
      <p><a href="/hours">Hours</a></p>
    </main>
  );
}
`,
};

/** A real Vite and React project in the sandbox's own, served on loopback. */
export class DevApp {
  url = '';
  private server: ChildProcess | undefined;

  constructor(private readonly sandbox: Sandbox) {
    for (const [name, text] of Object.entries(FILES)) sandbox.write(name, text);
    mkdirSync(join(sandbox.project, 'node_modules'));
    for (const name of ['react', 'react-dom'])
      symlinkSync(join(repository, 'node_modules', name), join(sandbox.project, 'node_modules', name));
    sandbox.write('package.json', '{ "type": "module" }');
  }

  async start(): Promise<void> {
    if (!this.url) {
      const probe = createServer().listen(0, '127.0.0.1');
      await once(probe, 'listening');
      this.url = `http://localhost:${(probe.address() as AddressInfo).port}/`;
      await once(probe.close(), 'close');
    }
    const words = [join(repository, 'node_modules/vite/bin/vite.js'), '--strictPort', '--port', new URL(this.url).port];
    this.server = spawn(process.execPath, words, { cwd: this.sandbox.project, env: this.sandbox.env, stdio: 'ignore' });
    await expect(() => fetch(this.url)).toPass({ intervals: [100], timeout: 60_000 });
  }

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, 'exit');
  }
}

/** Presses "Open preview", and gives the page that it opens. */
export async function agreeToPreview(app: App): Promise<Page> {
  const opening = app.electron.waitForEvent('window');
  await app.button('Open preview').click();
  return opening;
}

/** The bounds of each view that lies over the window now. */
export function viewsOnShow(app: App): Promise<{ x: number; y: number; width: number }[]> {
  return app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]
      .contentView.children.filter((view) => view.getVisible())
      .map((view) => view.getBounds()),
  );
}

/** The process ids of the previews' proxies. */
export function previewProxies(app: App): Promise<number[]> {
  return app.electron.evaluate((electron) =>
    electron.app.getAppMetrics().flatMap(({ name, pid }) => (name === 'Preview proxy' ? [pid] : [])),
  );
}
