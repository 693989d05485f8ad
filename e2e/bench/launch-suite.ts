import type { Sandbox } from '../support/sandbox';
import { BARE_WINDOW, type Command, Outside, RECTO } from './outside';
import { percentile, type Result } from './results';

const RUNS = 7;
const SESSIONS = 16;

/** Each is started in turn with the other. */
async function timeLaunches(outside: Outside, measure: string, keepsSessions: boolean): Promise<Result> {
  const time = async (command: Command): Promise<number> => {
    const { ms, quit } = await outside.launch(command);
    await quit(keepsSessions);
    return ms;
  };
  const [bare, ours]: [number[], number[]] = [[], []];
  for (let run = 0; run <= RUNS; run++) {
    bare.push(await time(BARE_WINDOW));
    ours.push(await time(RECTO));
  }
  const baseline = percentile(bare.slice(1), 0.5);
  return { measure, unit: 'ms', value: percentile(ours.slice(1), 0.5), baseline, target: 1.3 * baseline };
}

export async function launchSuite(sandbox: Sandbox): Promise<Result[]> {
  const outside = await Outside.start(sandbox);
  try {
    const cold = await timeLaunches(outside, 'Launch to a prompt, with nothing running', false);
    const { quit } = await outside.launch(RECTO);
    for (let count = 1; count < SESSIONS; count++) await sandbox.run('recto', ['new', '--agent', 'shell']);
    await quit(true);
    return [cold, await timeLaunches(outside, 'Launch to a prompt, with 16 sessions running', true)];
  } finally {
    outside.screen.stop();
  }
}
