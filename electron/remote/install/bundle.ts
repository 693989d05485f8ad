import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import { entryScript } from '../../system/home/runtime';

const PTY_FILES = [
  'package.json',
  ...['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'].map((platform) => `prebuilds/${platform}/pty.node`),
  ...['darwin-x64', 'darwin-arm64'].map((platform) => `prebuilds/${platform}/spawn-helper`),
];

async function scriptsIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => name.endsWith('.js')).sort();
}

/** Our scripts and node-pty, with its few small binaries for every host, so that one bundle serves them all. */
async function* bundleFiles(): AsyncGenerator<[name: string, content: Buffer]> {
  const scripts = dirname(entryScript('recto'));
  const pty = dirname(createRequire(entryScript('recto')).resolve('node-pty/package.json'));
  // Or a package.json further up, in the user's home, could make Node read these as modules.
  yield ['package.json', Buffer.from('{"type":"commonjs"}')];
  for (const name of await scriptsIn(scripts)) yield [name, await readFile(join(scripts, name))];
  for (const name of [...PTY_FILES, ...(await scriptsIn(join(pty, 'lib'))).map((each) => `lib/${each}`)])
    yield [`node_modules/node-pty/${name}`, await readFile(join(pty, name))];
}

async function digestOfBundle(): Promise<string> {
  const hash = createHash('sha256');
  for await (const [name, content] of bundleFiles()) hash.update(name).update(content);
  return `${__APP_VERSION__}-${hash.digest('hex').slice(0, 12)}`;
}

let name: Promise<string> | undefined;

/** The name of this build's folder on a host. */
export function buildName(): Promise<string> {
  name ??= digestOfBundle();
  return name;
}

/** As a .tar.gz. */
export async function packBundle(): Promise<Buffer> {
  const archive = (await import('tar-stream')).pack();
  const packed = buffer(archive.pipe(createGzip()));
  for await (const [path, content] of bundleFiles())
    archive.entry({ name: path, mode: path.endsWith('spawn-helper') ? 0o700 : 0o600 }, content);
  archive.finalize();
  return packed;
}
