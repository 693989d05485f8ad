import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import {
  BACKGROUND_FLAGS,
  CELL,
  COLOR,
  type Core,
  type CoreBuffer,
  type CoreLine,
  type ExtendedAttributes,
  FOREGROUND_FLAGS,
  HAS_EXTENDED_FLAG,
  UNDERLINE_FLAG,
} from './xterm-internals';

/** Draws a buffer's cells as the text and escape sequences that reproduce them. */
export class CellWriter {
  private fg = 0;
  private bg = 0;
  private extended: ExtendedAttributes | undefined;
  private link = '';
  /** An address is repeated for each stretch of cells, so two links that alternate would make a huge snapshot. */
  private linkCharacters = 0;
  private readonly styles = new Map<string, string>();

  constructor(
    private readonly core: Core,
    private readonly cols: number,
  ) {}

  /**
   * From row `first` to the end, starting at the top left of an empty screen. It goes from the last row back, so
   * that past `maxCharacters` the oldest scrollback is what is left out. Each row starts and ends with a plain pen.
   */
  rows(buffer: CoreBuffer, first: number, end: number, maxCharacters: number = Number.POSITIVE_INFINITY): string {
    const parts: string[] = [];
    let length = 0;
    for (let row = end - 1; row >= first; row--) {
      const line = buffer.lines.get(row);
      if (!line) continue;
      const next = row + 1 < end ? buffer.lines.get(row + 1) : undefined;
      let text = this.line(line) + this.plainPen();
      if (next) text += next.isWrapped ? this.wrap(line, next) : '\r\n';
      length += text.length;
      if (length > maxCharacters && row < buffer.ybase) break;
      parts.push(text);
    }
    return parts.reverse().join('');
  }

  private plainPen(): string {
    return this.fg || this.bg || this.extended ? this.pen(0, 0) : '';
  }

  /** Draws the last cell of a row again, which leaves the cursor past the edge, about to wrap. */
  private lastCell(line: CoreLine): string {
    const isWide = (line._data[(this.cols - 1) * 3] ?? 0) >>> CELL.widthShift === 0;
    const column = this.cols - (isWide ? 2 : 1);
    return this.hasContent(line, column) ? `\x1b[${column + 1}G${this.cells(line, column, this.cols)}` : '';
  }

  /** The sequences that change the pen to these attributes. */
  pen(fg: number, bg: number, extended?: ExtendedAttributes): string {
    const mayLink = this.linkCharacters < TERMINAL_LIMITS.snapshotLinkCharacters;
    const link = (mayLink && extended?.urlId && this.core._oscLinkService.getLinkData(extended.urlId)?.uri) || '';
    const linkChange = link === this.link ? '' : `\x1b]8;;${link}\x1b\\`;
    this.linkCharacters += linkChange.length;
    [this.fg, this.bg, this.extended, this.link] = [fg, bg, extended, link];
    if (extended) return linkChange + styleSequence(fg, bg, extended);
    const key = `${fg},${bg}`;
    let style = this.styles.get(key);
    if (!style) {
      style = styleSequence(fg, bg);
      this.styles.set(key, style);
    }
    return linkChange + style;
  }

  private hasContent(line: CoreLine, column: number): boolean {
    return ((line._data[column * 3] ?? 0) & CELL.hasContent) !== 0;
  }

  private line(line: CoreLine): string {
    let end = Math.min(line.length, this.cols);
    while (end > 0 && !this.hasContent(line, end - 1) && !((line._data[end * 3 - 1] ?? 0) & COLOR.all)) end--;
    return this.cells(line, 0, end);
  }

  private cells(line: CoreLine, start: number, end: number): string {
    const data = line._data;
    let text = '';
    for (let column = start; column < end; ) {
      const content = data[column * 3] ?? 0;
      const bg = data[column * 3 + 2] ?? 0;
      if (content & CELL.hasContent) {
        const fg = data[column * 3 + 1] ?? 0;
        const extended = bg & HAS_EXTENDED_FLAG ? line._extendedAttrs[column] : undefined;
        if (fg !== this.fg || bg !== this.bg || extended !== this.extended) text += this.pen(fg, bg, extended);
        const code = content & CELL.codePoint;
        if (code < 0x300 && !(content & CELL.combined)) text += String.fromCharCode(code);
        else text += content & CELL.combined ? line._combined[column] : String.fromCodePoint(code);
        column += content >>> CELL.widthShift || 1;
        continue;
      }
      // Cells that were never written, or were erased: they have a background and nothing else.
      const color = bg & COLOR.all;
      const from = column;
      while (column < end && !this.hasContent(line, column) && ((data[column * 3 + 2] ?? 0) & COLOR.all) === color) {
        column++;
      }
      if (color) text += `${this.pen(0, color)}\x1b[${column - from}X`;
      text += `\x1b[${column - from}C`;
    }
    return text;
  }

  /** Moves to the next row by running over the edge, which is the only way to mark it as a continuation. */
  private wrap(line: CoreLine, next: CoreLine): string {
    const last = this.cols - 1;
    const isFull = this.hasContent(line, last) || (line._data[last * 3] ?? 0) >>> CELL.widthShift === 0;
    const isPlain = ((next._data[0] ?? 0) & CELL.hasContent) < 0x300 && !((next._data[2] ?? 0) & COLOR.all);
    if (isFull && this.hasContent(line, last) && this.hasContent(next, 0) && isPlain) return '';
    const overEdge = ' \r\x1b[X';
    if (isFull) return this.lastCell(line) + this.pen(0, 0) + overEdge;
    const erase = `${this.pen(0, (line._data[last * 3 + 2] ?? 0) & COLOR.all)}\x1b[X`;
    return `\x1b[${this.cols}G\x1b[0m ${overEdge}\x1b[A\x1b[${this.cols}G${erase}${this.pen(0, 0)}\x1b[B\r`;
  }
}

function styleSequence(fg: number, bg: number, extended?: ExtendedAttributes): string {
  let codes = `0${colorCodes(fg, 30)}${colorCodes(bg, 40)}`;
  for (const [flag, code] of FOREGROUND_FLAGS) if (fg & flag) codes += `;${code}`;
  for (const [flag, code] of BACKGROUND_FLAGS) if (bg & flag) codes += `;${code}`;
  if (fg & UNDERLINE_FLAG) {
    codes +=
      extended && !extended.urlId ? `;4:${extended.underlineStyle}${colorCodes(extended.underlineColor, 50)}` : ';4';
  }
  return `\x1b[${codes}m`;
}

function colorCodes(word: number, base: number): string {
  const mode = word & COLOR.mode;
  if (!mode) return '';
  if (mode === COLOR.palette16) return `;${base + (word & 7) + (word & 8 ? 60 : 0)}`;
  if (mode === COLOR.palette256) return `;${base + 8};5;${word & 0xff}`;
  return `;${base + 8};2;${(word >> 16) & 0xff};${(word >> 8) & 0xff};${word & 0xff}`;
}
