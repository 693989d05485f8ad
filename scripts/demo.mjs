import { join } from 'node:path';
import { bundleEntry } from './bundle-entry.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare, requireDisplay } from './setup/prepare.mjs';
import { fail, root } from './setup/run.mjs';
import { sandboxFlags } from './setup/sandbox.mjs';

if (process.platform === 'win32') fail('the demo needs bash, so it does not run on Windows.');
const electron = prepare({ virtualDisplay: false });
requireDisplay();
sandboxFlags(electron);
ensureBuild();
ensurePackages(join(root, 'e2e', 'agents'));
await bundleEntry('demo/demo', join(root, 'out', 'demo'));
await import(join(root, 'out', 'demo', 'demo.js'));
