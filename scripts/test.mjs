// npm test [-- unit|e2e [ARGS]]: everything, or one suite with arguments for its runner.
import { join } from 'node:path';
import { ensureCondaPrograms } from './setup/conda.mjs';
import { ensureOldGh } from './setup/debian.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { fail, npm, root, run } from './setup/run.mjs';
import { sandboxFlags } from './setup/sandbox.mjs';
import { ensureTestPrograms } from './setup/system.mjs';
import { ensureWebgl } from './setup/webgl.mjs';

const [suite, ...args] = process.argv.slice(2);
if (suite && suite !== 'unit' && suite !== 'e2e') fail(`there is no test suite "${suite}". Use unit or e2e.`);
const electron = prepare({ virtualDisplay: true });
ensureTestPrograms();

if (!suite) {
  npm(['run', 'lint']);
  npm(['run', 'typecheck']);
}
// Unit tests need it too: the core starts the PTY host and its workers from out/.
ensureBuild();
for (const folder of ['agents', 'older-agents']) ensurePackages(join(root, 'e2e', folder));
const env = { ...process.env, ...ensureCondaPrograms(), RECTO_TEST_OLD_GH: ensureOldGh() };
if (suite !== 'e2e') {
  // On the Node inside Electron, which is the one that ships.
  run(electron, ['node_modules/vitest/vitest.mjs', 'run', ...args], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
  });
}
if (suite !== 'unit') {
  sandboxFlags(electron);
  const specs = args.filter((arg) => arg.includes('.spec'));
  const needsWebgl = specs.length === 0 || specs.some((spec) => spec.includes('webgl'));
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e', ...args], {
    env: { ...env, RECTO_TEST_WEBGL: needsWebgl ? ensureWebgl(electron) : undefined },
  });
}
