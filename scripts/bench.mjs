import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleEntry } from './bundle-entry.mjs';
import { ensureCondaPrograms } from './setup/conda.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { fail, root, run } from './setup/run.mjs';
import { ensureTestPrograms } from './setup/system.mjs';

if (process.platform !== 'linux') fail('the benchmarks read /proc, so they run on Linux only.');
prepare({ virtualDisplay: true });
ensureTestPrograms(['xterm', 'alacritty', 'kitty', 'tmux']);
ensureBuild();
ensurePackages(join(root, 'e2e', 'agents'));

const out = join(root, 'out', 'bench');
for (const entry of ['bench', 'make-store', 'make-origins', 'baseline/main', 'baseline/preload', 'baseline/renderer'])
  await bundleEntry(`bench/${entry}`, out, { isForWindow: entry === 'baseline/renderer' });
copyFileSync(join(root, 'node_modules/@xterm/xterm/css/xterm.css'), join(out, 'xterm.css'));
writeFileSync(
  join(out, 'index.html'),
  '<link rel="stylesheet" href="xterm.css"><body><script src="renderer.js"></script>',
);
run(process.execPath, [join(out, 'bench.js'), ...process.argv.slice(2)], {
  env: { ...process.env, ...ensureCondaPrograms() },
});
