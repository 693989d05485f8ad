import { readdir, readlink, realpath } from 'node:fs/promises';
import { listProcesses } from './process-list';
import { runSystemTool } from './programs';

/** What each of a process's descriptors names. Known on Linux only. */
export async function descriptorsOf(pid: number): Promise<string[]> {
  const numbers = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return Promise.all(numbers.map((number) => readlink(`/proc/${pid}/fd/${number}`).catch(() => '')));
}

/** The other processes that have this file open; undefined where the system will not say. */
export async function holdersOf(path: string): Promise<number[] | undefined> {
  const file = await realpath(path).catch(() => undefined);
  if (!file) return [];
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') {
    // lsof exits 1 when it finds none.
    const output = await runSystemTool('/usr/sbin/lsof', ['-t', file]).catch(() => '');
    return (output.match(/\d+/g) ?? []).map(Number).filter((pid) => pid !== process.pid);
  }
  const holders: number[] = [];
  for (const { pid } of await listProcesses()) {
    if (pid !== process.pid && (await descriptorsOf(pid)).includes(file)) holders.push(pid);
  }
  return holders;
}
