import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { readFileUnder } from '../serving/own-files';

const FOLDER = join(__dirname, '..', 'phone');
/** Below the highest and slowest, 11, since the first phone to ask for a file waits while it is compressed. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };
const ENCODERS = {
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, BROTLI),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes),
  identity: async (bytes: Buffer) => bytes,
};

export type Encoding = keyof typeof ENCODERS;
type AppFile = { type: string; bytes: Buffer };

/** The phone app's own files, which hold nothing of the user's. Each is compressed once. */
export class AppFiles {
  private readonly encoded = new Map<string, Promise<AppFile | undefined>>();

  async get(path: string, encoding: Encoding): Promise<AppFile | undefined> {
    const key = `${encoding} ${path}`;
    const reading = this.encoded.get(key) ?? this.read(path === '/' ? '/index.html' : path, encoding);
    this.encoded.set(key, reading);
    const file = await reading.catch(() => undefined);
    // A stranger can ask for any number of paths.
    if (!file) this.encoded.delete(key);
    return file;
  }

  /** The path of the app's script. */
  async script(): Promise<string> {
    return /src="([^"]+)"/.exec(String((await this.get('/', 'identity'))?.bytes))?.[1] ?? '';
  }

  private async read(path: string, encoding: Encoding): Promise<AppFile | undefined> {
    const file = await readFileUnder(FOLDER, path);
    return file && { type: file.type, bytes: await ENCODERS[encoding](file.bytes) };
  }
}
