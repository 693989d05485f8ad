import { test as base, expect } from '@playwright/test';
import { ModelServer } from '../model/server';
import { turnOffAnimations } from './agent-homes';
import { App } from './app';
import { startDisplay } from './display';
import { canHavePhone, NEEDS_PHONE, Phone } from './phone';
import { Sandbox } from './sandbox';
import { canHaveHost, type HostOptions, NEEDS_HOST, SshHost } from './ssh-host';

interface Fixtures {
  /** Whether the agents animate, as they do unless the user says otherwise. */
  hasAnimations: boolean;
  model: ModelServer;
  sandbox: Sandbox;
  /** The app, not yet launched, for a test that prepares the machine first. */
  recto: App;
  /** The app, launched. */
  app: App;
  /** A browser behind a proxy, not yet paired with the app. */
  phone: Phone;
  /** Starts the test's host, which has a home of its own and the same model. */
  startHost(options?: HostOptions): Promise<SshHost>;
}

export const test = base.extend<Fixtures, { display: string | undefined }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const display = await startDisplay();
      await use(display?.name);
      display?.stop();
    },
    { scope: 'worker' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await ModelServer.start();
    await use(model);
    model.stop();
  },
  hasAnimations: [false, { option: true }],
  sandbox: async ({ model, display, hasAnimations }, use) => {
    const sandbox = new Sandbox(model.url, display);
    if (!hasAnimations) turnOffAnimations(sandbox.home);
    await use(sandbox);
    await sandbox.dispose();
  },
  recto: async ({ sandbox }, use, info) => {
    const app = new App(sandbox);
    await use(app);
    if (info.status !== info.expectedStatus) await describeFailure(app, info.outputPath('window.png'));
    const logs = sandbox.logs();
    // First: a live app would restart the host and resume its tabs while the sandbox is being removed.
    await app.crash();
    expect(logs, 'nothing failed behind the scenes').toBe('');
  },
  app: async ({ recto }, use) => {
    await recto.launch();
    await use(recto);
  },
  phone: async ({ app }, use, info) => {
    info.skip(!canHavePhone, NEEDS_PHONE);
    const phone = await Phone.start(app);
    await use(phone);
    if (info.status !== info.expectedStatus)
      await phone.page.screenshot({ path: info.outputPath('phone.png'), timeout: 5000 }).catch(() => {});
    await phone.close();
    expect(phone.faults, 'nothing failed on the phone').toEqual([]);
  },
  startHost: async ({ model, recto }, use, info) => {
    const far = new Sandbox(model.url, undefined);
    let host: SshHost | undefined;
    await use(async (options) => {
      info.skip(!canHaveHost, NEEDS_HOST);
      far.installAgents();
      turnOffAnimations(far.home);
      host = await SshHost.start(far, options);
      return host;
    });
    const logs = far.logs();
    if (info.status !== info.expectedStatus) await describeFailure(recto, info.outputPath('with-host.png'));
    // First: the app would start the host's core again.
    host?.relay.close();
    await far.dispose();
    expect(logs, 'nothing failed on the host').toBe('');
  },
});

async function describeFailure(app: App, screenshot: string): Promise<void> {
  console.log(app.sandbox.logs());
  try {
    for (const session of await app.sessions()) {
      const screen = await app.screen(session.id).catch(String);
      console.log(`${JSON.stringify(session)}\n${screen.replace(/\n+/g, '\n')}`);
    }
    await app.window.screenshot({ path: screenshot, timeout: 5000 });
  } catch {
    // The app is not running.
  }
}

export { expect };
