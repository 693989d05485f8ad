import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import type { Terminal } from '@xterm/headless';
import { CellWriter } from './snapshot-cells';
import { type Charsets, type Core, type CoreBuffer, coreOf, HAS_EXTENDED_FLAG } from './xterm-internals';

const MOUSE_MODES = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 };
const CURSOR_STYLES: Record<string, number> = { block: 2, underline: 4, bar: 6 };

/**
 * The output that takes a freshly reset terminal of the same size to this one's state. xterm's own serialiser
 * loses the mouse encoding, a hidden cursor, the scroll region, the saved cursor and links.
 */
export function snapshot(terminal: Terminal, withScrollback: boolean): string {
  const core = coreOf(terminal);
  const { normal, alt, active } = core.buffers;
  const writer = new CellWriter(core, terminal.cols);
  const { rows } = terminal;
  const { snapshotCharacters, snapshotCharactersPerRow } = TERMINAL_LIMITS;
  const maxCharacters = Math.max(snapshotCharacters, snapshotCharactersPerRow * normal.lines.length);

  let output = writer.rows(normal, withScrollback ? 0 : normal.ybase, normal.ybase + rows, maxCharacters);
  output += saveCursor(normal, writer) + margins(normal);
  if (active === alt) {
    // Mode 47 switches buffers without touching the cursor that was just saved.
    output += `${moveTo(normal.y, normal.x)}${writer.pen(0, 0)}\x1b[?47h\x1b[H${writer.rows(alt, 0, rows)}`;
    output += saveCursor(alt, writer) + margins(alt);
  }

  const { originMode } = terminal.modes;
  if (originMode) output += '\x1b[?6h';
  output += moveTo(active.y - (originMode ? active.scrollTop : 0), active.x);

  const pen = core._inputHandler._curAttrData;
  output += writer.pen(pen.fg, pen.bg, pen.bg & HAS_EXTENDED_FLAG ? pen.extended : undefined);
  return output + modes(terminal, core) + charsets(core._charsetService.charsets, core._charsetService.glevel);
}

function moveTo(row: number, column: number): string {
  return `\x1b[${Math.max(row, 0) + 1};${column + 1}H`;
}

function margins(buffer: CoreBuffer): string {
  return `\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r`;
}

/** Some modes are saved with the cursor. This must come before the margins, from which origin mode counts rows. */
function saveCursor(buffer: CoreBuffer, writer: CellWriter): string {
  const { fg, bg } = buffer.savedCurAttrData;
  const sets = charsets(buffer.savedCharsets, buffer.savedGlevel);
  return [
    buffer.savedOriginMode ? '\x1b[?6h' : '',
    buffer.savedWraparoundMode ? '' : '\x1b[?7l',
    `${sets}${moveTo(buffer.savedY - buffer.ybase, buffer.savedX)}${writer.pen(fg, bg)}\x1b7`,
    '\x1b[?6l\x1b[?7h\x1b(B\x1b)B\x0f',
  ].join('');
}

function modes({ modes: set }: Terminal, core: Core): string {
  const privateModes = [
    set.applicationCursorKeysMode && 1,
    set.reverseWraparoundMode && 45,
    set.applicationKeypadMode && 66,
    set.sendFocusMode && 1004,
    set.bracketedPasteMode && 2004,
    MOUSE_MODES[set.mouseTrackingMode],
    MOUSE_ENCODINGS[core.mouseStateService.activeEncoding],
  ];
  const { cursorStyle, cursorBlink } = core.coreService.decPrivateModes;
  return [
    ...privateModes.filter(Boolean).map((mode) => `\x1b[?${mode}h`),
    set.insertMode ? '\x1b[4h' : '',
    set.wraparoundMode ? '' : '\x1b[?7l',
    core.coreService.isCursorHidden ? '\x1b[?25l' : '\x1b[?25h',
    cursorStyle ? `\x1b[${(CURSOR_STYLES[cursorStyle] ?? 2) - (cursorBlink ? 1 : 0)} q` : '',
  ].join('');
}

/** Line drawing is the one character set that programs still switch to. */
function charsets(sets: Charsets, glevel: number): string {
  const select = (level: number, prefix: string): string => (sets[level]?.q === '─' ? `\x1b${prefix}0` : '');
  return select(0, '(') + select(1, ')') + (glevel === 1 ? '\x0e' : '');
}
