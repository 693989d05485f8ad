// npm run package [-- --dir] [-- --out FOLDER]: builds for this system. With --dir, only the unpacked app.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureBuild, prepare } from './setup/prepare.mjs';
import { root, run } from './setup/run.mjs';

const { values } = parseArgs({
  options: { dir: { type: 'boolean' }, out: { type: 'string', default: join(root, 'dist') } },
});
const output = resolve(values.out);
const electron = prepare({ virtualDisplay: false });
ensureBuild();

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const asNode = { encoding: /** @type {const} */ ('utf8'), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
const runtime = spawnSync(electron, ['-p', 'process.versions.electron'], asNode).stdout.trim();
const builder = [
  'node_modules/electron-builder/cli.js',
  '--config=electron-builder.yml',
  `-c.directories.output=${output}`,
  // The runtime that the tests ran on, and no second download.
  `-c.electronDist=${process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(root, 'node_modules', 'electron', 'dist')}`,
  `-c.electronVersion=${runtime}`,
];
run(process.execPath, [...builder, ...(values.dir ? ['--dir'] : [])]);

if (process.platform === 'linux' && !values.dir) {
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  const name = `recto-${version}-linux-${process.arch}`;
  // electron-builder would download an archiver for this.
  run('tar', ['-czf', `${name}.tar.gz`, '--owner=0', '--group=0', `--transform=s/^${unpacked}/${name}/`, unpacked], {
    cwd: output,
  });
  console.log(`Built ${join(output, unpacked)} and ${name}.tar.gz, on Electron ${runtime}`);

  for (const target of ['AppImage', 'deb']) {
    const args = [...builder, '--linux', target, '--prepackaged', join(output, unpacked)];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8', timeout: 600_000 });
    const reason = /⨯ *(.*?)( {2}|$)/m.exec(stdout)?.[1] ?? 'electron-builder gave no reason';
    console.log(status === 0 ? `Built the ${target}` : `No ${target} was built: ${reason}`);
  }
}
