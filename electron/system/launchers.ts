import { join } from 'node:path';
import { quoteWord } from '@shared/quote';
import { writeIfChanged } from './atomic-file';
import type { Home } from './home';

/** A script of our own build, to run on Electron as Node. */
export function entryScript(
  name: 'host' | 'recto' | 'webpane' | 'hook' | 'render-worker' | 'history' | 'runner',
): string {
  return join(__dirname, `${name}.js`);
}

export function launcherText(executable: string, script: string, platform: NodeJS.Platform = process.platform): string {
  if (platform === 'win32') {
    const quote = (path: string): string => `"${path.replaceAll('%', '%%')}"`;
    const lines = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', 'set NODE_OPTIONS='];
    return [...lines, `${quote(executable)} ${quote(script)} %*`, ''].join('\r\n');
  }
  // The user's NODE_OPTIONS are meant for their own programs.
  return `#!/bin/sh\nunset NODE_OPTIONS\nELECTRON_RUN_AS_NODE=1 exec ${quoteWord(executable)} ${quoteWord(script)} "$@"\n`;
}

/** Points the launchers at this copy of the app. Their own paths never change, so running agents follow an upgrade. */
export async function installLaunchers(home: Home): Promise<void> {
  const scripts = [
    ['recto', 'recto'],
    ['webpane', 'webpane'],
    ['recto-hook', 'hook'],
  ] as const;
  await Promise.all(
    scripts.map(([name, script]) =>
      writeIfChanged(home.launcher(name), launcherText(process.execPath, entryScript(script)), 0o700),
    ),
  );
}
