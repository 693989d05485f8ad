// A flood of plain lines is read ahead, and those that would scroll out of the scrollback unseen are never parsed.

/** Output counts as a flood once this much has come with no pause. */
const FLOOD_CHARACTERS = 64 * 1024;
const PAUSE_MS = 2;
/** A flood is parsed, and so shown, this often. */
const HOLD_MS = 250;
/** What is held is trimmed each time that this much more has come. */
const TRIM_CHARACTERS = 1 << 20;
const MOST_HELD_CHARACTERS = 4 << 20;

/** Anything but text, tabs, line ends, colours and "erase in line", none of which reaches back past the cursor's row. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[[\d;:]{0,64}[mK]|(\[[\d;:]{0,64})?$)/;
const UNFINISHED = /^\x1b(\[[\d;:]*)?$/;

/** A place in a list of pieces: which piece, and where in it. */
type Place = [piece: number, offset: number];

/** The last `sought` that starts before a place. */
function findBefore(pieces: string[], sought: string, [from, offset]: Place): Place | undefined {
  for (let piece = from; piece >= 0; piece--) {
    const last = piece < from ? Number.POSITIVE_INFINITY : offset - 1;
    const found = last < 0 ? -1 : (pieces[piece] ?? '').lastIndexOf(sought, last);
    if (found >= 0) return [piece, found];
  }
  return undefined;
}

/**
 * Gives the end of plain output that leaves a terminal as the whole would. `lines` are enough to replace all that it
 * holds. The pieces are not joined, since copying them would cost more than finding the place.
 */
function seenPartOf(pieces: string[], lines: number): string[] {
  let start: Place | undefined = [pieces.length, 0];
  for (let count = 0; count <= lines && start; count++) start = findBefore(pieces, '\n', start);
  // From a carriage return on, the column is known, and from a reset on, the colours are.
  start &&= findBefore(pieces, '\r', start);
  if (start && findBefore(pieces, '\x1b', start))
    start = findBefore(pieces, '\x1b[0m', start) ?? findBefore(pieces, '\x1b[m', start);
  if (!start) return pieces;
  const [piece, offset] = start;
  return [(pieces[piece] ?? '').slice(offset), ...pieces.slice(piece + 1)];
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
    const isTooLong = this.sinceTrim > TRIM_CHARACTERS && this.trim() > MOST_HELD_CHARACTERS;
    if (isTooLong || performance.now() - this.heldSince > HOLD_MS) this.release();
  }

  release(hasPaused = false): void {
    if (hasPaused) this.sincePause = 0;
    if (this.held.length === 0) return;
    this.trim();
    this.unfinished = '';
    this.outlet.push(this.held.splice(0).join(''));
  }

  /** Gives how much is left. */
  private trim(): number {
    const lines = this.outlet.linesToKeep();
    if (lines !== undefined) this.held = seenPartOf(this.held, lines);
    this.sinceTrim = 0;
    return this.held.reduce((sum, { length }) => sum + length, 0);
  }
}
