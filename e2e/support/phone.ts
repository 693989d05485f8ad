// A phone: real Chromium at a phone's size, with touch, behind a real Caddy, over a network that the test controls.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type BrowserContext, chromium, expect, type Locator, type Page } from '@playwright/test';
import type { App } from './app';
import { freePort, Relay } from './relay';

export function onPath(name: string): string | undefined {
  return process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Debian's launcher adds flags of its own, one of which turns off what a test must see refused. */
const CHROMIUM = ['/usr/lib/chromium/chromium'].find(existsSync) ?? onPath('chromium');
const CADDY = process.env.RECTO_TEST_CADDY;

export const canHavePhone = Boolean(CHROMIUM && CADDY && onPath('certutil'));
export const NEEDS_PHONE = 'needs chromium, certutil and Caddy';

/** Asks what only the window may ask. */
export async function askWindow(app: App, name: string, input?: unknown) {
  const { value, error } = await app.window.evaluate(([...asked]) => window.recto.request(...asked), [name, input]);
  if (error) throw new Error(error);
  return value;
}

export class Phone {
  page!: Page;
  context!: BrowserContext;
  /** Errors that nothing caught, and whatever the app's own policy refused. */
  readonly faults: string[] = [];

  private constructor(
    readonly app: App,
    /** Between the phone and Caddy. */
    readonly network: Relay,
    private readonly caddy: ChildProcess,
    private readonly home: string,
    /** The one that Recto listens on. */
    readonly port: number,
  ) {}

  /** Starts Caddy and the browser. Recto is not told of either. */
  static async start(app: App): Promise<Phone> {
    const home = join(app.sandbox.root, 'phone');
    const [port, socket] = [await freePort(), join(home, 'caddy.sock')];
    const certificates = join(home, '.pki', 'nssdb');
    mkdirSync(certificates, { recursive: true });
    writeFileSync(
      join(home, 'Caddyfile'),
      `{
        admin off
        skip_install_trust
        auto_https disable_redirects
        servers {
          protocols h1 h2
        }
      }
      https://localhost {
        bind unix/${socket}
        tls internal
        reverse_proxy 127.0.0.1:${port}
      }\n`,
    );
    const env = { HOME: home, TEST_SANDBOX: app.sandbox.root };
    const caddy = spawn(CADDY, ['run'], { cwd: home, env, stdio: 'ignore' });
    const stored = join(home, '.local/share/caddy');
    const issued = join(stored, 'certificates/local/localhost/localhost.json');
    await expect.poll(() => existsSync(socket) && existsSync(issued), { timeout: 45_000 }).toBe(true);
    const root = join(stored, 'pki/authorities/local/root.crt');
    execFileSync('certutil', ['-d', `sql:${certificates}`, '-A', '-t', 'C,,', '-n', 'caddy', '-i', root]);
    const phone = new Phone(app, await Relay.to(socket), caddy, home, port);
    await phone.launch();
    return phone;
  }

  get origin(): string {
    return `https://localhost:${this.network.port}`;
  }

  /** With the profile that it had. */
  async launch(): Promise<void> {
    this.context = await chromium.launchPersistentContext(join(this.home, 'profile'), {
      executablePath: CHROMIUM,
      env: { HOME: this.home, TEST_SANDBOX: this.app.sandbox.root },
      args: ['--disable-gpu', '--disable-quic'],
      viewport: { width: 360, height: 740 },
      isMobile: true,
      hasTouch: true,
    });
    this.context.setDefaultTimeout(Number(process.env.RECTO_TEST_WAIT_MS ?? 45_000));
    this.context.on('weberror', (error) => this.faults.push(String(error.error().stack)));
    this.page = this.context.pages()[0];
    this.page.on('console', (line) => {
      const isOfApp = line.location().url.startsWith(this.origin);
      if (isOfApp && line.text().includes('Content Security Policy')) this.faults.push(line.text());
    });
  }

  async turnOn(): Promise<void> {
    await askWindow(this.app, 'settings.change', { phone: { enabled: true, port: this.port, origin: this.origin } });
    await expect.poll(async () => (await askWindow(this.app, 'phones.status')).origin).toBe(this.origin);
  }

  /** Without the window's dialog, which has a test of its own. */
  async pair(): Promise<void> {
    await this.turnOn();
    await askWindow(this.app, 'phones.offer');
    await this.page.goto((await askWindow(this.app, 'phones.status')).pairing.address);
    const digits = await this.page.getByRole('status', { name: 'Digits' }).innerText();
    await askWindow(this.app, 'phones.confirm', { digits: digits.replace(' ', '') });
    await this.isConnected();
  }

  /** Only a list shows it. */
  isConnected(): Promise<void> {
    return this.page.getByRole('img', { name: 'connected', exact: true }).waitFor();
  }

  /** Until then the app does not open without the computer. */
  async hasKeptApp(): Promise<void> {
    await expect.poll(() => this.page.evaluate(async () => Boolean(await caches.match('/')))).toBe(true);
  }

  get inbox(): Locator {
    return this.page.getByRole('region', { name: 'Inbox' });
  }

  get trouble(): Locator {
    return this.page.locator('.trouble');
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async close(): Promise<void> {
    await this.context.close();
    this.network.close();
    this.caddy.kill('SIGKILL');
  }
}
