import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { codeOf } from '@shared/errors';
import { runSystemTool } from './programs';

/** About a millisecond's worth. Reading them on other threads would cost far more processor time. */
const READS_AT_A_TIME = 50;
const KERNEL_THREAD_FLAG = 0x200000;

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** The pid that leads its terminal session, where the system says. */
  session?: number;
  /** The process group in the foreground of its terminal. */
  foreground: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  ignoresHangup: boolean;
}

/** Every live process, without zombies and the kernel's threads. Not for Windows. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform !== 'linux') {
    const columns = 'pid=,ppid=,pgid=,tpgid=,state=,lstart=';
    return parsePs(await runSystemTool('/bin/ps', ['-axo', columns]));
  }
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const entries: ProcessEntry[] = [];
  for (let at = 0; at < pids.length; at += READS_AT_A_TIME) {
    entries.push(...pids.slice(at, at + READS_AT_A_TIME).flatMap((pid) => readProcStat(Number(pid)) ?? []));
    await letOthersRun();
  }
  return entries;
}

function readProcStat(pid: number): ProcessEntry | undefined {
  try {
    return parseProcStat(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return undefined;
  }
}

function parseProcStat(line: string): ProcessEntry | undefined {
  // The name, in brackets, may hold spaces and brackets of its own.
  const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
  if (!line || fields[0] === 'Z' || Number(fields[6]) & KERNEL_THREAD_FLAG) return undefined;
  return {
    pid: Number.parseInt(line, 10),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foreground: Number(fields[5]),
    started: fields[19] ?? '',
    ignoresHangup: Number(fields[30]) % 2 === 1,
  };
}

export function parsePs(output: string): ProcessEntry[] {
  return output.split('\n').flatMap((line) => {
    const [pid, parent, group, foreground, state, ...started] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), foreground: Number(foreground) };
    return { ...ids, started: started.join(' '), ignoresHangup: false };
  });
}

/** When a process started, which tells it from a later one with its pid. Known on Linux only. */
export function startTimeOf(pid: number): string | undefined {
  return readProcStat(pid)?.started;
}

export function isAlive({ pid, started }: { pid: number; started?: string }): boolean {
  if (process.platform === 'linux') {
    const actual = startTimeOf(pid);
    return actual !== undefined && actual === (started ?? actual);
  }
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
