import './unpooled-buffers';
import { boundOutput } from '@shared/terminal-bounds';
import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import { emulationOptions } from '@shared/terminal-options';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/headless';
import { logError } from '../system/files/log';
import type { Screen } from './protocol';
import { snapshot } from './snapshot';
import { coreOf } from './xterm-internals';

/** Braille dots too: a program may scatter them over its blank cells as twinkling stars. */
const BLANK = /^[\s\u2800-\u28ff]*$/;

/** Long enough that a view which is given this much of a string drops it as too long, even in surrogate pairs. */
const MAX_UNFINISHED_CHARACTERS = 4 * TERMINAL_LIMITS.stringCharacters;
/** ESC, and the single characters that open a DCS, SOS, CSI, OSC, PM or APC sequence. */
const SEQUENCE_OPENERS = '\x1b\x90\x98\x9b\x9d\x9e\x9f';
/** A line feed in the middle of a sequence acts at once, so a view must not be given it again. */
const CONTROLS_BUT_ESC = /[\x00-\x1a\x1c-\x1f]/g;

/** xterm reads bytes faster than text. It is done with them when a write returns, so every terminal shares these. */
const bytes = new Uint8Array(8 * 1024);
const encoder = new TextEncoder();

/** The PTY host's own picture of a terminal. It parses at once, so a snapshot holds all that was written. */
export class Emulator {
  readonly terminal: Terminal;
  private sequence = 0;
  /** An escape sequence that the last output stopped in the middle of. A snapshot must end with it. */
  private unfinished = '';

  constructor(
    cols: number,
    rows: number,
    scrollback: number,
    onFault: (error: unknown) => void = logError,
    platform: string = process.platform,
  ) {
    this.terminal = new Terminal({
      cols,
      rows,
      scrollback,
      ...emulationOptions(platform),
      logLevel: 'off',
      windowOptions: { getWinSizeChars: true },
    });
    this.terminal.loadAddon(new UnicodeGraphemesAddon());
    boundOutput(this.terminal, onFault);
  }

  write(data: string): void {
    const core = coreOf(this.terminal);
    this.sequence++;
    for (let done = 0; done < data.length; ) {
      const { read, written } = encoder.encodeInto(data.slice(done), bytes);
      core._writeBuffer.writeSync(bytes.subarray(0, written));
      done += read;
    }
    if (core._inputHandler._parser.currentState === 0) {
      this.unfinished = '';
      return;
    }
    let start = data.length - 1;
    while (start >= 0 && !SEQUENCE_OPENERS.includes(data.charAt(start))) start--;
    if (start >= 0) this.unfinished = data.slice(start);
    else if (this.unfinished.length < MAX_UNFINISHED_CHARACTERS) this.unfinished += data;
  }

  snapshot(withScrollback: boolean): { data: string; unfinished: string; isPastEdge: boolean } {
    const isPastEdge = this.terminal.buffer.active.cursorX >= this.terminal.cols;
    const unfinished = this.unfinished.replace(CONTROLS_BUT_ESC, '');
    return { data: snapshot(this.terminal, withScrollback), unfinished, isPastEdge };
  }

  /** How many lines of plain output replace every row. Undefined in the middle of a sequence or a link, or if only some rows scroll. */
  get linesToFill(): number | undefined {
    const { rows, options } = this.terminal;
    const { buffers, _inputHandler } = coreOf(this.terminal);
    const { scrollTop, scrollBottom } = buffers.active;
    const isUnfinished = _inputHandler._parser.currentState !== 0 || _inputHandler._curAttrData.extended.urlId !== 0;
    if (isUnfinished || scrollTop > 0 || scrollBottom < rows - 1) return undefined;
    // A screenful more, since the cursor may start at the top.
    return (options.scrollback ?? 0) + 2 * rows;
  }

  get hasScrollback(): boolean {
    return this.terminal.buffer.normal.baseY > 0;
  }

  screen(withScrollback = false): Screen {
    const buffer = this.terminal.buffer.active;
    const first = withScrollback ? 0 : buffer.baseY;
    const lines = Array.from({ length: buffer.baseY + this.terminal.rows - first }, (_, row) =>
      (buffer.getLine(first + row)?.translateToString(true) ?? '').trimEnd(),
    );
    const visible = !coreOf(this.terminal).coreService.isCursorHidden;
    return {
      lines,
      cursor: { x: buffer.cursorX, y: buffer.baseY + buffer.cursorY - first, visible },
      endsFaint: this.endsFaint(),
      bracketedPaste: this.terminal.modes.bracketedPasteMode,
      sequence: this.sequence,
    };
  }

  private endsFaint(): boolean {
    const { active } = this.terminal.buffer;
    const line = active.getLine(active.baseY + active.cursorY);
    for (let x = this.terminal.cols - 1; x >= 0; x--) {
      const cell = line?.getCell(x);
      if (cell && !BLANK.test(cell.getChars())) return cell.isDim() !== 0;
    }
    return false;
  }
}
