import type { IPty } from 'node-pty';

/** How long one terminal is parsed before the PTY host attends to the others. */
const BURST_MS = 4;
/**
 * The clock is read after each slice of output. Two characters can reset the whole terminal, so after a slow slice
 * comes the shortest. Each quick one doubles the next, because short slices alone would slow ordinary output.
 */
const SHORTEST_SLICE = 32;
const LONGEST_SLICE = 1024;
const SLOW_SLICE_MS = 0.5;

export interface OutputReader {
  parse(slice: string): void;
  /** Gives all that was parsed in one go, and the time at which that began. */
  parsed(output: string, began: number): void;
}

/** Parses one program's output in short bursts, so that output that is costly to parse slows only that program. */
export class OutputQueue {
  private waiting = '';
  private spentMs = 0;
  private sliceLength = SHORTEST_SLICE;
  private nextBurst: NodeJS.Immediate | undefined;
  private isPaused = false;
  private onEmpty: (() => void) | undefined;

  constructor(
    private readonly source: Pick<IPty, 'pause' | 'resume'>,
    private readonly reader: OutputReader,
  ) {}

  push(data: string): void {
    this.waiting += data;
    this.work();
  }

  pause(): void {
    this.isPaused = true;
    this.source.pause();
  }

  resume(): void {
    this.isPaused = false;
    this.work();
  }

  /** No more output will come. Calls back once all of it is parsed. */
  end(onEmpty: () => void): void {
    this.onEmpty = onEmpty;
    this.work();
  }

  discard(): void {
    this.waiting = '';
  }

  get isEmpty(): boolean {
    return this.waiting === '';
  }

  private get isResting(): boolean {
    return this.isPaused && !this.onEmpty;
  }

  private work(): void {
    if (this.isResting) return;
    if (this.waiting && this.spentMs < BURST_MS) this.parseBurst();
    // Holding the program back is what keeps `waiting` small.
    if (this.waiting || this.isResting) return void this.source.pause();
    const { onEmpty } = this;
    this.onEmpty = undefined;
    if (onEmpty) onEmpty();
    else this.source.resume();
  }

  private parseBurst(): void {
    // Node reads a PTY many times before it looks at anything else, so those reads share one burst.
    this.nextBurst ??= setImmediate(() => {
      this.nextBurst = undefined;
      this.spentMs = 0;
      this.work();
    });
    const { waiting } = this;
    const began = performance.now();
    let now = began;
    let end = 0;
    do {
      const [start, before] = [end, now];
      end += this.sliceLength;
      // Half of a surrogate pair would reach the view as a replacement character.
      if ((waiting.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      this.reader.parse(waiting.slice(start, end));
      now = performance.now();
      this.sliceLength = now - before > SLOW_SLICE_MS ? SHORTEST_SLICE : Math.min(2 * this.sliceLength, LONGEST_SLICE);
    } while (end < waiting.length && this.spentMs + now - began < BURST_MS);
    this.waiting = waiting.slice(end);
    this.reader.parsed(waiting.slice(0, end), began);
    this.spentMs += performance.now() - began;
  }
}
