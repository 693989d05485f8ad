// npm run quick [-- --watch] [FILTER]: the tests beside the source. It builds and installs nothing.
import { createRequire } from 'node:module';
import { run } from './setup/run.mjs';

const args = process.argv.slice(2);
const mode = args.includes('--watch') ? [] : ['run'];
// On the Node inside Electron, which is the one that ships.
run(createRequire(import.meta.url)('electron'), ['node_modules/vitest/vitest.mjs', ...mode, ...args], {
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', RECTO_TEST_QUICK: '1' },
});
