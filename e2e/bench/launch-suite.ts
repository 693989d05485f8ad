import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../support/sandbox';
import { percentile, type Result } from './results';
import { launchBaseline, launchRecto, prepareRecto, type Subject } from './subjects';

const RUNS = 7;

async function time(launch: () => Promise<Subject>): Promise<number> {
  await delay(500);
  const start = performance.now();
  const subject = await launch();
  const ms = performance.now() - start;
  await subject.quit();
  return ms;
}

/** The cold case: no host is running, and the one shell tab must be started again. */
export async function launchSuite(sandbox: Sandbox): Promise<Result[]> {
  const size = await prepareRecto(sandbox);
  const [bare, ours]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    bare.push(await time(() => launchBaseline(sandbox, size)));
    ours.push(await time(() => launchRecto(sandbox)));
  }
  const baseline = percentile(bare, 0.5);
  return [
    { measure: 'Launch to a prompt', unit: 'ms', value: percentile(ours, 0.5), baseline, target: 1.5 * baseline },
  ];
}
