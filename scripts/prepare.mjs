// npm runs this before it packs Recto or installs it from git. The package holds the build, not the source.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild } from './setup/prepare.mjs';
import { npm, root } from './setup/run.mjs';

// For `npm install -g GIT_URL`, npm passes "global" on to the install that should fetch the build's tools.
for (const name of ['npm_config_global', 'npm_config_prefix', 'npm_config_location']) delete process.env[name];
if (!existsSync(join(root, 'node_modules', 'electron-vite')))
  npm(['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error']);
ensureBuild();
