import { basename } from 'node:path';
import { readOrEmpty } from '../files/files';
import { listProcesses, type ProcessEntry } from './process-list';
import { runSystemTool } from './programs';

export interface ProcessUse extends Pick<ProcessEntry, 'pid' | 'started'> {
  name: string;
  bytes: number;
}

type Size = Pick<ProcessUse, 'name' | 'bytes'>;

export function parseSizes(psOutput: string): Map<number, Size> {
  const rows = psOutput.matchAll(/^\s*(\d+)\s+(\d+)\s+(.+)$/gm);
  return new Map(
    [...rows].map(([, pid, kib, path = '']) => [Number(pid), { name: basename(path), bytes: Number(kib) * 1024 }]),
  );
}

async function sizeOf(pid: number): Promise<Size> {
  const status = await readOrEmpty(`/proc/${pid}/status`);
  // A runaway that has been swapped out is no smaller for it.
  const kib = [...status.matchAll(/^Vm(?:RSS|Swap):\s+(\d+)/gm)].reduce((sum, [, each]) => sum + Number(each), 0);
  return { name: /^Name:\s+(.*)/.exec(status)?.[1] ?? '', bytes: kib * 1024 };
}

async function sizesOf(pids: number[]): Promise<Map<number, Size>> {
  if (process.platform === 'linux')
    return new Map(await Promise.all(pids.map(async (pid) => [pid, await sizeOf(pid)] as const)));
  return parseSizes(await runSystemTool('/bin/ps', ['-axo', 'pid=,rss=,comm=']));
}

/** Measures several families of processes in one pass. Not for Windows. */
export class MemoryMeter {
  /** For each process, the family that its environment names. That never changes, so it is read once. */
  private named = new Map<string, string | undefined>();

  /** `variable` has a family's name in all that it started, which finds those whose parent has gone. Linux only. */
  constructor(private readonly variable: string) {}

  /** `leaders` has the family of each one's first process. In the result, a parent comes before its children. */
  async measure(leaders: Map<number, string>): Promise<Map<string, ProcessUse[]>> {
    const all = (await listProcesses()).filter(({ pid }) => pid !== process.pid);
    const keyOf = ({ pid, started }: ProcessEntry): string => `${pid} ${started}`;
    const names = all.map(async (entry) => {
      const key = keyOf(entry);
      return [key, this.named.has(key) ? this.named.get(key) : await this.nameIn(entry.pid)] as const;
    });
    this.named = new Map(await Promise.all(names));
    const byPid = new Map(all.map((each) => [each.pid, each]));
    const ancestryOf = (entry: ProcessEntry): { family?: string; depth: number } => {
      const parent = entry.parent !== entry.pid && !leaders.has(entry.pid) && byPid.get(entry.parent);
      const above = parent ? ancestryOf(parent) : { depth: 0 };
      const family =
        leaders.get(entry.pid) ?? above.family ?? leaders.get(entry.session ?? 0) ?? this.named.get(keyOf(entry));
      return { family, depth: above.depth + 1 };
    };
    const families = new Set<string | undefined>(leaders.values());
    const members = all
      .map((entry) => ({ ...entry, ...ancestryOf(entry) }))
      .filter(({ family }) => families.has(family))
      .sort((a, b) => a.depth - b.depth);
    const sizes = await sizesOf(members.map(({ pid }) => pid));
    const uses = members.map(({ pid, started, family = '' }) => ({
      pid,
      started,
      family,
      name: '',
      bytes: 0,
      ...sizes.get(pid),
    }));
    return Map.groupBy(uses, ({ family }) => family);
  }

  private async nameIn(pid: number): Promise<string | undefined> {
    const variables = process.platform === 'linux' ? await readOrEmpty(`/proc/${pid}/environ`, 'latin1') : '';
    return variables
      .split('\0')
      .find((each) => each.startsWith(`${this.variable}=`))
      ?.slice(this.variable.length + 1);
  }
}
