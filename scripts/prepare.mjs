// npm runs this before it packs Recto or installs it from git. The package holds the build, not the source.
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild } from './setup/prepare.mjs';
import { npm, root } from './setup/run.mjs';

/**
 * For `npm install -g GIT_URL`, npm runs a second install in its temporary clone, and passes "global" on to it. That
 * one sets the real installation aside, and leaves in its place a link to the clone, which is about to be deleted.
 * @param {string} prefix
 * @returns {void}
 */
function undoLinkToClone(prefix) {
  const packages = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = join(packages, 'recto');
  if (
    !lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() ||
    realpathSync(installed) !== realpathSync(root)
  )
    return;
  const aside = readdirSync(packages).find((name) => /^\.recto-\w{8}$/.test(name));
  unlinkSync(installed);
  if (aside) renameSync(join(packages, aside), installed);
  else mkdirSync(installed);
  // Dependencies that arrived meanwhile went through the link.
  if (existsSync(join(root, 'node_modules')))
    cpSync(join(root, 'node_modules'), join(installed, 'node_modules'), { recursive: true });
}

const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
if (isGitInstall && prefix) undoLinkToClone(prefix);

for (const name of ['npm_config_global', 'npm_config_prefix', 'npm_config_location']) delete process.env[name];
if (!existsSync(join(root, 'node_modules', 'electron-vite')))
  npm(['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error']);
ensureBuild();
