import './unpooled-buffers';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/headless';
import type { Screen } from './protocol';
import { snapshot } from './snapshot';
import { coreOf } from './xterm-internals';

const MAX_UNFINISHED_CHARACTERS = 1 << 20;

/** The host's own picture of a terminal. It parses at once, so it is never behind the stream. */
export class Emulator {
  readonly terminal: Terminal;
  private sequence = 0;
  /** An escape sequence that the last output stopped in the middle of. A snapshot must end with it. */
  private unfinished = '';

  constructor(cols: number, rows: number, scrollback: number) {
    this.terminal = new Terminal({
      cols,
      rows,
      scrollback,
      allowProposedApi: true,
      logLevel: 'off',
      windowOptions: { getWinSizeChars: true },
    });
    this.terminal.loadAddon(new UnicodeGraphemesAddon());
  }

  write(data: string): void {
    const core = coreOf(this.terminal);
    this.sequence++;
    core._writeBuffer.writeSync(data);
    if (core._inputHandler._parser.currentState === 0) {
      this.unfinished = '';
      return;
    }
    const start = data.lastIndexOf('\x1b');
    if (start >= 0) this.unfinished = data.slice(start);
    else if (this.unfinished.length < MAX_UNFINISHED_CHARACTERS) this.unfinished += data;
  }

  snapshot(withScrollback: boolean): { data: string; unfinished: string; isPastEdge: boolean } {
    const isPastEdge = this.terminal.buffer.active.cursorX >= this.terminal.cols;
    return { data: snapshot(this.terminal, withScrollback), unfinished: this.unfinished, isPastEdge };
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
      bracketedPaste: this.terminal.modes.bracketedPasteMode,
      sequence: this.sequence,
    };
  }
}
