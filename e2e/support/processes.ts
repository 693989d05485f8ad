import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectToPtyHost } from '../../electron/pty-host/host-client';
import { Home } from '../../electron/system/home/home';
import { listProcesses } from '../../electron/system/processes/process-list';
import type { App } from './app';
import type { Sandbox } from './sandbox';
import { expect } from './test';

export async function isRunning(pid: number | null): Promise<boolean> {
  return (await listProcesses()).some((entry) => entry.pid === pid);
}

/** Kills this sandbox's host, and with `andPrograms` its programs at the same instant. */
export async function killHost(sandbox: Sandbox, andPrograms = false): Promise<void> {
  const host = await connectToPtyHost(new Home(sandbox.data()));
  if (!host) throw new Error('No host is running.');
  const pids = [host.welcome.pid, ...(andPrograms ? host.welcome.running.map(({ pid }) => -pid) : [])];
  for (const pid of pids) process.kill(pid, 'SIGKILL');
  await host.socket.closed;
}

/** What a power cut does, once the tabs as they are now have reached the disk. */
export async function cutPower(app: App, lastChange: string): Promise<void> {
  await expect.poll(() => app.sandbox.read(app.sandbox.data('sessions.json'))).toContain(lastChange);
  await app.crash();
  await killHost(app.sandbox, true);
  releaseAgentsLocks(app.sandbox);
}

/** After a kill, OpenCode waits a minute for a lock of its own that it held then. */
export function releaseAgentsLocks({ home }: Sandbox): void {
  rmSync(join(home, '.local/state/opencode/locks'), { recursive: true, force: true });
}
