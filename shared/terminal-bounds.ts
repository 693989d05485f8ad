import { type AnyTerminal, internalsOf, type StringParser } from './terminal-internals';
import { TERMINAL_LIMITS } from './terminal-limits';

const COPY_OSC = 52;
/** Base64 takes four characters for three bytes, and the sequence has a few of its own. */
const COPY_CHARACTERS = Math.ceil(TERMINAL_LIMITS.copyBytes / 3) * 4 + '52;c;'.length;
/** xterm searches the rows that it knows a link to be on for every character of the link. */
const ROWS_PER_LINK = 4;

/**
 * Makes a terminal safe to feed any output: xterm.js by itself hangs, swells or stops on some. The host and the
 * view both call this, so that they still agree on every cell.
 */
export function boundOutput(terminal: AnyTerminal, onFault: (error: unknown) => void): void {
  boundCounts(terminal);
  boundCells(terminal);
  boundStrings(terminal);
  boundLinks(terminal);
  surviveRewrap(terminal);
  surviveFaults(terminal, onFault);
}

/** xterm loops as often as these sequences say, up to two billion times. It bounds the other counts itself. */
function boundCounts(terminal: AnyTerminal): void {
  const { buffers, _inputHandler } = internalsOf(terminal);
  const parser = _inputHandler._parser;
  const bound = (final: string, most: () => number): void =>
    parser.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0] ?? 0, most());
      return false;
    });
  // Scroll up, scroll down (which has two names), insert lines, delete lines.
  for (const final of 'ST^LM') bound(final, () => terminal.rows);
  // Tab forward, tab back.
  for (const final of 'IZ') bound(final, () => terminal.cols);
  // Repeat the last character, which costs more the more code points it has.
  bound('b', () => {
    const { x, y, ybase, lines } = buffers.active;
    const repeated = lines.get(ybase + y)?.getString(x - ((parser.precedingJoinState >> 1) & 3));
    return Math.floor((terminal.cols * terminal.rows) / (repeated?.length || 1));
  });
}

/** Combining marks would make one cell grow for ever. */
function boundCells(terminal: AnyTerminal): void {
  const lineClass = unchangedClassOf(internalsOf(terminal).buffers.active.lines.get(0));
  if (!lineClass) return;
  const add = lineClass.addCodepointToCell;
  lineClass.addCodepointToCell = function (column, codePoint, width) {
    const text = this.getString(column);
    // A mark that widens the cell is kept, or a snapshot would draw the cell narrow and shift the rest of its row.
    if (text.length >= TERMINAL_LIMITS.cellCharacters && width <= this.getWidth(column)) return;
    add.call(this, column, codePoint, width);
    // V8 keeps the result of xterm's `+=` as a chain of its parts, at five times the memory. `join` makes one string.
    if (text) this._combined[column] = [text, String.fromCodePoint(codePoint)].join('');
  };
}

/** xterm would collect ten million characters for each handler, which takes hundreds of megabytes. */
function boundStrings(terminal: AnyTerminal): void {
  const { _oscParser: osc, _dcsParser: dcs } = internalsOf(terminal)._inputHandler._parser;
  let length = 0;
  const [startOsc, startDcs] = [osc.start.bind(osc), dcs.hook.bind(dcs)];
  osc.start = () => {
    length = 0;
    startOsc();
  };
  dcs.hook = (id, parameters) => {
    length = 0;
    startDcs(id, parameters);
  };
  const bound = (parser: StringParser, most: () => number): void => {
    const put = parser.put.bind(parser);
    parser.put = (data, start, end) => {
      put(data, start, end);
      length += end - start;
      // After a reset, it passes over the rest of the string and calls no handler.
      if (length > most()) parser.reset();
    };
  };
  bound(osc, () => (osc._id === COPY_OSC ? COPY_CHARACTERS : TERMINAL_LIMITS.stringCharacters));
  bound(dcs, () => TERMINAL_LIMITS.stringCharacters);
}

/** xterm keeps every OSC 8 link until its row is gone, and visits them all each time that the screen scrolls. */
function boundLinks(terminal: AnyTerminal): void {
  const service = internalsOf(terminal)._oscLinkService;
  const links = service._dataByLinkId;
  const keepNewest = (count: number): void => {
    for (const { lines } of links.values()) {
      if (links.size <= count) return;
      for (const line of [...lines]) line.dispose();
    }
  };
  const [register, addLine] = [service.registerLink.bind(service), service.addLineToLink.bind(service)];
  service.registerLink = (link) => {
    const id = register(link);
    keepNewest(TERMINAL_LIMITS.links);
    return id;
  };
  service.addLineToLink = (id, row) => {
    addLine(id, row);
    const lines = links.get(id)?.lines;
    if (lines && lines.length > ROWS_PER_LINK) lines[0]?.dispose();
  };
  terminal.parser.registerOscHandler(8, (link) => link.length > TERMINAL_LIMITS.linkCharacters);
  // A full reset makes a new scrollback, and a link left in the old one would keep all of that in memory.
  terminal.parser.registerEscHandler({ final: 'c' }, () => {
    keepNewest(0);
    return false;
  });
}

/** xterm can throw while it wraps rows of wide characters to a new width, and would be left half resized. */
function surviveRewrap(terminal: AnyTerminal): void {
  const bufferClass = unchangedClassOf(internalsOf(terminal).buffers.active);
  if (!bufferClass) return;
  const rewrap = bufferClass._reflow;
  bufferClass._reflow = function (cols, rows) {
    try {
      rewrap.call(this, cols, rows);
    } catch {
      // The resize goes on, with the rows broken where they were before. Some of their text may show twice.
    }
  };
}

/** After an exception xterm would queue all further output and parse none. Now only the rest of that write is lost. */
function surviveFaults(terminal: AnyTerminal, onFault: (error: unknown) => void): void {
  const handler = internalsOf(terminal)._inputHandler;
  const parse = handler.parse.bind(handler);
  handler.parse = (data, promiseResult) => {
    try {
      return parse(data, promiseResult);
    } catch (error) {
      handler._parser.reset();
      return onFault(error);
    }
  };
}

const changedClasses = new WeakSet<object>();

/** xterm keeps making new rows and buffers, so it is their class that is changed. This gives each class only once. */
function unchangedClassOf<T>(instance: T): T | undefined {
  const prototype = Object.getPrototypeOf(instance);
  if (changedClasses.has(prototype)) return undefined;
  changedClasses.add(prototype);
  return prototype;
}
