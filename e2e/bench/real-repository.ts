// What the suites share that time each step of some work on a real repository, at the usual size and at ten times that.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { percentile, type Result } from './results';
import { timed } from './timing';

/** How many times the usual size each pass is. */
export const SCALES = [1, 10];
export const LONG_WAIT = { timeout: 300_000, intervals: [20] };
/** Between two steps, so that one is not timed along with what Recto does after the last. */
export const PAUSE_MS = 1000;

export class Steps {
  readonly times = new Map<string, number[]>();

  async time<T>(step: string, task: () => Promise<T>): Promise<T> {
    await delay(PAUSE_MS);
    let result: T;
    const ms = await timed(async () => {
      result = await task();
    });
    this.times.set(step, [...(this.times.get(step) ?? []), ms]);
    return result;
  }
}

export function hasRealRepository(): boolean {
  const isNamed = Boolean(process.env.RECTO_BENCH_REPOSITORY);
  if (!isNamed) console.error('Left out: name a git repository in RECTO_BENCH_REPOSITORY. It is only cloned.');
  return isNamed;
}

/** Gives a new clone, and the names of its text files. */
export function cloneRealRepository(sandbox: Sandbox, name: string): { main: Repository; files: string[] } {
  const home = Repository.at(sandbox.project, sandbox.env);
  const main = home.in(join(sandbox.home, name));
  home.git('clone', '--quiet', process.env.RECTO_BENCH_REPOSITORY ?? '', main.dir);
  return { main, files: main.git('grep', '-I', '-l', '.').split('\n') };
}

export function compareScales([usual, large]: Steps[]): Result[] {
  return [...large.times].map(([measure, all]) => {
    const baseline = percentile(usual.times.get(measure), 0.5);
    return { measure, unit: 'ms', value: percentile(all, 0.5), baseline, target: 10 * baseline };
  });
}
