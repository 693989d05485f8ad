import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { App } from '../support/app';
import { electronFlags, electronPath, repository, type Sandbox } from '../support/sandbox';
import { installProbes } from './probes';
import { rootPidsOf } from './usage';

/** Something with terminals in a window: Recto, or the baseline. It starts with one shell. */
export interface Subject {
  window: Page;
  /** Opens a terminal in front. */
  open(command?: string[]): Promise<void>;
  /** Script that brings a terminal to the front. */
  showScript(index: number): string;
  /** The processes whose Electron descendants are all that it runs. */
  rootPids(): Promise<number[]>;
  quit(): Promise<void>;
}

export async function promptShown(window: Page): Promise<void> {
  await window.evaluate(installProbes);
  await window.evaluate('probes.prompt()');
}

async function launchElectron(sandbox: Sandbox, folder: string, env = {}): Promise<[ElectronApplication, Page]> {
  const args = [...electronFlags, folder];
  const electron = await _electron.launch({
    executablePath: electronPath,
    args,
    env: { ...sandbox.env, ...env },
    cwd: sandbox.project,
  });
  const window = await electron.firstWindow();
  await window.waitForLoadState('domcontentloaded');
  await promptShown(window);
  return [electron, window];
}

/** Leaves a data folder with one shell tab and nothing running, and gives the terminal's size as COLSxROWS. */
export async function prepareRecto(sandbox: Sandbox): Promise<string> {
  const app = new App(sandbox);
  await app.launch();
  await app.open('shell');
  await promptShown(app.window);
  const size = await app.window.evaluate<string>('probes.size()');
  await app.quit('--stop-agents');
  return size;
}

export async function launchRecto(sandbox: Sandbox): Promise<Subject> {
  const [electron, window] = await launchElectron(sandbox, repository);
  let tabs = 1;
  return {
    window,
    async open(command) {
      const request = JSON.stringify({ dir: sandbox.project, agent: command ? 'command' : 'shell', args: command });
      await window.evaluate(`recto.request('sessions.create', ${request})`);
      await window.locator(`[role=tab][aria-selected=true]:nth-child(${++tabs})`).waitFor();
    },
    showScript: (index) => `document.querySelectorAll('[role=tab]')[${index}].click()`,
    rootPids: () => rootPidsOf(electron, sandbox),
    quit: async () => void (await sandbox.run('recto', ['quit', '--stop-agents'])),
  };
}

export async function launchBaseline(sandbox: Sandbox, size: string): Promise<Subject> {
  const [electron, window] = await launchElectron(sandbox, join(__dirname, 'main.js'), { BASELINE_SIZE: size });
  return {
    window,
    open: (command = ['bash']) => window.evaluate(`openTerminal(${JSON.stringify(command)})`),
    showScript: (index) => `showTerminal(${index})`,
    rootPids: async () => [await electron.evaluate(() => process.pid)],
    quit: () => electron.close(),
  };
}
