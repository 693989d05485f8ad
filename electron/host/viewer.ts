import type { StreamMessage, TerminalSize } from '@shared/terminal-stream';
import type { Emulator } from './emulator';

/** How far a view may fall behind before it skips to a snapshot. It parses this much in about 10 ms. */
const BACKLOG_BYTES = 128 * 1024;
/** A view that is skipping gets the screen this often. */
const FRAME_MS = 33;
/** With less output than this in one frame the flood is over, and the view gets its scrollback back. */
const CALM_BYTES = 4 * 1024;
/** It takes a while to draw a whole scrollback, so a pause in a flood should not pass for its end. */
const CALM_FRAMES = 2;

/**
 * Feeds one visible terminal. It never holds the program back: a view that cannot keep up, or that was hidden
 * during much output, skips to a picture of the screen, and gets the scrollback once the output calms.
 */
export class Viewer {
  private isVisible = false;
  /** Whether the view has missed output, so that only a snapshot can bring it up to date. */
  private isSkipping = true;
  private unacknowledged = 0;
  private held: StreamMessage[] = [];
  private heldBytes = 0;
  private isDrawing = false;
  private bytesSinceFrame = 0;
  private calmFrames = 0;
  private frameTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly emulator: Emulator,
    private readonly send: (message: StreamMessage) => void,
  ) {}

  /** Call after the emulator has parsed the same output. */
  output(data: string): void {
    this.bytesSinceFrame += data.length;
    if (this.isSkipping) return;
    const bytes = Buffer.from(data);
    if (this.unacknowledged + this.heldBytes + bytes.length > BACKLOG_BYTES) {
      this.isSkipping = true;
      this.held = [];
      this.heldBytes = 0;
      this.calmFrames = 0;
      this.scheduleFrame();
    } else {
      this.pass(bytes);
    }
  }

  resized(size: TerminalSize): void {
    if (!this.isSkipping) this.pass({ type: 'resized', ...size });
  }

  acknowledge(bytes: number): void {
    this.unacknowledged -= bytes;
  }

  snapshotDrawn(): void {
    this.isDrawing = false;
  }

  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    if (!isVisible) return;
    this.heldBytes = 0;
    for (const message of this.held.splice(0)) this.pass(message);
    if (!this.isSkipping) return;
    this.calmFrames = 0;
    this.sendSnapshot(!this.emulator.hasScrollback);
    this.scheduleFrame();
  }

  dispose(): void {
    clearTimeout(this.frameTimer);
  }

  private pass(message: StreamMessage): void {
    const bytes = message instanceof Uint8Array ? message.length : 0;
    if (this.isVisible) {
      this.unacknowledged += bytes;
      this.send(message);
    } else {
      this.heldBytes += bytes;
      this.held.push(message);
    }
  }

  private scheduleFrame(): void {
    if (!this.isVisible || !this.isSkipping) return;
    this.frameTimer ??= setTimeout(() => {
      this.frameTimer = undefined;
      if (!this.isVisible || !this.isSkipping) return;
      this.calmFrames = this.bytesSinceFrame < CALM_BYTES ? this.calmFrames + 1 : 0;
      if (!this.isDrawing) this.sendSnapshot(this.calmFrames >= CALM_FRAMES);
      this.bytesSinceFrame = 0;
      this.scheduleFrame();
    }, FRAME_MS);
  }

  private sendSnapshot(complete: boolean): void {
    const { cols, rows } = this.emulator.terminal;
    this.isDrawing = true;
    this.isSkipping = !complete;
    this.bytesSinceFrame = 0;
    this.send({ type: 'snapshot', cols, rows, ...this.emulator.snapshot(complete) });
  }
}
