import { setTimeout as delay } from 'node:timers/promises';
import { processTreeOf } from '../core/sessions/session-record';
import { readSessionRecords } from '../core/sessions/sessions-file';
import { connectToPtyHost, stopPtyHost } from '../pty-host/host-client';
import { Home } from '../system/home/home';
import { listProcesses } from '../system/processes/process-list';
import { endProcessTree } from '../system/processes/process-tree';
import { callApp, isAppRunning } from './app-client';

const EXIT_WAIT_MS = 15_000;
const CHECK_MS = 25;

async function isRunning(pid: number): Promise<boolean> {
  return process.platform === 'win32' ? isAppRunning() : (await listProcesses()).some((entry) => entry.pid === pid);
}

/** With the app closed, the PTY host is still holding its agents. */
async function stopAgentsWithoutApp(): Promise<void> {
  const home = new Home();
  const ptyHost = await connectToPtyHost(home);
  if (!ptyHost) return;
  const sessions = await readSessionRecords(home);
  await stopPtyHost(ptyHost);
  await Promise.all(sessions.map((record) => endProcessTree(processTreeOf(record))));
}

/** Returns once the app has gone, so that it can be started again at once. */
export async function quit({ stopAgents = false }: { stopAgents?: boolean }): Promise<void> {
  if (!(await isAppRunning())) return stopAgents ? stopAgentsWithoutApp() : undefined;
  const { pid } = await callApp('app.quit', { stopAgents });
  const deadline = performance.now() + EXIT_WAIT_MS;
  while (performance.now() < deadline && (await isRunning(pid))) await delay(CHECK_MS);
}
