// The writer beside plain git, and what rehearsing merges costs as tasks grow in number.
import { setTimeout as delay } from 'node:timers/promises';
import { writeFile } from '../support/agent-homes';
import { App } from '../support/app';
import { lines, Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { percentile, type Result } from './results';
import { ask, timed } from './timing';
import { cpuOf } from './usage';

const FILES = 2000;
const RUNS = 5;
const LOOKS = 30;

function pathOf(file: number): string {
  return `src/part-${file % 40}/file-${file}.ts`;
}

function filesOf(count: number, word: string): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => [pathOf(file), lines(40, { 1: `${file} ${word}` })]),
  );
}

async function timeWrites(app: App, main: Repository, count: number): Promise<Result[]> {
  const times = new Map<string, { ours: number[]; git: number[] }>();
  const time = async (name: string, side: 'ours' | 'git', work: () => unknown): Promise<void> => {
    const both = times.get(name) ?? { ours: [], git: [] };
    // A file that has only just been written is left alone for a moment.
    await delay(300);
    both[side].push(await timed(work));
    times.set(name, both);
  };
  for (let run = 0; run < RUNS; run++) {
    const plain = main.worktree(`plain-${count}-${run}`);
    plain.write(filesOf(count, 'reverted'));
    await time('Revert', 'git', () => plain.git('restore', '.'));
    plain.write(filesOf(count, `plain ${run}`));
    await time('Commit', 'git', () => plain.commit());
    await time('Merge', 'git', () => main.git('merge', `plain-${count}-${run}`));
    main.git('worktree', 'remove', plain.dir);

    const id = await app.recto('new', '--agent', 'shell', '--worktree', `task-${count}-${run}`);
    const { dir } = await app.session(id);
    const task = main.in(dir);
    task.write(filesOf(count, `task ${run}`));
    await delay(3000);
    const { from = '', to = '' } = (await ask(app, 'review.read', { id, ignoresWhitespace: false })).diff ?? {};
    await time('Revert', 'ours', () => ask(app, 'review.revert', { id, from, to, label: 'all' }));
    const [{ id: writeId = '' } = {}] = await ask(app, 'writes.list', {});
    await time('Undo a revert', 'ours', () => ask(app, 'writes.undo', { dir, writeId }));
    const shown = await ask(app, 'landing.read', { dir });
    await time('Commit', 'ours', () => ask(app, 'landing.commit', { dir, ...shown, message: 'Work' }));
    const { branch = '', commit = '', base = '', baseCommit = '' } = await ask(app, 'landing.read', { dir });
    await time('Merge', 'ours', () => ask(app, 'landing.merge', { dir, branch, commit, base, baseCommit }));
    await app.recto('close', id);
  }
  return [...times].map(([name, { ours, git }]) => ({
    measure: `${name}, ${count} ${count === 1 ? 'file' : 'files'}`,
    unit: 'ms',
    value: percentile(ours, 0.5),
    baseline: git.length > 0 ? percentile(git, 0.5) : undefined,
  }));
}

async function timeRehearsals(app: App, main: Repository): Promise<Result[]> {
  const pid = await app.electron.evaluate(() => process.pid);
  const tasks: Repository[] = [];
  const cpuWith = async (count: number): Promise<{ edited: number; idle: number }> => {
    while (tasks.length < count) {
      const task = main.worktree(`rehearsed-${tasks.length}`);
      task.write({ [pathOf(tasks.push(task))]: 'its own\n' });
      await app.requestTab('shell', [], task.dir);
    }
    await ask(app, 'tasks.conflicts', undefined);
    // Until each new tab's lines have been counted.
    for (let last = -100; cpuOf(pid) - last > 30; await delay(3000)) last = cpuOf(pid);
    const perLook = async (change: (look: number) => void): Promise<number> => {
      const before = cpuOf(pid);
      for (let look = 0; look < LOOKS; look++) {
        change(look);
        await ask(app, 'tasks.conflicts', undefined);
      }
      return (cpuOf(pid) - before) / LOOKS;
    };
    const edited = await perLook((look) => tasks[0]?.write({ [pathOf(1)]: `edit ${count} ${look}\n` }));
    return { edited, idle: await perLook(() => {}) };
  };
  const [few, many] = [await cpuWith(10), await cpuWith(100)];
  return [
    {
      measure: 'CPU of a look for conflicts: 100 tasks, one edited, beside 10',
      unit: 'ms',
      value: many.edited,
      baseline: few.edited,
      target: 2 * few.edited,
    },
    { measure: 'The same with none edited', unit: 'ms', value: many.idle, baseline: few.idle },
  ];
}

export async function writesSuite(sandbox: Sandbox): Promise<Result[]> {
  const main = Repository.at(sandbox.project, sandbox.env, filesOf(FILES, 'first'));
  writeFile(sandbox.data('settings.json'), { liveSessions: 128 });
  const app = new App(sandbox);
  await app.launch();
  const results = [
    ...(await timeWrites(app, main, 1)),
    ...(await timeWrites(app, main, 500)),
    ...(await timeRehearsals(app, main)),
  ];
  await app.quit('--stop-agents');
  return results;
}
