// Stands between the writer and the machine. Each call that changes a file or starts the user's git is one step, and
// at a chosen step the process dies, the disk fills up, or an agent gets in between.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const NEEDS_ROOM = ['mkdir', 'writeFile', 'appendFile', 'copyFile', 'symlink', 'cp'];
const NEEDS_NO_ROOM = ['rename', 'link', 'rm', 'rmdir', 'unlink', 'chmod', 'utimes'];
/** Git can then make a file, but put nothing in it. */
const ON_FULL_DISK = 'trap "" XFSZ; ulimit -f 0; exec "$@"';

export type Fault = { at: number } & ({ kind: 'kill' | 'full' } | { kind: 'agent'; act(): void });

type Call = (...args: unknown[]) => unknown;

let watch: { fault?: Fault; steps: number; state: 'well' | 'kill' | 'full' } | undefined;

function step({ needsRoom = false, counts = true, mayInterleave = true }): void {
  const current = watch;
  if (!current) return;
  if (counts) current.steps++;
  const { fault } = current;
  if (fault && counts && current.steps >= fault.at && (fault.kind !== 'agent' || mayInterleave)) {
    current.fault = undefined;
    if (fault.kind !== 'agent') current.state = fault.kind;
    else {
      watch = undefined;
      fault.act();
      watch = current;
    }
  }
  if (current.state === 'kill') throw new Error('killed');
  if (current.state === 'full' && needsRoom) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
}

function wrap(owner: object, name: string, around: (call: Call, args: unknown[]) => unknown): void {
  const calls = owner as Record<string, Call>;
  const call = calls[name] as Call;
  calls[name] = function (this: unknown, ...args: unknown[]) {
    return around(call.bind(this), args);
  };
}

export function installFaults(): void {
  for (const name of [...NEEDS_ROOM, ...NEEDS_NO_ROOM]) {
    const needsRoom = (path: unknown): boolean =>
      NEEDS_ROOM.includes(name) && !(name === 'mkdir' && fs.existsSync(path as string));
    // The snapshot store is a cache, and its steps would outnumber the writer's.
    const counts = (args: unknown[]): boolean => !args.slice(0, 2).some((path) => `${path}`.includes('/snapshots/'));
    wrap(fs.promises, name, async (call, args) => {
      step({ needsRoom: needsRoom(args[0]), counts: counts(args) });
      return call(...args);
    });
    // The writer makes these in runs of a few microseconds, which is the one gap that it cannot close.
    wrap(fs, `${name}Sync`, (call, args) => {
      step({ needsRoom: needsRoom(args[0]), mayInterleave: false });
      return call(...args);
    });
  }
  wrap(fs.promises, 'open', async (call, args) => {
    if (args[1] === 'r') return call(...args);
    step({ needsRoom: true });
    const file = (await call(...args)) as object;
    wrap(file, 'appendFile', async (append, given) => {
      step({ needsRoom: true });
      return append(...given);
    });
    return file;
  });
  wrap(childProcess, 'spawn', (call, [program, args, options]) => {
    step({ counts: !(options as { env: Record<string, string> }).env.GIT_NO_LAZY_FETCH });
    if (watch?.state !== 'full') return call(program, args, options);
    return call('/bin/sh', ['-c', ON_FULL_DISK, 'sh', program, ...(args as string[])], options);
  });
  syncBuiltinESMExports();
}

/** Runs `work` with a fault lying in wait. Gives its result or its failure, and whether the fault was reached. */
export async function withFault<T>(
  fault: Fault | undefined,
  work: () => Promise<T>,
): Promise<{ value?: T; error?: Error; hasStruck: boolean }> {
  const own = { fault, steps: 0, state: 'well' as const };
  watch = own;
  const outcome = await work().then(
    (value) => ({ value }),
    (error: Error) => ({ error }),
  );
  watch = undefined;
  return { ...outcome, hasStruck: fault !== undefined && !own.fault };
}
