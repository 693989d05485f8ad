import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { withTasks } from './task-rig';

const FILE_CLOCK_MS = 20;

/** Notes each run outside the checkout, and then does what the checkout's `check.sh` says. */
export const COMMAND = 'echo "$PWD" >> ~/runs; sh ./check.sh';

/** A core and a repository whose check is `script`. Unless `choices` is null, the user has agreed to it. */
export async function withChecks(script: string, choices: object | null = {}, options = {}) {
  const tasks = await withTasks({ ...options, files: { 'check.sh': script, ...options.files } });
  const { rig, main } = tasks;
  const agree = (more = {}) =>
    rig.call('checks.agree', { dir: main.dir, command: COMMAND, when: 'turn', sendsFailures: false, ...more });
  if (choices) await agree(choices);
  const checkIn = async (dir: string) => {
    const { tasks: open, tabs } = await rig.state();
    return (open.find((task) => task.dir === dir) ?? tabs.find(({ checkout }) => checkout === dir))?.check;
  };
  return {
    ...tasks,
    agree,
    /** A file's time is coarser than the clock's, so an edit at a turn's very start would pass for an earlier one. */
    turn: (tab, work: () => unknown) => tasks.turn(tab, () => delay(FILE_CLOCK_MS).then(work)),
    checkIn,
    runs: () => rig.sandbox.read(join(rig.sandbox.home, 'runs')).split('\n').filter(Boolean),
    inbox: async (kind = 'check') => (await rig.state()).inbox.filter((item) => item.kind === kind),
    async becomes(dir: string, expected: object) {
      await expect.poll(() => checkIn(dir)).toMatchObject(expected);
      return checkIn(dir);
    },
    /** As the agent gets them. */
    async answersOf(id: string) {
      const { answers, confirm } = await (await rig.client(id)).fetchAnswers({});
      await confirm();
      return answers;
    },
  };
}
