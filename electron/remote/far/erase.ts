import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Core } from '../../core/core';
import { connectToPtyHost, stopPtyHost } from '../../pty-host/host-client';
import type { Home } from '../../system/home/home';
import { keepTrying } from '../../system/link/reconnect';
import { CREATED_MARK } from './builds';

const RUNS_STOP_MS = 30_000;

/** Stops every session and run, and deletes what was put here. A data folder that is also the host's own stays. */
export async function eraseHost(home: Home, { requests }: Core): Promise<void> {
  const liveRuns = async (): Promise<{ id: string }[]> =>
    (await requests['runs.list']()).filter(({ result }) => !result);
  for (const { id } of await liveRuns()) await requests['runs.stop']({ id });
  await keepTrying(async () => (await liveRuns()).length === 0 || undefined, AbortSignal.timeout(RUNS_STOP_MS));
  await requests['app.prepareToQuit']({ stopAgents: true });
  const ptyHost = await connectToPtyHost(home);
  if (ptyHost) await stopPtyHost(ptyHost);

  // The app writes window.json, and has then been opened on this folder too.
  const isOurs = existsSync(home.path('remote', CREATED_MARK)) && !existsSync(home.path('window.json'));
  const folders = isOurs ? [home.root, join(tmpdir(), home.tag), dirname(home.socket('link'))] : [home.path('remote')];
  const erase = (): void => {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  erase();
  // A part of the core may write once more before the end.
  process.once('exit', erase);
}
