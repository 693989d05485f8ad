// npm run soak [-- --seed N] [--pages N]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { fail, root, run } from './setup/run.mjs';

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, pages: { type: 'string', default: '1000' } },
});
if (process.platform !== 'linux') fail('the soak reads /proc, so it runs on Linux only.');
if (!/^\d+ [1-9]\d+$/.test(`${values.seed} ${values.pages}`))
  fail('--seed must be a whole number, and --pages one of at least 10.');
prepare({ virtualDisplay: true });
ensurePackages(join(root, 'e2e', 'agents'));
ensureBuild();
run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e/soak'], {
  env: { ...process.env, SOAK_SEED: values.seed, SOAK_PAGES: values.pages },
});
