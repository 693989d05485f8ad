// Turns what a program has printed into lines, as a terminal would leave them, with their colours.

/** Spinners and progress bars redraw at most a screen's rows. */
export const LOG_SCREEN = { columns: 120, rows: 40 };
/** A longer line is broken, so that no one line is slow to search or draw. */
const LINE_CHARACTERS = 2000;
const UNFINISHED_CHARACTERS = 4096;

const CONTROL =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]|\r*\n|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const UNFINISHED = /(?:\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b\n]*\x1b?|[ -/]*)|\r)$/;
const STYLE = /\x1b\[([\d;:]*)m/g;

/** A colour is one of the terminal's 256, or red, green and blue. */
type Color = number | [number, number, number];

export interface Style {
  color?: Color;
  background?: Color;
  isBold?: boolean;
  isDim?: boolean;
  isItalic?: boolean;
  isUnderlined?: boolean;
  isInverse?: boolean;
}

const SWITCHES: Record<number, Style> = {
  1: { isBold: true },
  2: { isDim: true },
  3: { isItalic: true },
  4: { isUnderlined: true },
  7: { isInverse: true },
  22: { isBold: false, isDim: false },
  23: { isItalic: false },
  24: { isUnderlined: false },
  27: { isInverse: false },
  39: { color: undefined },
  49: { background: undefined },
};

function restyled(before: Style, parameters: string): Style {
  let style = { ...before };
  const codes = parameters.replace(/:2::/g, ':2:').split(/[;:]/).map(Number);
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, shade] = [Math.floor(code / 10), code % 10];
    const layer = tens === 3 || tens === 9 ? 'color' : tens === 4 || tens === 10 ? 'background' : undefined;
    if (code === 0) style = {};
    else if (layer && shade < 8) style[layer] = shade + (tens >= 9 ? 8 : 0);
    else if (layer && shade === 8) {
      const isRgb = codes.shift() === 2;
      const [first = 0, green = 0, blue = 0] = codes.splice(0, isRgb ? 3 : 1);
      style[layer] = isRgb ? [first, green, blue] : first;
    } else Object.assign(style, SWITCHES[code]);
  }
  return style;
}

/** A line of `LogLines` as runs of one style. The style that it ends in is the next line's `before`. */
export function styledRuns(line: string, before: Style): { runs: { text: string; style: Style }[]; after: Style } {
  const runs = [];
  let style = before;
  for (const [at, part] of line.split(STYLE).entries()) {
    if (at % 2 === 1) style = restyled(style, part);
    else if (part) runs.push({ text: part, style });
  }
  return { runs, after: style };
}

export function withoutStyles(line: string): string {
  return line.includes('\x1b') ? line.replace(STYLE, '') : line;
}

/** Takes a log piece by piece. Its lines keep no control sequence but those that set a style. */
export class LogLines {
  readonly lines: string[] = [''];
  private row = 0;
  /** The cursor has gone back to the line's start, so the next text replaces the line. */
  private isAtStart = false;
  private unfinished = '';

  write(piece: string): void {
    const whole = this.unfinished + piece;
    this.unfinished = UNFINISHED.exec(whole.slice(-UNFINISHED_CHARACTERS))?.[0] ?? '';
    const text = whole.slice(0, whole.length - this.unfinished.length);
    let end = 0;
    for (const { 0: sequence, 1: parameters = '', 2: final, index } of text.matchAll(CONTROL)) {
      this.print(text.slice(end, index));
      end = index + sequence.length;
      if (sequence.endsWith('\n')) this.moveTo(this.row + 1);
      else if (sequence === '\r') this.isAtStart = true;
      else if (final) this.act(final, parameters);
    }
    this.print(text.slice(end));
  }

  /** Takes lines out of the middle. */
  shortenTo(count: number): void {
    const excess = this.lines.length - count;
    if (excess <= 0) return;
    this.lines.splice(count / 5, excess + 1, '\x1b[0m[Lines are left out here.]');
    this.row -= excess;
  }

  private act(final: string, parameters: string): void {
    const count = Math.min(Number(parameters) || 1, LOG_SCREEN.rows);
    if (final === 'm' && /^[\d;:]{0,60}$/.test(parameters)) this.addStyle(`\x1b[${parameters}m`);
    else if (final === 'A' || final === 'F')
      this.moveTo(Math.max(0, this.row - count, this.lines.length - LOG_SCREEN.rows));
    else if (final === 'B' || final === 'E') this.moveTo(Math.min(this.row + count, this.lines.length - 1));
    else if (final === 'G' && count === 1) this.isAtStart = true;
    else if (final === 'K' && (this.isAtStart || Number(parameters) > 0)) this.erase();
    else if (final === 'J' && !Number(parameters)) {
      this.lines.length = this.row + 1;
      if (this.isAtStart) this.erase();
    }
  }

  private addStyle(sequence: string): void {
    if ((this.lines[this.row]?.length ?? 0) >= 2 * LINE_CHARACTERS) this.moveTo(this.row + 1);
    this.lines[this.row] += sequence;
  }

  /** The last few styles stay, since they hold for the text that comes next. */
  private erase(): void {
    this.lines[this.row] = this.lines[this.row]?.match(STYLE)?.slice(-6).join('') ?? '';
    this.isAtStart = false;
  }

  private print(text: string): void {
    if (text && this.isAtStart) this.erase();
    for (let at = 0; at < text.length; ) {
      if ((this.lines[this.row]?.length ?? 0) >= LINE_CHARACTERS) {
        this.moveTo(this.row + 1);
        this.erase();
      }
      const room = LINE_CHARACTERS - (this.lines[this.row]?.length ?? 0);
      // Not between the two halves of one character.
      const end = at + room + (/[\udc00-\udfff]/.test(text.charAt(at + room)) ? 1 : 0);
      this.lines[this.row] += text.slice(at, end);
      at = end;
    }
  }

  private moveTo(row: number): void {
    this.row = row;
    this.isAtStart = row < this.lines.length;
    if (!this.isAtStart) this.lines.push('');
  }
}

/** A whole log's lines, as plain text. */
export function plainLines(log: string): string[] {
  const parsed = new LogLines();
  parsed.write(log);
  return parsed.lines.map((line) => withoutStyles(line).trimEnd());
}
