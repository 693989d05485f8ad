// npm run soak [-- core|app] [--seed N] [--sequences N] [--pages N]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { fail, root, run } from './setup/run.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    sequences: { type: 'string', default: '10000' },
    pages: { type: 'string', default: '1000' },
  },
});
const [part] = positionals;
if (process.platform !== 'linux') fail('the soak reads /proc, so it runs on Linux only.');
if (part && part !== 'core' && part !== 'app') fail(`the soak has no part "${part}". Use core or app.`);
if (!/^\d+ [1-9]\d+ [1-9]\d+$/.test(`${values.seed} ${values.sequences} ${values.pages}`))
  fail('--seed must be a whole number, and --sequences and --pages ones of at least 10.');
const electron = prepare({ virtualDisplay: part !== 'core' });
ensureBuild();
const env = { ...process.env, SOAK_SEED: values.seed, SOAK_SEQUENCES: values.sequences, SOAK_PAGES: values.pages };
if (part !== 'app') {
  run(electron, ['node_modules/vitest/vitest.mjs', 'run', 'e2e/core/model.test.ts', 'output.fuzz.test.ts'], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
  });
}
if (part !== 'core') {
  ensurePackages(join(root, 'e2e', 'agents'));
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e/soak'], { env });
}
