// Runs among a preview's own scripts, since only there can the marks of a development build be seen.

interface Fiber {
  _debugSource?: { fileName: string; lineNumber: number };
  _debugStack?: Error;
  _debugOwner?: Fiber;
}

interface Marked extends Element {
  __svelte_meta?: { loc?: { file: string; line: number; char?: number } };
  __vueParentComponent?: { type?: { __file?: string } };
}

const FRAME = /\(?((?:https?|webpack-internal):\/\/.+):(\d+):(\d+)\)?$/;
const OWNERS = 20;

/** A file and line; or, with a column, a position in a script as it was served. */
type Origin = { file: string; line?: number; column?: number };

/** The first element that the app itself wrote, and not one of its libraries. */
function ofReact(first: Fiber | undefined): Origin | undefined {
  for (let [fiber, count] = [first, 0]; fiber && count < OWNERS; [fiber, count] = [fiber._debugOwner, count + 1]) {
    if (fiber._debugSource) return { file: fiber._debugSource.fileName, line: fiber._debugSource.lineNumber };
    // From React 19 there is only the stack: the error's message, the JSX call, and then its caller.
    const [, file, line, column] = FRAME.exec(fiber._debugStack?.stack?.split('\n')[2] ?? '') ?? [];
    if (file && !file.includes('node_modules')) return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

function markOn(element: Marked): Origin | undefined {
  const [, file, line] = /^(.+):(\d+):\d+$/.exec(element.getAttribute('data-v-inspector') ?? '') ?? [];
  if (file) return { file, line: Number(line) };
  const position = element.__svelte_meta?.loc;
  // Svelte 4, which also gave the character, counted lines from 0.
  if (position) return { file: position.file, line: position.line + (position.char === undefined ? 0 : 1) };
  const component = element.__vueParentComponent?.type?.__file;
  return component
    ? { file: component }
    : ofReact(Object.entries(element).find(([key]) => key.startsWith('__reactFiber$'))?.[1]);
}

export default function originOf(selector: string): Origin | undefined {
  for (let element = document.querySelector(selector); element; element = element.parentElement) {
    const origin = markOn(element);
    if (origin) return origin;
  }
  return undefined;
}
