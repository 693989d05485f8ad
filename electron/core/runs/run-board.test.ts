import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunOptions } from '@shared/run';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Home } from '../../system/home/home';
import { startTimeOf } from '../../system/processes/process-list';
import { RunBoard } from './run-board';
import { RunFiles } from './run-files';

test.each(['after', 'during'])('a board that is closed %s loading leaves no watcher or timer', async (when) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const home = new Home(mkdtempSync(join(tmpdir(), 'runs-')));
  await new RunFiles(home, 'live').write({
    id: 'live',
    title: 'Bake',
    options: RunOptions.parse({ agent: 'claude', dir: home.root }),
    startedAt: new Date().toISOString(),
    phase: 'running',
    runner: { pid: process.pid, started: startTimeOf(process.pid) },
    homeVariables: {},
  });
  const watchers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;

  const board = new RunBoard(home, expect.unreachable);
  const loading = board.load();
  if (when === 'after') {
    await loading;
    expect([board.liveCount, watchers()]).toEqual([1, 2]);
  }
  board.close();
  await loading;
  expect(vi.getTimerCount()).toBe(0);
  await expect.poll(watchers).toBe(0);
});
