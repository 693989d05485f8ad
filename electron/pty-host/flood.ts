// A flood of plain lines is read ahead, and those that would scroll out of the scrollback unseen are never parsed.

/** Output counts as a flood once this much has come with no pause. */
const FLOOD_CHARACTERS = 64 * 1024;
const PAUSE_MS = 2;
/** A flood is parsed, and so shown, this often. */
const HOLD_MS = 250;
/** What is held is trimmed each time that this much more has come. If it is still longer than this, it is parsed. */
const TRIM_CHARACTERS = 4 << 20;

/** Anything but text, tabs, line ends, colours and "erase in line", none of which reaches back past the cursor's row. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[[\d;:]{0,64}[mK]|(\[[\d;:]{0,64})?$)/;
const UNFINISHED = /^\x1b(\[[\d;:]*)?$/;

/** Gives the end of plain output that leaves a terminal as the whole would. `lines` are enough to replace all that it holds. */
function seenPartOf(plain: string, lines: number): string {
  let start = plain.length;
  for (let count = 0; count <= lines && start > 0; count++) start = plain.lastIndexOf('\n', start - 1);
  // From there on the column is known.
  start = plain.lastIndexOf('\r', start);
  if (start <= 0) return plain;
  const lastEscape = plain.lastIndexOf('\x1b', start);
  if (lastEscape < 0) return plain.slice(start);
  // And from there on the colours are.
  const reset = plain.lastIndexOf('\x1b[0m', lastEscape);
  return plain.slice(reset >= 0 ? reset : Math.max(0, plain.lastIndexOf('\x1b[m', lastEscape)));
}

export interface FloodOutlet {
  /** How many lines replace all that the terminal holds. Undefined while output must not be held or left out. */
  linesToKeep(): number | undefined;
  onHeld(characters: number): void;
  push(output: string): void;
}

export class FloodTrimmer {
  private held: string[] = [];
  private sinceTrim = 0;
  private heldSince = 0;
  /** The escape sequence that the held output stops in the middle of. */
  private unfinished = '';
  private sincePause = 0;
  private pauseTimer: NodeJS.Timeout | undefined;

  constructor(private readonly outlet: FloodOutlet) {}

  push(output: string): void {
    this.sincePause += output.length;
    this.pauseTimer ??= setTimeout(() => this.release(true), PAUSE_MS);
    this.pauseTimer.refresh();
    const joined = this.unfinished + output;
    if (this.sincePause < FLOOD_CHARACTERS || this.outlet.linesToKeep() === undefined || NOT_PLAIN.test(joined)) {
      this.release();
      return void this.outlet.push(output);
    }
    const tail = joined.slice(Math.max(0, joined.lastIndexOf('\x1b')));
    this.unfinished = UNFINISHED.test(tail) ? tail : '';
    if (this.held.push(output) === 1) this.heldSince = performance.now();
    this.sinceTrim += output.length;
    this.outlet.onHeld(output.length);
    const isTooLong = this.sinceTrim > TRIM_CHARACTERS && this.trim().length > TRIM_CHARACTERS;
    if (isTooLong || performance.now() - this.heldSince > HOLD_MS) this.release();
  }

  release(hasPaused = false): void {
    if (hasPaused) this.sincePause = 0;
    if (this.held.length === 0) return;
    const seen = this.trim();
    [this.held, this.unfinished] = [[], ''];
    this.outlet.push(seen);
  }

  private trim(): string {
    const [plain, lines] = [this.held.join(''), this.outlet.linesToKeep()];
    const seen = lines === undefined ? plain : seenPartOf(plain, lines);
    [this.held, this.sinceTrim] = [[seen], 0];
    return seen;
  }
}
