// Starting and updating a task beside plain git, and what a hundred open tasks cost.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { lines, Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { medianOf, percentile, type Result } from './results';
import { ask, timed } from './timing';
import { cpuPercent, rootPidsOf } from './usage';

const RUNS = 5;
const REPOSITORIES = 5;
const TASKS_EACH = 20;
const IDLE_SECONDS = 130;

/** A clone of a remote on this disk, and a second clone from which that remote is moved on. */
function cloneWith(sandbox: Sandbox, name: string, files: number): { main: Repository; push(): void } {
  const content = Array.from({ length: files }, (_, at) => [
    `src/part-${at % 40}/file-${at}.ts`,
    lines(40, { 1: `${at}` }),
  ]);
  const theirs = Repository.at(join(sandbox.home, `${name}-theirs`), sandbox.env, Object.fromEntries(content));
  const [origin, dir] = [join(sandbox.home, `${name}.git`), join(sandbox.home, name)];
  theirs.git('clone', '--quiet', '--bare', '.', origin);
  theirs.git('clone', '--quiet', origin, dir);
  let pushes = 0;
  const push = (): void => {
    theirs.commit({ 'news.md': `${++pushes}\n` });
    theirs.git('push', '--quiet', origin, 'main');
  };
  return { main: theirs.in(dir), push };
}

async function timeOneTask(app: App, sandbox: Sandbox, files: number): Promise<Result[]> {
  const { main, push } = cloneWith(sandbox, `of-${files}`, files);
  const times: Record<'start' | 'add' | 'update' | 'merge' | 'archive', number[]> = {
    start: [],
    add: [],
    update: [],
    merge: [],
    archive: [],
  };
  for (let run = 0; run < RUNS; run++) {
    const plain = main.in(join(sandbox.home, `plain-${files}-${run}`));
    push();
    times.add.push(
      await timed(() => [
        main.git('fetch'),
        main.git('worktree', 'add', '-b', `plain-${run}`, plain.dir, 'origin/main'),
      ]),
    );
    push();
    // Until Recto's own looks have ended.
    await delay(4000);
    const worktree = `task-${run}`;
    times.start.push(await timed(() => ask(app, 'sessions.create', { agent: 'shell', dir: main.dir, worktree })));
    push();
    main.git('fetch');
    const find = async (): Promise<{ dir: string; latest?: { commit: string } } | undefined> =>
      (await ask(app, 'tasks.list', { withArchived: false })).find(({ branch }) => branch === worktree);
    const { dir = '' } = (await find()) ?? {};
    for (const each of [plain, main.in(dir)]) each.commit({ 'own.ts': 'own\n' });
    const commit = (await find())?.latest?.commit ?? '';
    times.merge.push(await timed(() => plain.git('merge', '--no-edit', 'origin/main')));
    times.update.push(await timed(() => ask(app, 'tasks.update', { dir, commit })));
    times.archive.push(await timed(() => ask(app, 'tasks.archive', { dir })));
  }
  const [start, add, update, merge, archive] = Object.values(times).map((all) => percentile(all, 0.5));
  const row = (measure: string, value = 0): Result => ({ measure: `${measure}, ${files} files`, unit: 'ms', value });
  return [
    { ...row('A task is ready', start), baseline: add, target: (add ?? 0) + 300 },
    { ...row('Update', update), baseline: merge },
    row('Archive', archive),
  ];
}

/** From the click until the frame after all the rows are there. */
function timeOpening(): Promise<number> {
  const start = performance.now();
  [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Tasks')?.click();
  return new Promise((resolve) => {
    const look = (): unknown =>
      document.querySelector('.task-list')
        ? setTimeout(() => resolve(performance.now() - start))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

async function timeManyTasks(app: App, sandbox: Sandbox): Promise<Result[]> {
  for (let at = 0; at < REPOSITORIES; at++) {
    const { main } = cloneWith(sandbox, `shop-${at}`, 500);
    for (let task = 0; task < TASKS_EACH; task++) {
      const { id } = await ask(app, 'sessions.create', { agent: 'shell', dir: main.dir, worktree: `task-${task}` });
      main.in((await app.session(id)).dir).write({ [`src/part-${task}/file-${task}.ts`]: 'its own\n' });
      await ask(app, 'sessions.close', { id });
    }
    await ask(app, 'tasks.keepFetching', { dir: main.dir, isWanted: true });
  }
  await app.recto('tasks');
  const listing = await medianOf(RUNS, () => timed(() => app.recto('tasks')));
  const opening = await medianOf(RUNS, async () => {
    await delay(500);
    const time = await app.window.evaluate(timeOpening);
    await app.window.keyboard.press('Escape');
    return time;
  });
  await app.button('Tasks').click();
  await delay(5000);
  const roots = await rootPidsOf(app.electron, sandbox);
  const idle = await cpuPercent(roots, IDLE_SECONDS, { withChildren: true });
  const many = `${REPOSITORIES * TASKS_EACH} tasks in ${REPOSITORIES} repositories`;
  return [
    { measure: `The Tasks view opens, ${many}`, unit: 'ms', value: opening, target: 100 },
    { measure: `\`recto tasks\`, ${many}`, unit: 'ms', value: listing },
    { measure: 'CPU with those idle and on show, their fetches included', unit: '%', value: idle, target: 1 },
  ];
}

export async function tasksSuite(sandbox: Sandbox): Promise<Result[]> {
  const app = new App(sandbox);
  await app.launch();
  const results = [
    ...(await timeOneTask(app, sandbox, 200)),
    ...(await timeOneTask(app, sandbox, 5000)),
    ...(await timeManyTasks(app, sandbox)),
  ];
  await app.quit('--stop-agents');
  return results;
}
