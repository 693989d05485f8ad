import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { _electron, type ElectronApplication, type FrameLocator, type Locator, type Page } from '@playwright/test';
import { electronFlags, electronPath, type Sandbox } from './sandbox';

/**
 * The released version, which `npm test` builds. It is driven only through its own window and its own `recto`,
 * because `App` follows today's code.
 */
export class ReleasedApp {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly folder: string,
    private readonly electron: ElectronApplication,
    readonly window: Page,
  ) {}

  static async launch(sandbox: Sandbox): Promise<ReleasedApp> {
    const built = process.env.RECTO_TEST_RELEASE;
    if (!built) throw new Error('The released version has not been built. Use "npm test".');
    const folder = join(sandbox.root, 'released');
    cpSync(built, folder, { recursive: true });
    const electron = await _electron.launch({
      executablePath: electronPath,
      args: [...electronFlags, folder],
      env: sandbox.env,
    });
    const window = await electron.firstWindow();
    window.setDefaultTimeout(45_000);
    // Before the app listens, `recto new` would start a second one.
    await window.getByRole('button', { name: 'Open folder…' }).waitFor();
    return new ReleasedApp(sandbox, folder, electron, window);
  }

  async recto(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(electronPath, [join(this.folder, 'out/main/recto.js'), ...args], {
      cwd: this.sandbox.project,
      env: { ...this.sandbox.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    return stdout.trimEnd();
  }

  /** Opens a tab and waits until it is ready. */
  async open(agent: string, ...args: string[]): Promise<string> {
    const id = await this.recto('new', '--agent', agent, '--', ...args);
    await this.recto('wait', id, '--state', 'idle', '--timeout', '90');
    return id;
  }

  get pane(): Locator {
    return this.window.getByRole('region', { name: 'Pages', exact: true });
  }

  get page(): FrameLocator {
    return this.pane.frameLocator('iframe');
  }

  /** Quits and deletes its files, as an upgrade does. Its PTY host and sessions run on. */
  async uninstall(): Promise<void> {
    await Promise.all([once(this.electron.process(), 'exit'), this.recto('quit')]);
    rmSync(this.folder, { recursive: true });
  }
}
