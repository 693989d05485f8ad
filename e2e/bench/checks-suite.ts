// What Recto adds to a check, and what checks do to typing.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { lines, Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { medianOf, percentile, type Result } from './results';
import { promptShown } from './subjects';
import { ask, timed } from './timing';

const RUNS = 9;
/** For the look that follows a check. */
const REST_MS = 1000;
const KEYS = 400;
const QUICK = 'sleep 0.2';
/** Takes every core, and prints all the while. */
const HEAVY = `for core in $(seq ${availableParallelism()}); do sh -c 'while :; do :; done' & done; while :; do seq 200; sleep 0.01; done`;

async function taskIn(app: App, sandbox: Sandbox, files: number): Promise<{ id: string; dir: string }> {
  const content = Array.from({ length: files }, (_, at) => [
    `src/part-${at % 40}/file-${at}.ts`,
    lines(40, { 1: `${at}` }),
  ]);
  const main = Repository.at(join(sandbox.home, `checked-${files}`), sandbox.env, Object.fromEntries(content));
  const { id } = await ask(app, 'sessions.create', { agent: 'shell', dir: main.dir, worktree: 'job' });
  const { dir } = await app.session(id);
  main.in(dir).write({ 'own.ts': 'own\n' });
  // Until Recto's own looks have ended.
  await delay(4000);
  return { id, dir };
}

export async function checksSuite(sandbox: Sandbox): Promise<Result[]> {
  const app = new App(sandbox);
  await app.launch();
  const agree = (dir: string, command: string): Promise<void> =>
    ask(app, 'checks.agree', { dir, command, when: 'asked', sendsFailures: false });
  const results: Result[] = [];
  const dirs: string[] = [];
  for (const files of [200, 5000]) {
    const { id, dir } = await taskIn(app, sandbox, files);
    dirs.push(dir);
    await agree(dir, QUICK);
    const bare = await medianOf(RUNS, () => timed(() => spawnSync('sh', ['-c', QUICK])));
    const value = await medianOf(RUNS, () => delay(REST_MS).then(() => timed(() => ask(app, 'checks.run', { id }))));
    results.push({
      measure: `A check of 0.2 s, ${files} files`,
      unit: 'ms',
      value,
      baseline: bare,
      target: bare + 200,
    });
  }
  await app.open('shell');
  await promptShown(app.window);
  const echo = async (): Promise<number> =>
    percentile(await app.window.evaluate<number[]>(`probes.echoes(${KEYS})`), 0.99);
  const idle = await echo();
  for (const dir of dirs) await agree(dir, HEAVY).then(() => ask(app, 'checks.start', { dir }));
  await delay(2000);
  results.push({
    measure: 'Key to echo, p99, checking and idle',
    unit: 'ms',
    value: await echo(),
    baseline: idle,
    target: 10,
  });
  await app.quit('--stop-agents');
  return results;
}
