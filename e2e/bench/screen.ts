import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startDisplay } from '../support/display';
import type { Sandbox } from '../support/sandbox';

/** What a program prints to be found: cells in the pure red of every terminal's palette. */
export const MARK = String.raw`\e[48;5;196m    \e[0m`;
/** As the screen's memory holds it: blue, green, red. */
const RED = Buffer.from([0, 0, 255]);
const PIXEL_BYTES = 4;
const PATIENCE_MS = 60_000;
/** Where the numbers stand in the header of the file that Xvfb draws into. */
const XWD = { headerBytes: 0, rowBytes: 48, colors: 76 };
const COLOR_BYTES = 12;

export interface Point {
  x: number;
  y: number;
}

/** A display seen and used as a person would: real key events go in, and pixels come out. */
export class Screen {
  private readonly file: number;
  private readonly start: number;
  private readonly rowBytes: number;
  private readonly keyboard: ChildProcess;

  private constructor(
    private readonly path: string,
    private readonly env: Record<string, string>,
    private readonly stopDisplay: () => void,
  ) {
    const header = readFileSync(path);
    this.file = openSync(path, 'r');
    this.start = header.readUInt32BE(XWD.headerBytes) + COLOR_BYTES * header.readUInt32BE(XWD.colors);
    this.rowBytes = header.readUInt32BE(XWD.rowBytes);
    this.keyboard = spawn('xdotool', ['-'], { env, stdio: ['pipe', 'ignore', 'inherit'] });
  }

  /** From now on it is the sandbox's display. */
  static async start({ root, env }: Sandbox): Promise<Screen> {
    const display = await startDisplay('-fbdir', root);
    if (!display) throw new Error('This needs Xvfb.');
    env.DISPLAY = display.name;
    return new Screen(join(root, 'Xvfb_screen0'), env, display.stop);
  }

  /** A point inside the mark, once there is one. */
  async findMark(drawer: string): Promise<Point> {
    for (const began = performance.now(); performance.now() - began < PATIENCE_MS / 6; await delay(100)) {
      const pixels = readFileSync(this.path).subarray(this.start);
      for (let at = pixels.indexOf(RED); at >= 0; at = pixels.indexOf(RED, at + 1)) {
        const point = { x: Math.floor((at % this.rowBytes) / PIXEL_BYTES) + 10, y: Math.floor(at / this.rowBytes) + 6 };
        if (at % PIXEL_BYTES === 0 && this.isMarked(point)) return point;
      }
    }
    throw new Error(`No mark was drawn by: ${drawer}`);
  }

  /** Milliseconds from `act` until the mark is at this point, or has left it. */
  async time(act: () => void, point: Point, isMarked = true): Promise<number> {
    const began = performance.now();
    act();
    while (this.isMarked(point) !== isMarked) {
      if (performance.now() - began > PATIENCE_MS) throw new Error('The screen did not change.');
      await delay(1);
    }
    return performance.now() - began;
  }

  /** There is no window manager to do it. */
  focus(): void {
    const words = ['search', '--onlyvisible', '--maxdepth', '1', '--class', '.', 'windowfocus'];
    execFileSync('xdotool', words, { env: this.env, stdio: 'ignore' });
  }

  press(key: string): void {
    this.keyboard.stdin?.write(`key --delay 0 ${key}\n`);
  }

  stop(): void {
    this.keyboard.kill();
    this.stopDisplay();
  }

  private isMarked({ x, y }: Point): boolean {
    const pixel = Buffer.alloc(RED.length);
    readSync(this.file, pixel, 0, pixel.length, this.start + y * this.rowBytes + x * PIXEL_BYTES);
    return pixel.equals(RED);
  }
}
