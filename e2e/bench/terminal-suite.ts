import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../support/sandbox';
import { colouredLog, FLOOD_LINE } from '../support/workloads';
import { medianOf, percentile, type Result } from './results';
import { launchBaseline, launchRecto, prepareRecto, promptShown, type Subject } from './subjects';
import { cpuPercent, memoryMiB } from './usage';

const KEYS = 400;
const IDLE_SECONDS = 30;
/** V8 compacts each process's heap once, some 35 s after it starts. */
const SETTLE_MS = 45_000;

async function measure(launch: () => Promise<Subject>) {
  const subject = await launch();
  const { window } = subject;
  const probe = <Value>(call: string): Promise<Value> => window.evaluate<Value>(`probes.${call}`);
  const show = async (index: number): Promise<number> => {
    const ms = await probe<number>(`switchTab(() => ${subject.showScript(index)})`);
    await delay(300);
    return ms;
  };
  for (let count = 1; count < 8; count++) await subject.open().then(() => promptShown(window));
  const roots = await subject.rootPids();
  await delay(SETTLE_MS);
  const idleCpu = await cpuPercent(roots, IDLE_SECONDS);
  const memory = await memoryMiB(roots);
  const idleEchoes = await probe<number[]>(`echoes(${KEYS})`);

  const cats: number[][] = [];
  for (let run = 0; run < 3; run++) cats.push(await probe("run('cat log')"));
  const [cat = 0, catComplete = 0] = [0, 1].map((at) =>
    percentile(
      cats.map((times) => times[at] ?? 0),
      0.5,
    ),
  );
  const memoryBefore = await memoryMiB(roots);
  await probe("run('for i in {1..10}; do cat log; done')");
  const memoryAfter = await memoryMiB(roots);
  const interrupt = await medianOf(5, () =>
    probe<number>("interrupt('cat log log log log log log')").finally(() => delay(700)),
  );

  await show(6);
  await probe("run('head -n 20000 log')");
  let front = 6;
  const tabSwitch = await medianOf(9, () => {
    front = 13 - front;
    return show(front);
  });

  for (let count = 0; count < 3; count++) await subject.open(['yes', FLOOD_LINE]);
  await show(0);
  await delay(1000);
  const floodRuns: number[] = [];
  for (let run = 0; run < 5; run++) floodRuns.push(percentile(await probe<number[]>(`echoes(${KEYS})`), 0.99));
  await subject.quit();

  const echoes = {
    echo: percentile(idleEchoes, 0.5),
    idleP99: percentile(idleEchoes, 0.99),
    floodP99: Math.max(...floodRuns),
  };
  return { ...echoes, idleCpu, memory, memoryBefore, memoryAfter, cat, catComplete, interrupt, tabSwitch };
}

export async function terminalSuite(sandbox: Sandbox): Promise<Result[]> {
  sandbox.write('log', colouredLog(20e6));
  const size = await prepareRecto(sandbox);
  const bare = await measure(() => launchBaseline(sandbox, size));
  const ours = await measure(() => launchRecto(sandbox));
  const row = (measure: string, unit: string, key: keyof typeof ours, target?: number): Result => ({
    measure,
    unit,
    value: ours[key],
    baseline: bare[key],
    target,
  });
  return [
    row('Key to echo, p50', 'ms', 'echo', bare.echo + 0.3),
    row('Key to echo, p99', 'ms', 'idleP99'),
    row('Key to echo, p99, three hidden floods, worst of five runs', 'ms', 'floodP99', 10),
    row('cat of 20 MB, last line shown', 'ms', 'cat', bare.cat),
    row('cat of 20 MB, scrollback whole', 'ms', 'catComplete'),
    row('Ctrl-C in a flood, prompt shown', 'ms', 'interrupt', 100),
    row('Tab switch to a full scrollback', 'ms', 'tabSwitch', 50),
    row('Memory, 8 shells', 'MiB', 'memory', 1.15 * bare.memory),
    row('Memory before a 200 MB flood', 'MiB', 'memoryBefore'),
    row('Memory after it (flat: within 10%)', 'MiB', 'memoryAfter', 1.1 * ours.memoryBefore),
    row('Idle CPU, 8 shells', '%', 'idleCpu', 1),
  ];
}
