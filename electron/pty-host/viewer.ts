import type { StreamEvent, StreamMessage, TerminalSize } from '@shared/terminal-stream';
import type { Emulator } from './emulator';

/** How far a view may fall behind before it skips to a snapshot. It parses this much in about 10 ms. */
const BACKLOG_BYTES = 128 * 1024;
/** A view that is skipping gets the screen this often. */
const FRAME_MS = 33;
/** A whole backlog in one frame is a blur, and drawing it would only slow the program. It is drawn this often. */
const BLUR_MS = 125;
/** With less output than this in one frame the flood is over, and the view gets its scrollback back. */
const CALM_BYTES = 4 * 1024;
/** Drawing a whole scrollback takes a while, so a pause in a flood should not pass for its end. */
const CALM_FRAMES = 2;
/** Output that stops for this long may have ended, as after Ctrl-C. */
const PAUSE_MS = 6;
const MOST_UNDRAWN = 3;
/** What a held resize counts as, so that those cannot pile up either. */
const RESIZE_BYTES = 64;

/** Output is held as text: a small Buffer would keep 8 KiB of Node's shared pool in memory. */
type Update = string | StreamEvent;

/**
 * Feeds one visible terminal. It never holds the program back: a view that cannot keep up, or that was hidden
 * during much output, skips to a picture of the screen, and gets the scrollback once the output calms.
 */
export class Viewer {
  private isVisible = false;
  /** Whether the view has missed output, so that only a snapshot can bring it up to date. */
  private isSkipping = true;
  private unacknowledged = 0;
  private held: Update[] = [];
  private heldBytes = 0;
  private undrawnSnapshots = 0;
  private lastSnapshotAt = 0;
  private bytesSinceFrame = 0;
  private calmFrames = 0;
  private frameTimer: NodeJS.Timeout | undefined;
  private pauseTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly emulator: Emulator,
    private readonly send: (message: StreamMessage) => void,
  ) {}

  /** Call after the emulator has parsed the same output. */
  output(data: string): void {
    this.bytesSinceFrame += data.length;
    this.pass(data);
    if (!this.isSkipping || !this.isVisible) return;
    this.pauseTimer ??= setTimeout(() => this.showPause(), PAUSE_MS);
    this.pauseTimer.refresh();
  }

  /** Output that is yet to be parsed shows all the same that a flood is going on. */
  noteHeld(characters: number): void {
    this.bytesSinceFrame += characters;
  }

  resized(size: TerminalSize): void {
    this.pass({ type: 'resized', ...size });
  }

  /** Sent at once, since no snapshot carries it. */
  noteStaleColors(areStale: boolean): void {
    this.send({ type: 'colors', areStale });
  }

  /** Sends no more output until a snapshot has brought the view up to date. */
  skip(): void {
    this.isSkipping = true;
    this.held = [];
    this.heldBytes = 0;
    this.calmFrames = 0;
    this.scheduleFrame();
  }

  acknowledge(bytes: number): void {
    this.unacknowledged -= bytes;
  }

  snapshotDrawn(): void {
    this.undrawnSnapshots = Math.max(0, this.undrawnSnapshots - 1);
  }

  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    if (!isVisible) return;
    this.heldBytes = 0;
    for (const update of this.held.splice(0)) this.pass(update);
    if (!this.isSkipping) return;
    this.calmFrames = 0;
    this.bytesSinceFrame = 0;
    this.sendSnapshot(!this.emulator.hasScrollback);
    this.scheduleFrame();
  }

  dispose(): void {
    clearTimeout(this.frameTimer);
    clearTimeout(this.pauseTimer);
  }

  private pass(update: Update): void {
    if (this.isSkipping) return;
    const isOutput = typeof update === 'string';
    const bytes = isOutput ? Buffer.byteLength(update) : RESIZE_BYTES;
    if (this.unacknowledged + this.heldBytes + bytes > BACKLOG_BYTES) {
      this.skip();
    } else if (this.isVisible) {
      if (isOutput) this.unacknowledged += bytes;
      this.send(isOutput ? Buffer.from(update) : update);
    } else {
      this.heldBytes += bytes;
      this.held.push(update);
    }
  }

  private scheduleFrame(): void {
    if (!this.isVisible || !this.isSkipping) return;
    this.frameTimer ??= setTimeout(() => {
      this.frameTimer = undefined;
      if (!this.isVisible || !this.isSkipping) return;
      this.calmFrames = this.bytesSinceFrame < CALM_BYTES ? this.calmFrames + 1 : 0;
      const canWait = this.bytesSinceFrame > BACKLOG_BYTES && performance.now() - this.lastSnapshotAt < BLUR_MS;
      if (this.undrawnSnapshots === 0 && !canWait) this.sendSnapshot(this.calmFrames >= CALM_FRAMES);
      this.bytesSinceFrame = 0;
      this.scheduleFrame();
    }, FRAME_MS);
  }

  /** Waits neither for the next frame nor for word of the last one, which from a host takes a round trip. */
  private showPause(): void {
    if (this.isVisible && this.isSkipping && this.undrawnSnapshots < MOST_UNDRAWN) this.sendSnapshot(false);
  }

  private sendSnapshot(complete: boolean): void {
    const { cols, rows } = this.emulator.terminal;
    this.undrawnSnapshots++;
    this.lastSnapshotAt = performance.now();
    this.isSkipping = !complete;
    this.send({ type: 'snapshot', cols, rows, ...this.emulator.snapshot(complete) });
  }
}
