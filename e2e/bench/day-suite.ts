// A day's tasks on a real repository, through the window, the command line and a phone, at the usual size and at ten times that.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@playwright/test';
import type { SessionSummary } from '@shared/session';
import { App } from '../support/app';
import { Phone } from '../support/phone';
import type { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { OPENCODE, report } from '../support/stand-in-agent';
import {
  cloneRealRepository,
  compareScales,
  hasRealRepository,
  LONG_WAIT,
  PAUSE_MS,
  SCALES,
  Steps,
} from './real-repository';
import type { Result } from './results';
import { ask } from './timing';

const USUAL = { tasks: 2, files: 10 };

class Day extends Steps {
  private readonly tasks: SessionSummary[] = [];

  constructor(
    private readonly app: App,
    private readonly phone: Phone,
    private readonly main: Repository,
  ) {
    super();
  }

  /** Each task changes files of its own, so that all can land. */
  async work(name: string, files: string[]): Promise<void> {
    const { app, main } = this;
    await this.time('New task: its choices', () => ask(app, 'newTask.options', { dir: main.dir }));
    const id = await this.time('`recto new --worktree`', () =>
      app.recto('new', '--agent', 'opencode', '--dir', main.dir, '--worktree', name),
    );
    await app.reaches(id, 'idle');
    const task = await app.session(id);
    this.tasks.push(task);
    report(app.sandbox, task, { sessionId: `ses_${id}`, state: 'working' });
    await app.reaches(id, 'working');
    await delay(PAUSE_MS);
    for (const file of files) appendFileSync(join(task.dir, file), `// Changed by ${name}\n`);
    await this.time('A turn’s end, until its task is to review', async () => {
      report(app.sandbox, task, { sessionId: `ses_${id}`, state: 'idle', turns: 1 });
      const stage = async (): Promise<string | undefined> =>
        (await ask(app, 'app.state', undefined)).tasks.find(({ dir }) => dir === task.dir)?.stage;
      await expect.poll(stage, LONG_WAIT).toBe('to-review');
    });
  }

  async read(): Promise<void> {
    const { app, phone } = this;
    const { id, dir } = this.tasks.at(-1);
    await app.window.locator(`[data-session="${id}"]`).click();
    await this.time('Changes, on screen', async () => {
      await app.button('Changes').click();
      await app.changes.locator('[data-line]').first().waitFor();
    });
    await this.time('Files, on screen', async () => {
      await app.button('Files').click();
      await app.window.getByRole('treeitem').first().waitFor();
    });
    await app.button('Terminal').click();
    const search = { text: 'changed by', matchesCase: false, isWholeWord: false, isRegex: false };
    await this.time('A search of the files', () => ask(app, 'browsing.search', { id, search, among: 'tracked' }));
    const [{ path }] = (await ask(app, 'review.read', { id, ignoresWhitespace: false })).diff.files;
    const line = this.main.in(dir).read(path).split('\n').length - 1;
    await this.time('Why a line was written', () => ask(app, 'origins.ofLine', { id, path, line }));
    await this.time('Two tasks compared', () => ask(app, 'attempts.compare', { dir, other: this.tasks[0].dir }));
    await this.time('The list of worktrees', () => ask(app, 'worktrees.list', { dir }));
    for (const words of [['tasks'], ['conflicts'], ['changes', id], ['why', `${join(dir, path)}:${line}`]])
      await this.time(`\`recto ${words[0]}\``, () => app.recto(...words));
    await this.time('On a phone: the tasks, on screen', async () => {
      await phone.button('Tasks').tap();
      await phone.page.getByRole('region', { name: 'To review' }).waitFor();
    });
    await this.time('On a phone: the changes, read', () =>
      phone.page.evaluate((input) => window.recto.request('review.read', input), { id, ignoresWhitespace: false }),
    );
    await phone.button(/^Inbox/).tap();
  }

  async checkAndLand(): Promise<void> {
    const { app, main } = this;
    const { dir } = main;
    const [first] = this.tasks;
    await ask(app, 'checks.agree', { dir, command: 'true', when: 'asked', sendsFailures: false });
    await this.time('`recto check`', () => app.recto('check', first.id));
    await this.time('`recto check --together`, the first time', () => app.recto('check', '--together', '--dir', dir));
    for (const task of this.tasks) {
      const inTask = { dir: task.dir };
      const shown = await this.time('Land: what it shows', () => ask(app, 'landing.read', inTask));
      await this.time('Commit', () => ask(app, 'landing.commit', { ...inTask, ...shown, message: 'Work' }));
      const { branch, commit, base, baseCommit } = await ask(app, 'landing.read', inTask);
      await this.time('Merge', () => ask(app, 'landing.merge', { ...inTask, branch, commit, base, baseCommit }));
      await this.time('Archive', () => ask(app, 'tasks.archive', inTask));
    }
  }
}

export async function daySuite(sandbox: Sandbox): Promise<Result[]> {
  if (!hasRealRepository()) return [];
  sandbox.script('opencode', OPENCODE);
  const app = new App(sandbox);
  await app.launch();
  const phone = await Phone.start(app);
  await phone.pair();
  const days: Day[] = [];
  for (const times of SCALES) {
    const { main, files } = cloneRealRepository(sandbox, `times-${times}`);
    const [tasks, each] = [USUAL.tasks * times, USUAL.files * times];
    const day = new Day(app, phone, main);
    for (let task = 0; task < tasks; task++)
      await day.work(`task-${task}`, files.filter((_, at) => at % tasks === task).slice(0, each));
    await day.read();
    await day.checkAndLand();
    days.push(day);
  }
  await phone.close();
  await app.quit('--stop-agents');
  return compareScales(days);
}
