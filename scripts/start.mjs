import { ensureBuild, prepare, requireDisplay } from './setup/prepare.mjs';
import { root, run } from './setup/run.mjs';
import { sandboxFlags } from './setup/sandbox.mjs';

const electron = prepare({ virtualDisplay: false });
ensureBuild();
requireDisplay();
run(electron, [...sandboxFlags(electron), root, ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD ?? root,
  env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
});
