import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ensureElectron } from '../scripts/setup/electron.mjs';

/**
 * Runs one of the built commands on the Node inside Electron, as the packaged launchers do.
 * @param {string} name
 * @returns {void}
 */
export function runEntry(name) {
  const script = fileURLToPath(new URL(`../out/main/${name}.js`, import.meta.url));
  if (!existsSync(script)) {
    console.error(`${name}: Recto is not built yet. Run "npm start" in its folder first.`);
    process.exit(1);
  }
  const electron = process.versions.electron ? process.execPath : ensureElectron();
  const { NODE_OPTIONS, ...env } = process.env;
  const child = spawn(electron, [script, ...process.argv.slice(2)], {
    stdio: 'inherit',
    // As the launchers do: the user's NODE_OPTIONS are for their own programs, which get them back.
    env: { ...env, ...(NODE_OPTIONS && { RECTO_CARRIED_NODE_OPTIONS: NODE_OPTIONS }), ELECTRON_RUN_AS_NODE: '1' },
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
    process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
