import { prepare, requireDisplay } from './setup/prepare.mjs';
import { npm } from './setup/run.mjs';
import { sandboxFlags } from './setup/sandbox.mjs';

const electron = prepare({ virtualDisplay: false });
requireDisplay();
process.env.ELECTRON_EXEC_PATH = electron;
npm(['exec', '--', 'electron-vite', 'dev', '--watch', '--', ...sandboxFlags(electron)]);
