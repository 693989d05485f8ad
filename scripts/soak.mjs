// npm run soak [-- core|writer|asks|app] [--seed N] [--sequences N] [--rounds N] [--pages N]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureCondaPrograms } from './setup/conda.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { fail, root, run } from './setup/run.mjs';
import { ensureTestPrograms } from './setup/system.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    sequences: { type: 'string', default: '10000' },
    rounds: { type: 'string', default: '1000' },
    pages: { type: 'string', default: '1000' },
  },
});
const [part] = positionals;
if (process.platform !== 'linux') fail('the soak reads /proc, so it runs on Linux only.');
if (part && !['core', 'writer', 'asks', 'app'].includes(part))
  fail(`the soak has no part "${part}". Use core, writer, asks or app.`);
if (!/^\d+( [1-9]\d+){3}$/.test(`${values.seed} ${values.sequences} ${values.rounds} ${values.pages}`))
  fail('--seed must be a whole number, and --sequences, --rounds and --pages ones of at least 10.');
const runs = (/** @type {string} */ name) => !part || part === name;
const electron = prepare({ virtualDisplay: runs('app') });
ensureBuild();
if (runs('writer')) ensureTestPrograms();
if (runs('asks') || runs('app')) ensurePackages(join(root, 'e2e', 'agents'));
const env = {
  ...process.env,
  SOAK_SEED: values.seed,
  SOAK_SEQUENCES: values.sequences,
  SOAK_ROUNDS: values.rounds,
  SOAK_PAGES: values.pages,
};
const vitest = (/** @type {string[]} */ ...files) =>
  run(electron, ['node_modules/vitest/vitest.mjs', 'run', ...files], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1', ...ensureCondaPrograms() },
  });
if (runs('core')) vitest('e2e/core/model.test.ts', 'output.fuzz.test.ts');
if (runs('writer')) vitest('e2e/oracle/');
if (runs('asks')) vitest('e2e/asks/race.test.ts');
if (runs('app'))
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e/soak'], { env });
