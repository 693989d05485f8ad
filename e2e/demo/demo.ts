// npm run demo: the real app and agents in a throw-away home, with a scripted model.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { FOR_THE_WINDOW } from '@shared/viewers';
import { connectToCore } from '../../electron/core/control-socket';
import { Home } from '../../electron/system/home/home';
import { keepTrying } from '../../electron/system/link/reconnect';
import { ModelServer } from '../model/server';
import setUp from '../support/global-setup';
import { electronFlags, electronPath, repository, Sandbox } from '../support/sandbox';
import { FIRST_TASK, setStage } from './stage';

const START_MS = 60_000;

/** Of the user's variables, only those that a window needs to reach the desktop. */
function desktopVariables(): NodeJS.ProcessEnv {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY = join(homedir(), '.Xauthority') } = process.env;
  return { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY };
}

async function play(sandbox: Sandbox): Promise<void> {
  const app = spawn(electronPath, [...electronFlags, repository], {
    cwd: sandbox.project,
    env: { ...desktopVariables(), ...sandbox.env },
    stdio: 'ignore',
  });
  const exit = once(app, 'exit');
  const home = new Home(sandbox.data());
  const control = await keepTrying(() => connectToCore(home).catch(() => undefined), AbortSignal.timeout(START_MS));
  if (!control) throw new Error(`The app did not start. ${sandbox.logs()}`);
  await control
    .call('sessions.create', { ...FIRST_TASK, dir: sandbox.project, viewer: FOR_THE_WINDOW })
    .finally(() => control.close());
  console.log(`The agents are real, but the model is scripted: no account is used, and it plays one short story.
The walk through it is docs/first-task.md.
All of it lives in ${sandbox.root}, and is deleted when you quit Recto or press Ctrl-C here.`);
  await exit;
}

async function main(): Promise<void> {
  const removeRoot = setUp();
  const model = await ModelServer.start();
  const sandbox = new Sandbox(model.url, undefined);
  // The listeners stay, so that a second Ctrl-C does not cut the clearing up short.
  const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  try {
    setStage(sandbox, model);
    await Promise.race([play(sandbox), interrupted]);
  } finally {
    await sandbox.dispose();
    model.stop();
    removeRoot();
  }
}

main().then(
  () => process.exit(),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
