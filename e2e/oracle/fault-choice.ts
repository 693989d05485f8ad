// Picks what goes wrong during one act of a sequence, and at which of its steps.
import { appendFileSync, existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import type { Repository } from '../support/repository';
import type { Fault } from './faults';
import { type Dice, filesIn } from './generator';
import { gitIn } from './plain-git';

/** About how many steps each act has, so that a fault falls on any of them. With a submodule it has up to three times as many. */
const STEPS = {
  revert: 22,
  commit: 40,
  merge: 50,
  squash: 66,
  rebase: 85,
  update: 85,
  removal: 40,
  undo: 44,
  redo: 44,
};
export type ActName = keyof typeof STEPS;

/** Gives a fault, and what an agent will have written by way of it. */
export function faultFor(
  { home, dice, main, task }: { home: string; dice: Dice; main: Repository; task: Repository },
  name: ActName,
  isInMain: boolean,
): { fault?: Fault; kind: string; written?: { path: string; text: string } } {
  const at = 1 + dice.below(STEPS[name] * (dice.chance(0.1) ? 3 : 1));
  const hasHooks = ['commit', 'merge', 'squash', 'rebase', 'update'].includes(name);
  const kind = dice.pick([
    'none',
    'none',
    'kill',
    'kill',
    'full',
    'write',
    'commit',
    ...(hasHooks ? ['hook', 'hook'] : []),
  ]);
  const where = isInMain || !existsSync(task.dir) ? main : task;
  if (kind === 'kill' || kind === 'full') return { kind, fault: { kind, at } };
  if (kind === 'commit') {
    const act = (): void =>
      void gitIn(task, 'commit', '--quiet', '--no-verify', '--all', '--allow-empty', '-m', 'Theirs');
    return { kind, fault: { kind: 'agent', at, act } };
  }
  if (kind === 'hook') {
    const body = dice.pick(['exit 1', 'kill $PPID; exit 1']);
    writeFile(join(home, 'in-hook'), body);
    return { kind };
  }
  if (kind === 'none') return { kind };
  const names = filesIn(where).filter((file) => !/wide|\.rc|flagged|\.env|\.log|build/.test(file));
  const written = { path: where.path(dice.pick([...names, 'agent.txt'])), text: `${dice.word()}\n` };
  const act = (): void => {
    const stats =
      existsSync(dirname(written.path)) &&
      statSync(dirname(written.path)).isDirectory() &&
      lstatSync(written.path, { throwIfNoEntry: false });
    const isThere = stats ? stats.isFile() : stats === undefined && written.path.endsWith('agent.txt');
    if (isThere) appendFileSync(written.path, written.text);
    else written.text = '';
  };
  return { kind, written, fault: { kind: 'agent', at, act } };
}
