import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  _electron,
  chromium,
  type ElectronApplication,
  expect,
  type FrameLocator,
  type Locator,
  type Page,
} from '@playwright/test';
import type { Answer } from '@shared/page';
import { splitPlace } from '@shared/places';
import type { SessionState, SessionSummary } from '@shared/session';
import { FOR_THE_WINDOW } from '@shared/viewers';
import { type Control, connectToCore } from '../../electron/core/control-socket';
import { Home } from '../../electron/system/home/home';
import { processDetails } from '../../electron/system/processes/process-details';
import { listProcesses } from '../../electron/system/processes/process-list';
import {
  type AgentId,
  ALL_AGENTS,
  type CommandResult,
  electronFlags,
  electronPath,
  repository,
  type Sandbox,
} from './sandbox';

/** Claude Code starts in a mode that never asks. */
const ASKING: Record<string, string[]> = { claude: ['--permission-mode', 'manual'] };

/** From outside: the inspector can lose the reply to a question that is put while the main process is still starting. */
async function programUnder(shell: number): Promise<number> {
  const [file = ''] = await processDetails.commandLineOf(shell);
  const child = (await listProcesses()).find(({ parent }) => parent === shell);
  // Some shells become the program that they run.
  return file.endsWith('/sh') && child ? child.pid : shell;
}

/** The real app, driven as a user drives it. */
export class App {
  electron!: ElectronApplication;
  window!: Page;
  /** The copy of the app to launch. */
  folder = repository;
  /** Whether an agent is put on the PATH when its first tab is opened. */
  installsAgents = true;
  executable = electronPath;
  /** Playwright's child is a shell around the main process. */
  private main: { child: ChildProcess; pid: number } | undefined;
  /** The control socket, which `recto` speaks: polling through the command would cost a process each time. */
  private control!: Control;

  constructor(readonly sandbox: Sandbox) {}

  async launch(...args: string[]): Promise<void> {
    this.electron = await _electron.launch({
      executablePath: this.executable,
      args: [...this.words, ...args],
      env: this.sandbox.env,
      colorScheme: null,
    });
    this.window = await this.electron.firstWindow();
    const child = this.electron.process();
    this.main = { child, pid: await programUnder(child.pid as number) };
    await Promise.all([this.connectControl(), this.isDrawn()]);
  }

  /** Starts a second copy, as a launcher's icon does, and waits until that has handed over. */
  async startAgain(): Promise<void> {
    await once(spawn(this.executable, this.words, { env: this.sandbox.env, stdio: 'ignore' }), 'exit');
  }

  private get words(): string[] {
    return [...electronFlags, this.folder];
  }

  /** Drives an app that was started some other way, with `--remote-debugging-port=0`. */
  async attach(): Promise<void> {
    await this.connectControl();
    const [port] = this.sandbox.read(this.sandbox.data('electron', 'DevToolsActivePort')).split('\n');
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
    this.window = context?.pages()[0] as Page;
    await this.isDrawn();
  }

  /** The core is ready before the window is, and a user would wait to see it. */
  private async isDrawn(): Promise<void> {
    this.window.setDefaultTimeout(Number(process.env.RECTO_TEST_WAIT_MS ?? 45_000));
    await this.window.locator('main').waitFor();
  }

  private async connectControl(): Promise<void> {
    await expect(async () => {
      const control = await connectToCore(new Home(this.sandbox.data()));
      if (!control) throw new Error('The app is not listening.');
      this.control = control;
    }).toPass({ intervals: [30], timeout: 45_000 });
  }

  async quit(...flags: string[]): Promise<void> {
    await this.recto('quit', ...flags);
  }

  /** Kills the main process, if it is running. */
  async crash(): Promise<void> {
    const { main } = this;
    if (!main || !(await listProcesses()).some(({ pid }) => pid === main.pid)) return;
    const { child } = main;
    const exited = child.exitCode === null && child.signalCode === null ? once(child, 'exit') : undefined;
    try {
      process.kill(main.pid, 'SIGKILL');
    } catch {
      // It was already quitting.
    }
    await exited;
  }

  /** Runs `recto`, which must succeed, and gives its output. */
  async recto(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.sandbox.run('recto', args);
    expect(code, `recto ${args.join(' ')}: ${stderr}`).toBe(0);
    return stdout.trimEnd();
  }

  /** Runs `webpane` with a session's variables. */
  webpane(id: string, args: string[], input?: string | Uint8Array): Promise<CommandResult> {
    const env = { RECTO_SESSION: id, RECTO_DROP: this.sandbox.dropFolder(id) };
    return this.sandbox.run('webpane', args, { env, input });
  }

  /** Publishes a file from a session, and gives the page's name. */
  async publish(id: string, file: string, content: string | Uint8Array, ...flags: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.webpane(id, [this.sandbox.write(file, content), ...flags]);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  }

  /** Asks the core for a tab, and waits for neither the window nor the program. */
  async requestTab(agent: string, args: string[] = [], dir: string = this.sandbox.project): Promise<string> {
    const isNeededHere = this.installsAgents && !splitPlace(dir).host && ALL_AGENTS.includes(agent as AgentId);
    if (isNeededHere) this.sandbox.installAgents([agent as AgentId]);
    return (await this.control.call('sessions.create', { agent, dir, args, viewer: FOR_THE_WINDOW })).id;
  }

