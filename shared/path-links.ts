/** A path as it is written in some text. Whether there is such a file is for the core to say. */
export interface WrittenPath {
  path: string;
  line?: number;
  column?: number;
  /** Where it is in the text, with its line and column. */
  start: number;
  end: number;
}

const MAX_PATH_CHARACTERS = 1000;
/** Either something in quotes, which may hold spaces, or a run of what paths are made of. */
const CANDIDATE = /(["'`])([^"'`\n]{1,1000})\1|(?:\b[A-Za-z]:(?=[\\/]))?[^\s"'`:;,<>|*?=#{}│]+/gu;
/** As compilers, test runners, Python and code hosts write it. */
const LINE_SUFFIX =
  /^(?::(\d{1,7})(?::(\d{1,5}))?(?:[-–]\d{1,7})?|#L(\d{1,7})(?:-L?\d{1,7})?|["'`]?, line (\d{1,7})|\((\d{1,7})(?:, ?(\d{1,5}))?\))/;
const WHOLE_PATH = /^(~?\/|[A-Za-z]:[\\/])/;
/** The next word, after a single space. It is not the start of another whole path. */
const NEXT_WORD = /^ (?![/~])[^\s"'`:;,<>|*?=#{}│]+/u;
const MAX_SPACES = 6;
const BRACKETS: Record<string, string> = { '(': ')', '[': ']' };

/** A bracket that is closed within the path is part of it, as in `app/[id]/page.tsx`. One around it is not. */
function withoutBrackets(word: string): { skipped: number; path: string } {
  const open: number[] = [];
  let end = word.length;
  for (let at = 0; at < end; at++) {
    const character = word.charAt(at);
    if (character in BRACKETS) open.push(at);
    else if (character === ')' || character === ']') {
      const from = open.pop();
      if (from === undefined) end = at;
      // Such as "Update(src/cart.ts)", or the "(12)" of a line.
      else if (/^[.!]*$/.test(word.slice(at + 1)) && open.length === 0) {
        if (/^\d+$/.test(word.slice(from + 1, at))) end = from;
        else return { skipped: from + 1, path: word.slice(from + 1, at) };
      }
    }
  }
  const [unclosed = -1] = open;
  if (/^\d+$/.test(word.slice(unclosed + 1)) && unclosed > 0) return { skipped: 0, path: word.slice(0, unclosed) };
  return { skipped: unclosed + 1, path: word.slice(unclosed + 1, end).replace(/[.!]+$/, '') };
}

function written(text: string, path: string, start: number): WrittenPath[] {
  const [suffix = '', ...numbers] = LINE_SUFFIX.exec(text.slice(start + path.length, start + path.length + 40)) ?? [];
  const [line, column] = numbers.filter(Boolean).map(Number);
  // A bare word counts only with a line, as in "Makefile:4". Two slashes begin the rest of an address.
  const isLikePath = (/[./\\]/.test(path) || line !== undefined) && /\p{L}/u.test(path) && !path.startsWith('//');
  return isLikePath ? [{ path, line, column, start, end: start + path.length + suffix.length }] : [];
}

/** What a whole path with no quotes may be, if the spaces after its first word are part of it. The longest comes first. */
function withSpaces(text: string, start: number, end: number): WrittenPath[] {
  const found: WrittenPath[] = [];
  for (let spaces = 0, at = end; spaces < MAX_SPACES; spaces++) {
    const [word] = NEXT_WORD.exec(text.slice(at, start + MAX_PATH_CHARACTERS)) ?? [];
    if (!word) break;
    at += word.length;
    const { skipped, path } = withoutBrackets(text.slice(start, at));
    if (skipped === 0 && / .*[./\\]/.test(path) && path !== found[0]?.path)
      found.unshift(...written(text, path, start));
  }
  return found;
}

/** In order. One with spaces comes before those within it. */
export function pathsIn(text: string, offset = 0, whole: string = text): WrittenPath[] {
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: word, 2: quoted, index }) => {
    const start = offset + index;
    if (word.length > MAX_PATH_CHARACTERS + 2) return [];
    if (quoted === undefined) {
      const { skipped, path } = withoutBrackets(word);
      const longer = WHOLE_PATH.test(path) ? withSpaces(whole, start + skipped, start + word.length) : [];
      return [...longer, ...written(whole, path, start + skipped)];
    }
    const spaced = quoted.includes(' ') ? written(whole, quoted.replace(/(:\d+){1,2}$/, ''), start + 1) : [];
    return [...spaced, ...pathsIn(quoted, start + 1, whole)];
  });
}

/** The place that a link's address names, if it is a file's. */
export function pathInAddress(address: string): Omit<WrittenPath, 'start' | 'end'> | undefined {
  const [, path = '', line, column] =
    /^(.*?)(?:(?::|#L)(\d{1,7})(?::(\d{1,5})|-L?\d+)?|#.*)?$/s.exec(address.slice(0, 4096)) ?? [];
  const local = path.replace(/^file:\/\/[^/]*/i, '').replace(/^\/(?=[A-Za-z]:)/, '');
  if (!local || /^([a-z][a-z\d+.-]+:|\/\/)/i.test(local)) return undefined;
  try {
    return { path: decodeURIComponent(local), line: Number(line) || undefined, column: Number(column) || undefined };
  } catch {
    return undefined;
  }
}
