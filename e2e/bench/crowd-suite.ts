import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../support/sandbox';
import { medianOf, percentile, type Result } from './results';
import { launchBaseline, launchRecto, prepareRecto, promptShown, type Subject } from './subjects';
import { cpuPercent, memoryMiB } from './usage';

const SESSIONS = 32;
const PRINTING = 8;
const KEYS = 400;
/** V8 compacts each process's heap once, some 35 s after it starts. */
const SETTLE_MS = 45_000;
/** Long enough to hold one of the slow looks at memory. */
const IDLE_SECONDS = 120;
/** Twenty coloured lines a second, once the file "go" is there. It starts no process for a line. */
const PRINTER = String.raw`$| = 1; sleep 1 until -e "go";
  for ($n = 0; ; $n++) { print "\e[32mINFO\e[0m step $n of the build took \e[1m12 ms\e[0m\n"; select undef, undef, undef, 0.05 }`;

async function measure(sandbox: Sandbox, subject: Subject, measuresIdle: boolean) {
  const { window } = subject;
  const show = async (index: number): Promise<number> => {
    const ms = await window.evaluate<number>(`probes.switchTab(() => ${subject.showScript(index)})`);
    await delay(300);
    return ms;
  };
  for (let count = 1; count < SESSIONS - PRINTING; count++) await subject.open().then(() => promptShown(window));
  for (let count = 0; count < PRINTING; count++) await subject.open(['perl', '-e', PRINTER]);
  await show(0);
  const roots = await subject.rootPids();
  await delay(SETTLE_MS);
  const idleCpu = measuresIdle ? await cpuPercent(roots, IDLE_SECONDS) : undefined;

  const go = sandbox.write('go', '');
  await delay(5000);
  const echoes = await window.evaluate<number[]>(`probes.echoes(${KEYS})`);
  let turn = 0;
  const tabSwitch = await medianOf(9, () => show(++turn % 2 ? SESSIONS - 1 - (turn % PRINTING) : turn));
  const memory = await memoryMiB(roots);
  await subject.quit();
  rmSync(go);
  return { idleCpu, echo: percentile(echoes, 0.99), tabSwitch, memory };
}

export async function crowdSuite(sandbox: Sandbox): Promise<Result[]> {
  const size = await prepareRecto(sandbox);
  const bare = await measure(sandbox, await launchBaseline(sandbox, size), false);
  const ours = await measure(sandbox, await launchRecto(sandbox), true);
  return [
    {
      measure: '32 sessions, 8 printing: key to echo, p99',
      unit: 'ms',
      value: ours.echo,
      baseline: bare.echo,
      target: 16,
    },
    {
      measure: '32 sessions, 8 printing: a switch',
      unit: 'ms',
      value: ours.tabSwitch,
      baseline: bare.tabSwitch,
      target: 50,
    },
    {
      measure: '32 sessions, 8 printing: memory',
      unit: 'MiB',
      value: ours.memory,
      baseline: bare.memory,
      target: 1.5 * bare.memory,
    },
    { measure: '32 silent sessions: CPU', unit: '%', value: ours.idleCpu ?? Number.NaN, target: 1 },
  ];
}