  /** Opens a tab and waits until the window shows it, but not for its program. */
  async create(agent: string, args?: string[], dir?: string): Promise<string> {
    // A tab that a command opens stays behind while the keyboard is in a half-typed line.
    await this.window.evaluate(() => (document.activeElement as HTMLElement | null)?.blur());
    const id = await this.requestTab(agent, args, dir);
    await this.isInFront(id);
    return id;
  }

  /** The window hears of a change after the core has made it. Until then, keys and clicks go to the tab before. */
  async isInFront(id: string): Promise<void> {
    await this.window.locator(`[data-session="${id}"][aria-selected="true"]`).waitFor({ state: 'attached' });
  }

  /** Opens a tab and waits until it is ready. */
  open(agent: string, ...args: string[]): Promise<string> {
    return this.openIn(this.sandbox.project, agent, ...args);
  }

  /** The folder may be a host's, as `mill:/path`. */
  async openIn(dir: string, agent: string, ...args: string[]): Promise<string> {
    const id = await this.create(agent, [...(ASKING[agent] ?? []), ...args], dir);
    await this.reaches(id, 'idle');
    return id;
  }

  sessions(): Promise<SessionSummary[]> {
    return this.control.call('sessions.list', undefined);
  }

  async session(id: string): Promise<SessionSummary> {
    const session = (await this.sessions()).find((each) => each.id === id);
    if (!session) throw new Error(`No session ${id}`);
    return session;
  }

  /** Waits for the session to be in a conversation other than these, and gives it. */
  async conversationOtherThan(id: string, ...known: (string | null)[]): Promise<string> {
    await expect
      .poll(async () => ![null, ...known].includes((await this.session(id)).conversationId), 'a new conversation')
      .toBe(true);
    return (await this.session(id)).conversationId ?? '';
  }

  async isIn(id: string, conversationId: string | null): Promise<void> {
    await expect.poll(async () => (await this.session(id)).conversationId).toBe(conversationId);
  }

  async reaches(id: string, state: SessionState): Promise<void> {
    // Not by the list, which looks for ports each time. Again and again, since a wait ends at an exit or a cut link.
    await expect(() => this.control.call('sessions.wait', { id, states: [state], timeoutMs: 5000 })).toPass({
      intervals: [50, 100],
      timeout: 90_000,
    });
  }

  /** What the host holds. */
  async screen(id: string, scrollback = false): Promise<string> {
    return (await this.control.call('sessions.screen', { id, scrollback })).join('\n').trimEnd();
  }

  async shows(id: string, text: string | RegExp): Promise<void> {
    await expect.poll(() => this.screen(id).catch(String), { intervals: [50, 100, 100, 250] }).toMatch(text);
  }

  send(id: string, text: string): Promise<void> {
    return this.control.call('sessions.send', { id, text });
  }

  /** Sends a message and waits for the turn to end. */
  async ask(id: string, text: string): Promise<void> {
    await this.send(id, text);
    await this.reaches(id, 'idle');
  }

  async pageNames(id: string): Promise<string[]> {
    return (await this.control.call('sessions.pages', { id })).map(({ name }) => name);
  }

  /** The answers on disk for a session's conversation, as its agent gets them: without their keys. */
  async savedAnswers(id: string): Promise<Answer[]> {
    const { agent, conversationId } = await this.session(id);
    const folder = this.sandbox.data('pages', agent, conversationId ?? `pending-${id}`, 'feedback');
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
    return names.sort().map((name) => {
      const { key: _key, ...answer } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
      return answer;
    });
  }

  /** What is stored of the only checkout. */
  savedCheckout() {
    const [folder = ''] = readdirSync(this.sandbox.data('checkouts'));
    return JSON.parse(this.sandbox.read(this.sandbox.data('checkouts', folder, 'checkout.json')));
  }

  get tabs(): Locator {
    return this.window.getByRole('tablist', { name: 'Sessions' }).getByRole('tab');
  }

  get terminal(): Locator {
    return this.window.getByRole('region', { name: 'Terminal' });
  }

  get pane(): Locator {
    return this.window.getByRole('region', { name: 'Pages', exact: true });
  }

  get page(): FrameLocator {
    return this.pane.frameLocator('iframe.sandbox');
  }

  get changes(): Locator {
    return this.window.getByRole('region', { name: 'Changes', exact: true });
  }

  get composer(): Locator {
    return this.window.getByRole('textbox', { name: 'Message', exact: true });
  }

  /** A shell or a command has no message box until this key is pressed. */
  async callUpComposer(): Promise<void> {
    await this.press('Control+Shift+L');
    await expect(this.composer).toBeFocused();
  }

  get tasks(): Locator {
    return this.window.getByRole('region', { name: 'Tasks', exact: true });
  }

  get heading(): Locator {
    return this.window.locator('[data-is-front="true"] > .session-heading');
  }

  get strip(): Locator {
    return this.window.getByRole('group', { name: 'Session status' });
  }

  button(name: string | RegExp): Locator {
    return this.window.getByRole('button', { name, exact: true });
  }

  /** Runs a command from the palette, by keyboard. */
  async command(title: string): Promise<void> {
    await this.window.keyboard.press('Control+Shift+P');
    await this.window.getByRole('combobox', { name: 'Go to' }).fill(title);
    await this.window.keyboard.press('Enter');
    await expect(this.window.getByRole('dialog', { name: 'Go to', exact: true })).toBeHidden();
  }

  /** Presses keys in the terminal. */
  async press(...keys: string[]): Promise<void> {
    await this.terminal.locator('textarea').focus();
    for (const key of keys) await this.window.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    await this.press();
    await this.window.keyboard.type(text);
  }
}
