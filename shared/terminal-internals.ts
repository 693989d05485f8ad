// What the host and the view both use of xterm.js beyond its public API. The version is pinned.

interface BufferLine {
  /** The text of each cell that holds more than one code point. */
  _combined: Record<number, string>;
  getString(column: number): string;
  getWidth(column: number): number;
  addCodepointToCell(column: number, codePoint: number, width: number): void;
}

interface ScreenBuffer {
  x: number;
  y: number;
  ybase: number;
  lines: { get(row: number): BufferLine | undefined };
  _reflow(cols: number, rows: number): void;
}

/** Collects the string of an OSC or DCS sequence. */
export interface StringParser {
  put(data: Uint32Array, start: number, end: number): void;
  reset(): void;
}

/** A handler gives false to pass the sequence on to xterm's own, with any change that it made to the parameters. */
interface Parser {
  /** About the character just printed. Bits 1 and 2 are its width. */
  precedingJoinState: number;
  _oscParser: StringParser & { _id: number; start(): void };
  _dcsParser: StringParser & { hook(id: number, parameters: unknown): void };
  registerCsiHandler(id: { final: string }, handler: (given: { params: Int32Array }) => boolean): void;
  reset(): void;
}

interface LinkService {
  /** Oldest first. xterm forgets a link when the last of its `lines` is disposed. */
  _dataByLinkId: Map<number, { lines: { dispose(): void }[] }>;
  registerLink(link: unknown): number;
  addLineToLink(id: number, row: number): void;
}

interface Internals {
  buffers: { active: ScreenBuffer };
  _inputHandler: { _parser: Parser; parse(data: unknown, promiseResult?: boolean): unknown };
  _oscLinkService: LinkService;
}

/** What the headless terminal and the visible one have in common. */
export interface AnyTerminal {
  cols: number;
  rows: number;
  parser: {
    registerOscHandler(id: number, handler: (data: string) => boolean): unknown;
    registerEscHandler(id: { final: string }, handler: () => boolean): unknown;
  };
}

export function internalsOf(terminal: AnyTerminal): Internals {
  return (terminal as unknown as { _core: Internals })._core;
}
