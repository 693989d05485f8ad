import { parseLine, readBlocks, readRange } from '../system/files/lines';
import { CUT_OFF } from './jsonl-transcript';

/** How much to read, tried in this order. The first is enough unless a file opens or closes with a huge record. */
const WINDOWS = [32 << 10, 96 << 10, 512 << 10, 4 << 20];
const NEWLINE = 0x0a;

/** All reads share one buffer, because allocating a new one takes longer than the read that fills it. */
let shared: { buffer: Buffer; of?: Glance; range?: string; bytes?: Buffer } | undefined;

type Picker<T> = (record: Record<string, unknown>) => T | undefined;

function search<T>(bytes: Buffer, needle: string, pick: Picker<T>, isBackwards: boolean): T | undefined {
  let at = isBackwards ? bytes.lastIndexOf(needle) : bytes.indexOf(needle);
  while (at >= 0) {
    const start = bytes.lastIndexOf(NEWLINE, at) + 1;
    const end = bytes.indexOf(NEWLINE, at);
    const record = parseLine(bytes.subarray(start, end < 0 ? undefined : end));
    const value = record && pick(record);
    if (value !== undefined) return value;
    if (isBackwards ? start === 0 : end < 0) break;
    at = isBackwards ? bytes.lastIndexOf(needle, start - 1) : bytes.indexOf(needle, end);
  }
  return undefined;
}

/** Finds single records near either end of a JSON-lines file, without reading what lies between. */
export class Glance {
  private constructor(
    private readonly path: string,
    private readonly size: number,
    /** The start of a packed file, which stands in for the whole. */
    private readonly unpacked?: Buffer,
  ) {}

  static async at(path: string, size: number): Promise<Glance> {
    if (!path.endsWith('.zst')) return new Glance(path, size);
    const blocks: Buffer[] = [];
    for await (const block of readBlocks(path)) if (blocks.push(block) > 1) break;
    const start = Buffer.concat(blocks);
    return new Glance(path, start.length, start);
  }

  /** The first value that `pick` gives for a line that holds `needle`. `isRare` gives up early. */
  first<T>(needle: string, pick: Picker<T>, isRare = false): T | undefined {
    return this.find(needle, pick, false, isRare);
  }

  last<T>(needle: string, pick: Picker<T>, isRare = false): T | undefined {
    return this.find(needle, pick, true, isRare);
  }

  /** Whether `first` sees all of the file. */
  get isSmall(): boolean {
    return !this.unpacked && this.size <= Math.max(...WINDOWS);
  }

  get lastTime(): number | undefined {
    return this.unpacked
      ? undefined
      : this.last('"timestamp"', ({ timestamp }) => Date.parse(String(timestamp)) || undefined, true);
  }

  get problems(): string[] {
    const end = this.window(WINDOWS[0] ?? 0, true);
    const start = end.lastIndexOf(NEWLINE) + 1;
    const rest = end.subarray(start).toString().trim();
    const isWhole = start > 0 || end.length === this.size;
    return !this.unpacked && rest && isWhole && !parseLine(rest) ? [CUT_OFF] : [];
  }

  private find<T>(needle: string, pick: Picker<T>, isBackwards: boolean, isRare: boolean): T | undefined {
    for (const length of isRare ? WINDOWS.slice(0, 1) : WINDOWS) {
      const value = search(this.window(length, isBackwards), needle, pick, isBackwards);
      if (value !== undefined || length >= this.size) return value;
    }
    return undefined;
  }

  private window(length: number, isAtEnd: boolean): Buffer {
    if (this.unpacked) return this.unpacked;
    const start = isAtEnd ? Math.max(0, this.size - length) : 0;
    const range = `${start} ${length}`;
    if (shared?.bytes && shared.of === this && shared.range === range) return shared.bytes;
    const buffer = shared?.buffer ?? Buffer.allocUnsafe(Math.max(...WINDOWS));
    const bytes = readRange(this.path, start, Math.min(length, this.size), buffer);
    shared = { buffer, of: this, range, bytes };
    return bytes;
  }
}
