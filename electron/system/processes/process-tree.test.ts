import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDisplay } from '../../../e2e/support/display';
import { applicationsAmong, isMacApplication } from './applications';
import { isAlive } from './process-list';
import { endProcessTree } from './process-tree';

const hasTools = ['ss', 'tmux', 'Xvfb'].every((name) => existsSync(`/usr/bin/${name}`));

/** Connects to the display as a browser does, and starts a helper of its own. */
const BROWSER = `require('node:net').connect('/tmp/.X11-unix/X' + process.env.DISPLAY.slice(1), () =>
  require('node:fs').writeFileSync('helper', String(require('node:child_process').spawn('sleep', ['600']).pid)))`;

test.skipIf(!hasTools).each(['is running', 'has exited'])(
  'a desktop application and tmux outlive an agent that %s, and its detached server does not',
  async (state) => {
    const [cwd, id, display] = [mkdtempSync(join(tmpdir(), 'tree')), randomUUID(), await startDisplay()];
    const marker = `RECTO_SESSION=${id}`;
    onTestFinished(async () => {
      await endProcessTree({ marker, endApplications: true });
      display.stop();
      rmSync(cwd, { recursive: true });
    });
    const env = {
      PATH: '/usr/bin:/bin',
      HOME: cwd,
      DISPLAY: display.name,
      RECTO_SESSION: id,
      ELECTRON_RUN_AS_NODE: '1',
    };
    const script = `setsid "$0" -e "$1" & echo $! > browser
      setsid sleep 600 & echo $! > server
      tmux -f /dev/null -S socket new -d '(nohup sleep 600 & echo $! > job); sleep 600'
      echo $$ > agent; ${state === 'is running' ? 'wait' : ''}`;
    const agent = spawn('sh', ['-c', script, process.execPath, BROWSER], { cwd, env, detached: true, stdio: 'ignore' });
    const names = ['agent', 'server', 'browser', 'helper', 'job'];
    const pidOf = (name: string) => Number(readFileSync(join(cwd, name), 'utf8'));
    await expect.poll(() => names.every(pidOf)).toBe(true);
    await expect.poll(() => applicationsAmong([pidOf('browser')])).toHaveLength(1);

    await endProcessTree({ pid: state === 'is running' ? agent.pid : undefined, marker });
    expect(names.filter((name) => isAlive({ pid: pidOf(name) }))).toEqual(['browser', 'helper', 'job']);
    expect(execFileSync('tmux', ['-S', 'socket', 'ls'], { cwd, env }).toString()).toContain('1 windows');
  },
);

test.each([
  [['/Applications/Visual Studio Code.app/Contents/MacOS/Code', '.'], true],
  [['/Applications/Docker.app/Contents/MacOS/com.docker.backend'], true],
  [['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome', '--headless=new'], false],
  [['/Library/Frameworks/Python.framework/Resources/Python.app/Contents/MacOS/Python', '-m', 'http.server'], false],
  [['/Applications/Xcode.app/Contents/Developer/usr/bin/make'], false],
])('on macOS, %s is an application: %s', (words, is) => expect(isMacApplication(words)).toBe(is));
