import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { messageOf, Refusal } from '@shared/errors';
import { formatBytes } from '@shared/limits';
import { writeAtomically } from '../../system/files/atomic-file';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { startDownload } from './download';

const OFFICIAL = 'https://nodejs.org/dist';
const LIMIT_MS = 15 * 60_000;

export interface Download {
  home: Home;
  env: Environment;
  signal: AbortSignal;
  onProgress(text: string): void;
}

async function download(url: string, { env, signal, onProgress }: Download): Promise<Buffer> {
  try {
    const response = await startDownload(url, env, AbortSignal.any([signal, AbortSignal.timeout(LIMIT_MS)]));
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response) {
      chunks.push(chunk);
      size += chunk.length;
      onProgress(`Downloading Node: ${formatBytes(size)}`);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw new Refusal(
      `It has no Node 24, and ${url} could not be downloaded here (${messageOf((error as Error).cause ?? error)}). Install Node 24 there, or set HTTPS_PROXY or NODEJS_ORG_MIRROR here.`,
    );
  }
}

function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The latest Node 24 for a platform, checked against the published digest. `member` is the program's path in it. */
export async function officialNode(platform: string, options: Download): Promise<{ archive: Buffer; member: string }> {
  const folder = `${(options.env.NODEJS_ORG_MIRROR || OFFICIAL).replace(/\/$/, '')}/latest-v24.x`;
  const digests = String(await download(`${folder}/SHASUMS256.txt`, options));
  const [, digest, name] =
    new RegExp(`^(\\w{64}) +(node-v24[\\d.]+-${platform})\\.tar\\.gz\\r?$`, 'm').exec(digests) ?? [];
  if (!name) throw new Refusal(`It has no Node 24, and ${folder} lists none for ${platform}.`);
  const path = options.home.path('downloads', `node-${platform}.tar.gz`);
  let archive: Buffer | undefined = await readFile(path).catch(() => undefined);
  if (!archive || digestOf(archive) !== digest) {
    archive = await download(`${folder}/${name}.tar.gz`, options);
    if (digestOf(archive) !== digest)
      throw new Refusal(`The download of ${name} does not match its published digest, so it was not sent.`);
    await writeAtomically(path, archive, { durable: false });
  }
  return { archive, member: `${name}/bin/node` };
}
