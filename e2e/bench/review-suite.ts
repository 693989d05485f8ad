import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Snapshots } from '../../electron/git/snapshots';
import { App } from '../support/app';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { OPENCODE, report } from '../support/stand-in-agent';
import { medianOf, percentile, type Result } from './results';
import { ask, timed } from './timing';
import { memoryMiB, rootPidsOf } from './usage';

const FILES = 50_000;
const CHANGED = 500;
const RUNS = 5;
const SCROLLED_FRAMES = 600;
const VISITED_TASKS = 20;

function pathOf(file: number): string {
  return `src/part-${Math.floor(file / 1000)}/group-${Math.floor(file / 25)}/file-${file}.ts`;
}

/** An edited one has 20 of its lines replaced, in four places. */
function sourceOf(file: number, isEdited = false): string {
  const line = (at: number): string => {
    const rate = isEdited && at % 20 < 5 ? `Math.round(rates.get('loaf-${at}'))` : `rates.get('bun-${at}')`;
    return `export const price${file}x${at} = (count: number): number => count * ${rate};\n`;
  };
  return Array.from({ length: file % (FILES / CHANGED) === 0 ? 80 : 4 }, (_, at) => line(at)).join('');
}

function medianTime(work: () => unknown): Promise<number> {
  return medianOf(RUNS, () => timed(work));
}

/** Runs in the window. From the click to the end of the frame that has a line of code. */
async function timeToFirstDiff(button: HTMLElement): Promise<number> {
  const start = performance.now();
  button.click();
  while (!document.querySelector('.changes diffs-container')?.shadowRoot?.querySelector('[data-line]'))
    await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** Runs in the window. Gives the time from each frame to the next. */
async function scrollThrough(list: HTMLElement, frames: number): Promise<number[]> {
  const times: number[] = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < frames; ) {
    list.dispatchEvent(new WheelEvent('wheel'));
    list.scrollTop += 60;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

async function takeTurn(app: App, id: string, work: () => void): Promise<void> {
  const [session, sessionId] = [await app.session(id), `ses_${id}`];
  report(app.sandbox, session, { sessionId, state: 'working' });
  await delay(1000);
  work();
  report(app.sandbox, session, { sessionId, state: 'idle', turns: 1 });
}

/** The app's memory once the changes of half of the tasks have been on show, and of all. */
async function memoryOverVisits(app: App, roots: number[]): Promise<number[]> {
  const main = Repository.at(join(app.sandbox.home, 'visited'), app.sandbox.env, { 'a.ts': 'a\n' });
  const ids: string[] = [];
  for (let task = 0; task < VISITED_TASKS; task++) {
    const { id } = await ask(app, 'sessions.create', { agent: 'shell', dir: main.dir, worktree: `task-${task}` });
    const files = Array.from({ length: CHANGED }, (_, at) => [pathOf(at * 100), sourceOf(at * 100, true)]);
    main.in((await app.session(id)).dir).write(Object.fromEntries(files));
    ids.push(id);
  }
  const figures: number[] = [];
  for (const half of [ids.slice(0, VISITED_TASKS / 2), ids.slice(VISITED_TASKS / 2)]) {
    for (const id of half) {
      await app.window.locator(`[data-session="${id}"]`).click();
      await app.button('Changes').evaluate(timeToFirstDiff);
      await delay(1500);
    }
    await delay(5000);
    figures.push(await memoryMiB(roots));
  }
  return figures;
}

export async function reviewSuite(sandbox: Sandbox): Promise<Result[]> {
  const repository = Repository.at(sandbox.project, sandbox.env);
  for (let file = 0; file < FILES; file++) repository.write({ [pathOf(file)]: sourceOf(file) });
  // Git reads each file that is no older than its index.
  await delay(1100);
  repository.commit();
  repository.git('gc', '--quiet');
  for (let file = 0; file < FILES; file += FILES / CHANGED) repository.write({ [pathOf(file)]: sourceOf(file, true) });
  repository.write({ 'video.bin': '' });
  truncateSync(repository.path('video.bin'), 600 * 2 ** 20);
  await delay(2100);
  const [status, diff] = [
    await medianTime(() => repository.git('status')),
    await medianTime(() => repository.git('diff')),
  ];

  const folder = join(sandbox.root, 'snapshots');
  let stores = 0;
  const newStore = (): Snapshots => new Snapshots(`${folder}-${++stores}`, async () => sandbox.env);
  const take = async (snapshots: Snapshots): Promise<unknown> => snapshots.take(await snapshots.open(repository.dir));
  const first = await medianTime(() => take(newStore()));
  const store = newStore();
  await take(store);
  const next = await medianTime(() => {
    for (let file = 0; file < 10; file++)
      repository.write({ [pathOf(file * 100)]: `${sourceOf(file * 100, true)}// ${performance.now()}\n` });
    return take(store);
  });

  sandbox.script('opencode', OPENCODE);
  const app = new App(sandbox);
  app.installsAgents = false;
  await app.launch();
  await takeTurn(app, await app.open('opencode'), () =>
    repository.write({ [pathOf(0)]: `${sourceOf(0, true)}// last\n` }),
  );
  await delay(5000);
  const roots = await rootPidsOf(app.electron, sandbox);
  const before = await memoryMiB(roots);
  const cold = await app.button('Changes').evaluate(timeToFirstDiff);
  await delay(2000);
  const opened = (await memoryMiB(roots)) - before;
  const frames = await app.changes.locator('.diff-list').evaluate(scrollThrough, SCROLLED_FRAMES);
  const memory = (await memoryMiB(roots)) - before;
  const again = await medianOf(RUNS, async () => {
    await app.button('Terminal').click();
    await delay(1500);
    return app.button('Changes').evaluate(timeToFirstDiff);
  });
  const [halfVisited = 0, allVisited = 0] = await memoryOverVisits(app, roots);
  await app.quit('--stop-agents');

  const [ofSnapshot, ofDiff] = [
    { unit: 'ms', baseline: status, target: 2 * status },
    { unit: 'ms', baseline: diff, target: 3 * diff },
  ];
  return [
    { measure: 'A snapshot, all 500 files new to it', value: first, ...ofSnapshot },
    { measure: 'A snapshot, 10 of them edited since the last', value: next, ...ofSnapshot },
    { measure: 'First diff on screen after a turn, first time since launch', value: cold, ...ofDiff },
    { measure: 'Back to a review that was left, at its line', value: again, ...ofDiff, target: 50 },
    { measure: 'Frame while scrolling, p50', unit: 'ms', value: percentile(frames, 0.5) },
    { measure: 'Frame while scrolling, the longest', unit: 'ms', value: percentile(frames, 1), target: 50 },
    { measure: 'More memory with Changes open', unit: 'MiB', value: opened, target: 120 },
    { measure: 'The same after scrolling for ten seconds', unit: 'MiB', value: memory, target: 120 },
    {
      measure: 'Memory after visiting 20 tasks, and 10',
      unit: 'MiB',
      value: allVisited,
      baseline: halfVisited,
      target: 1.05 * halfVisited,
    },
  ];
}
