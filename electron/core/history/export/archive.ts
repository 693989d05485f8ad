import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { messageOf } from '@shared/errors';
import { Id } from '@shared/ids';
import { extract, pack } from 'tar-stream';
import { z } from 'zod';
import type { StoreFile } from '../../../agents/history-store';
import { writeAtomically } from '../../../system/files/atomic-file';
import { parseJson } from '../../../system/files/files';
import { parseLine, readRange } from '../../../system/files/lines';
import type { ExportControl } from './output';
import { checkExportSize, writeExport } from './output';

const MANIFEST = 'manifest.json';
const MANIFEST_BYTES = 64 << 20;
const VERSION = 1;

const Name = z
  .string()
  .refine((name) => name.split('/').every((part) => /^(?!\.\.?$)[^\\\0]+$/.test(part)), 'is not a safe name');

export const Manifest = z.object({
  version: z.literal(VERSION),
  agent: Id,
  /** The conversation, then its subagents. */
  ids: z.tuple([Id], Id),
  title: z.string(),
  /** What the user called its tab. */
  name: z.string().optional(),
  dir: z.string(),
  createdAt: z.string(),
  files: z.array(z.object({ path: Name, size: z.int(), sha256: z.string(), borrowed: z.boolean().optional() })),
});
export type Manifest = z.infer<typeof Manifest>;

/** Passes a stream on, and keeps its size and digest. */
class Tally {
  size = 0;
  private readonly hash = createHash('sha256');

  async *of(blocks: AsyncIterable<unknown> | Buffer[]): AsyncGenerator<Buffer> {
    for await (const block of blocks as AsyncIterable<Buffer>) {
      this.size += block.length;
      this.hash.update(block);
      yield block;
    }
  }

  get sha256(): string {
    return this.hash.copy().digest('hex');
  }
}

/** Writes a tar file, packed with gzip unless its name ends in `.tar`. The manifest comes last. */
export async function writeArchive(
  path: string,
  about: Pick<Manifest, 'agent' | 'ids' | 'title' | 'name' | 'dir'>,
  files: StoreFile[],
  control: ExportControl,
): Promise<Manifest> {
  const manifest: Manifest = { version: VERSION, ...about, createdAt: new Date().toISOString(), files: [] };
  const measured = files.map((file) => ({ ...file, entry: statSync(file.path) }));
  checkExportSize(
    measured.reduce((sum, { entry }) => sum + entry.size, 0),
    control,
  );

  const tar = pack();
  const fill = async (): Promise<void> => {
    for (const {
      name,
      path: source,
      isBorrowed,
      entry: { size, mtime },
    } of measured) {
      const tally = new Tally();
      // No further than its size a moment ago, for a conversation that is still going on.
      await pipeline(
        tally.of(size ? createReadStream(source, { end: size - 1 }) : []),
        tar.entry({ name, size, mtime, mode: 0o600 }),
      );
      manifest.files.push({ path: Name.parse(name), size, sha256: tally.sha256, borrowed: isBorrowed });
    }
    tar.entry({ name: MANIFEST, mode: 0o600 }, `${JSON.stringify(manifest, null, 2)}\n`);
    tar.finalize();
  };
  const bytes = path.endsWith('.tar') ? new PassThrough() : createGzip({ level: 3 });
  // A failure in either of these destroys `bytes`, so `writeExport` throws it.
  pipeline(tar, bytes).catch(() => {});
  fill().catch((error: Error) => bytes.destroy(error));
  await writeExport(path, bytes, control).finally(() => bytes.destroy());
  return manifest;
}

/** Checks every file of an archive against its manifest. With `into`, it also unpacks them there. */
export async function readArchive(path: string, into?: string): Promise<Manifest> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) throw new Error(`There is no file ${path}.`);
  const found = new Map<string, Tally>();
  let [manifestText, total] = ['', 0];
  try {
    const tar = extract();
    const isPacked = readRange(path, 0, 2).toString('hex') === '1f8b';
    pipeline(createReadStream(path), isPacked ? createGunzip() : new PassThrough(), tar).catch((error: Error) =>
      tar.destroy(error),
    );
    for await (const entry of tar) {
      const { type, size = 0, mtime = new Date() } = entry.header;
      if (type === 'directory') continue;
      const name = entry.header.name.replace(/^\.\//, '');
      if (type !== 'file' || !Name.safeParse(name).success || found.has(name))
        throw new Error(`it must not hold ${name}`);
      total += size;
      checkExportSize(total, { limitBytes: name === MANIFEST ? total - size + MANIFEST_BYTES : undefined });
      if (name === MANIFEST) {
        manifestText = await text(entry);
        continue;
      }
      const tally = new Tally();
      found.set(name, tally);
      if (into)
        await writeAtomically(join(into, name), tally.of(entry), { durable: false }).then(() =>
          utimes(join(into, name), mtime, mtime),
        );
      else for await (const _block of tally.of(entry));
    }
  } catch (error) {
    throw new Error(`${path} is not a whole Recto archive: ${messageOf(error)}`);
  }

  if (Number(parseLine(manifestText)?.version) > VERSION)
    throw new Error(`${path} was written by a newer Recto. Update Recto to use it.`);
  const manifest = parseJson(manifestText, Manifest);
  if (!manifest) throw new Error(`${path} is not a Recto archive: it has no valid ${MANIFEST}.`);
  const wrong = manifest.files.find((file) => found.get(file.path)?.sha256 !== file.sha256);
  if (wrong) throw new Error(`${path} is damaged: ${wrong.path} does not match its digest.`);
  return manifest;
}
