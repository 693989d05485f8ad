import type { Terminal } from '@xterm/headless';

// What only the PTY host uses of xterm.js beyond its public API. The version is pinned, and snapshot tests cover it.

interface Attributes {
  fg: number;
  bg: number;
}

export interface ExtendedAttributes {
  underlineStyle: number;
  underlineColor: number;
  urlId: number;
}

/** G0 to G3. Each maps a character to the one that is drawn for it. */
export type Charsets = (Record<string, string> | undefined)[];

export interface CoreLine {
  /** Three words a cell: content, foreground, background. */
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, ExtendedAttributes | undefined>;
  length: number;
  isWrapped: boolean;
}

export interface CoreBuffer {
  lines: { length: number; get(index: number): CoreLine | undefined };
  x: number;
  y: number;
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: Attributes;
  savedCharsets: Charsets;
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
}

export interface Core {
  buffers: { normal: CoreBuffer; alt: CoreBuffer; active: CoreBuffer };
  coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } };
  mouseStateService: { activeEncoding: string };
  _charsetService: { glevel: number; charsets: Charsets };
  _oscLinkService: { getLinkData(id: number): { uri: string } | undefined };
  _writeBuffer: { writeSync(data: Uint8Array): void };
  _inputHandler: {
    _curAttrData: Attributes & { extended: ExtendedAttributes };
    _parser: { currentState: number };
  };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

export const CELL = {
  codePoint: 0x1f_ffff,
  combined: 0x20_0000,
  hasContent: 0x3f_ffff,
  widthShift: 22,
} as const;

export const COLOR = { mode: 0x300_0000, palette16: 0x100_0000, palette256: 0x200_0000, all: 0x3ff_ffff } as const;

export const UNDERLINE_FLAG = 0x1000_0000;
export const HAS_EXTENDED_FLAG = 0x1000_0000;

/** Flag bits in the two attribute words, with the SGR code that sets each. */
export const FOREGROUND_FLAGS = [
  [0x400_0000, 7],
  [0x800_0000, 1],
  [0x2000_0000, 5],
  [0x4000_0000, 8],
  [0x8000_0000, 9],
] as const;
export const BACKGROUND_FLAGS = [
  [0x400_0000, 3],
  [0x800_0000, 2],
  [0x4000_0000, 53],
] as const;
