import { run } from './run.mjs';
import { hasDisplay } from './system.mjs';

/**
 * Runs a Node script that opens windows, under Xvfb when there is no display.
 * @param {string[]} args
 * @returns {void}
 */
export function runWithDisplay(args) {
  if (hasDisplay) run(process.execPath, args);
  else run('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...args]);
}
