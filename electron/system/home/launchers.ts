import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { quoteWord } from '@shared/quote';
import { writeAtomically, writeIfChanged } from '../files/atomic-file';
import { isInside, readOrEmpty } from '../files/files';
import { type Environment, pathEntries } from '../processes/environment';
import { CARRIED_VARIABLES } from '../processes/node-mode';
import { batchCall, batchPath } from './batch-file';
import type { Home } from './home';
import { RELAY } from './relay';
import { entryScript, lastingRuntime } from './runtime';

const SHIM_MARK = 'Written by Recto.';

/** A path inside the data folder is given from the launcher's own folder, so that it holds when that folder is moved. */
function fromBin(home: Home, path: string): string | undefined {
  return isInside(home.root, path) ? relative(home.path('bin'), path) : undefined;
}

export function shLauncherText(home: Home, command: string[], platform: NodeJS.Platform = process.platform): string {
  const words = command.map((path) => {
    // Git Bash's $0 is like /c/Users, and it does not always turn that back into a path that our executable can open.
    if (platform === 'win32') return quoteWord(path.replaceAll('\\', '/'));
    const inside = fromBin(home, path);
    return inside ? `"\${0%/*}"/${quoteWord(inside)}` : quoteWord(path);
  });
  const carry = CARRIED_VARIABLES.map(
    ({ name, carrier }) => `[ -z "$${name}" ] || export ${carrier}="$${name}"; unset ${name}`,
  );
  return ['#!/bin/sh', ...carry, `ELECTRON_RUN_AS_NODE=1 exec ${words.join(' ')} "$@"`, ''].join('\n');
}

export function batchLauncherText(home: Home, command: string[], env: NodeJS.ProcessEnv = process.env): string {
  const paths = command.map((path) => {
    const inside = fromBin(home, path);
    return inside ? `%~dp0${batchPath(inside, {})}` : batchPath(path, env);
  });
  const carry = CARRIED_VARIABLES.flatMap(({ name, carrier }) => [
    `if defined ${name} set "${carrier}=%${name}%"`,
    `set ${name}=`,
  ]);
  return ['@echo off', 'setlocal', ...carry, 'set ELECTRON_RUN_AS_NODE=1', ...batchCall(paths), ''].join('\r\n');
}

/** Points the launchers at this version of the app. Their own paths never change, so running agents follow an upgrade. */
export async function installLaunchers(home: Home, platform: NodeJS.Platform = process.platform): Promise<void> {
  const runtime = await lastingRuntime(home);
  const scripts = [
    ['recto', 'recto'],
    ['webpane', 'webpane'],
    ['recto-hook', 'hook'],
    ['recto-askpass', 'askpass'],
  ] as const;
  await Promise.all(
    scripts.map(async ([name, script]) => {
      const command = [runtime.executable, entryScript(script, runtime)];
      const text = shLauncherText(home, command, platform);
      const hasRelay = name === 'webpane' && platform === 'linux';
      await writeIfChanged(home.shLauncher(name), hasRelay ? text.replace('\n', () => `\n${RELAY}\n`) : text, 0o700);
      // ssh's prompts must never reach a batch file.
      if (platform === 'win32' && name !== 'recto-askpass')
        await writeIfChanged(home.launcher(name, platform), batchLauncherText(home, command), 0o700);
    }),
  );
}

/** In a folder of the user's own that is usually on the PATH. */
export function shimPath(): string {
  if (process.platform !== 'win32') return join(homedir(), '.local', 'bin', 'recto');
  return join(process.env.LOCALAPPDATA || homedir(), 'Microsoft', 'WindowsApps', 'recto.cmd');
}

export function shimText(
  launcher: string,
  platform: NodeJS.Platform = process.platform,
  env: NodeJS.ProcessEnv = process.env,
): string {
  if (platform === 'win32')
    return ['@echo off', `rem ${SHIM_MARK}`, 'setlocal', ...batchCall([batchPath(launcher, env)]), ''].join('\r\n');
  return `#!/bin/sh\n# ${SHIM_MARK}\nexec ${quoteWord(launcher)} "$@"\n`;
}

/** Puts `recto` where the user's own terminals find it, and never in place of another program. */
export async function installShim(home: Home): Promise<string> {
  const path = shimPath();
  const isTaken = lstatSync(path, { throwIfNoEntry: false }) && !(await readOrEmpty(path)).includes(SHIM_MARK);
  if (isTaken) throw new Error(`${path} is another program, and was left as it is.`);
  await writeAtomically(path, shimText(home.launcher('recto')), { mode: 0o755 });
  return path;
}

export async function installCommand(home: Home, env: Environment): Promise<{ path: string; isOnPath: boolean }> {
  const path = await installShim(home);
  return { path, isOnPath: pathEntries(env).includes(dirname(path)) };
}
