import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { quoteWord } from '@shared/quote';
import { writeAtomically, writeIfChanged } from '../files/atomic-file';
import { isInside, readOrEmpty } from '../files/files';
import { type Environment, pathEntries } from '../processes/environment';
import { CARRIED_VARIABLES } from '../processes/node-mode';
import type { Home } from './home';
import { entryScript, lastingRuntime } from './runtime';

const SHIM_MARK = 'Written by Recto.';

/** A path inside the data folder is given from the launcher's own folder, so that it holds when that folder is moved. */
export function launcherText(
  home: Home,
  executable: string,
  script: string,
  platform: NodeJS.Platform = process.platform,
): string {
  const fromBin = (path: string): string | undefined =>
    isInside(home.root, path) ? relative(home.path('bin'), path) : undefined;
  const words = [executable, script].map((path) => {
    const inside = fromBin(path);
    if (platform === 'win32') return `"${inside ? '%~dp0' : ''}${(inside ?? path).replaceAll('%', '%%')}"`;
    return inside ? `"\${0%/*}"/${quoteWord(inside)}` : quoteWord(path);
  });
  const command = words.join(' ');
  if (platform !== 'win32') {
    const carry = CARRIED_VARIABLES.map(
      ({ name, carrier }) => `[ -z "$${name}" ] || export ${carrier}="$${name}"; unset ${name}`,
    );
    return ['#!/bin/sh', ...carry, `ELECTRON_RUN_AS_NODE=1 exec ${command} "$@"`, ''].join('\n');
  }
  const carry = CARRIED_VARIABLES.flatMap(({ name, carrier }) => [
    `if defined ${name} set "${carrier}=%${name}%"`,
    `set ${name}=`,
  ]);
  return ['@echo off', 'setlocal', ...carry, 'set ELECTRON_RUN_AS_NODE=1', `${command} %*`, ''].join('\r\n');
}

/** Points the launchers at this version of the app. Their own paths never change, so running agents follow an upgrade. */
export async function installLaunchers(home: Home): Promise<void> {
  const runtime = await lastingRuntime(home);
  const scripts = [
    ['recto', 'recto'],
    ['webpane', 'webpane'],
    ['recto-hook', 'hook'],
    ['recto-askpass', 'askpass'],
  ] as const;
  await Promise.all(
    scripts.map(([name, script]) =>
      writeIfChanged(home.launcher(name), launcherText(home, runtime.executable, entryScript(script, runtime)), 0o700),
    ),
  );
}

/** In a folder of the user's own that is usually on the PATH. */
export function shimPath(): string {
  if (process.platform !== 'win32') return join(homedir(), '.local', 'bin', 'recto');
  return join(process.env.LOCALAPPDATA || homedir(), 'Microsoft', 'WindowsApps', 'recto.cmd');
}

export function shimText(launcher: string, platform: NodeJS.Platform = process.platform): string {
  if (platform === 'win32') return `@rem ${SHIM_MARK}\r\n@"${launcher.replaceAll('%', '%%')}" %*\r\n`;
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
