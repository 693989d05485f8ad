import { readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { ElectronApplication } from '@playwright/test';
import { connectToPtyHost } from '../../electron/pty-host/host-client';
import { Home } from '../../electron/system/home/home';
import { listProcesses } from '../../electron/system/processes/process-list';
import { electronPath, type Sandbox } from '../support/sandbox';

function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

/** Main and the host. */
export async function rootPidsOf(electron: ElectronApplication, sandbox: Sandbox): Promise<number[]> {
  const host = await connectToPtyHost(new Home(sandbox.data()));
  host?.socket.close();
  return [await electron.evaluate(() => process.pid), ...(host ? [host.welcome.pid] : [])];
}

interface Running {
  pid: number;
  line: string;
  isElectron: boolean;
}

/** These processes, and all that descend from them. */
export async function processesUnder(roots: number[]): Promise<Running[]> {
  const all = await listProcesses();
  const tree = new Set(roots);
  for (const pid of tree) for (const entry of all) if (entry.parent === pid) tree.add(entry.pid);
  return [...tree].map((pid) => ({
    pid,
    line: unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))
      .replaceAll('\0', ' ')
      .trim(),
    isElectron: unlessGone(() => readlinkSync(`/proc/${pid}/exe`)) === electronPath,
  }));
}

/** The app's own processes under these: not the shells, which are the same for both. */
async function ownProcesses(roots: number[]): Promise<number[]> {
  return (await processesUnder(roots)).flatMap(({ pid, isElectron }) => (isElectron ? pid : []));
}

export function sizeMiB(processes: Pick<Running, 'pid'>[]): number {
  const sizes = processes.map(
    ({ pid }) => /^Pss:\s+(\d+)/m.exec(unlessGone(() => readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8')))?.[1] ?? 0,
  );
  return sizes.reduce((sum, kib) => sum + Number(kib), 0) / 1024;
}

export async function memoryMiB(roots: number[]): Promise<number> {
  return sizeMiB((await processesUnder(roots)).filter(({ isElectron }) => isElectron));
}

/** The most that the app's process which runs this script has had in memory. */
export async function peakKiBOf(script: string, mainPid: number): Promise<number> {
  const read = (pid: number, name: string): string => unlessGone(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
  const pid = (await ownProcesses([mainPid])).find((each) => read(each, 'cmdline').includes(script));
  return Number(/^VmHWM:\s+(\d+)/m.exec(read(pid ?? 0, 'status'))?.[1]);
}

/** As a percentage of one core. With `withChildren`, the programs that the app ran meanwhile count too. */
export async function cpuPercent(roots: number[], seconds: number, { withChildren = false } = {}): Promise<number> {
  const pids = await ownProcesses(roots);
  // User and system time, in hundredths of a second.
  const ticks = (): number =>
    pids
      .flatMap(
        (pid) =>
          readFileSync(`/proc/${pid}/stat`, 'utf8')
            .split(') ')[1]
            ?.split(' ')
            .slice(11, withChildren ? 15 : 13) ?? [],
      )
      .reduce((sum, each) => sum + Number(each), 0);
  const before = ticks();
  await delay(seconds * 1000);
  return (ticks() - before) / seconds;
}

/** Of a process and of the children that it has waited for, in milliseconds. */
export function cpuOf(pid: number, { onlyChildren = false } = {}): number {
  const ticks =
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]
      ?.split(' ')
      .slice(onlyChildren ? 13 : 11, 15) ?? [];
  return ticks.reduce((sum, each) => sum + Number(each) * 10, 0);
}
