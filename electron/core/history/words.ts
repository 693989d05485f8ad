const NOT_ASCII = /[^\x00-\x7f]+/g;
/** Scripts in which a word may stand anywhere in a run of letters. */
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{323af}]+/gu;
const SYMBOL = /[^\p{L}\p{N}\p{M}\s]/gu;
/** What the index's tokenizer takes for a word. */
const WORD = /[a-z0-9\x80-\uffff]+/g;
/** No script stacks this many marks on a letter, and normalising an endless stack takes minutes. */
const EXCESS_MARK = /\p{M}(?<=\p{M}{31})/gu;
const SNIPPET_BEFORE = 40;
const SNIPPET_AFTER = 140;
const KNOWN_RUNS = 20_000;

function foldRun(run: string): string {
  const bare = run
    .replace(EXCESS_MARK, '')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '');
  return bare.normalize('NFC').toLowerCase().replace(/[‘’]/g, "'").replaceAll('ς', 'σ');
}

/** Text without the differences that a search ignores: case, accents, width and how Unicode composes them. */
export function fold(text: string): string {
  return text.replace(NOT_ASCII, foldRun).toLowerCase();
}

/** Cuts a run of an unspaced script into overlapping pairs, so that any one or two characters start a word. */
function paired(run: string): string {
  const characters = [...run];
  return ` ${characters.map((character, at) => character + (characters[at + 1] ?? '')).join(' ')} `;
}

const knownRuns = new Map<string, string>();

function wordsOfRun(run: string): string {
  const known = knownRuns.get(run);
  if (known !== undefined) return known;
  const words = foldRun(run).replace(/\s/g, ' ').replace(SYMBOL, ' $& ').replace(UNSPACED, paired);
  if (knownRuns.size > KNOWN_RUNS) knownRuns.clear();
  // V8 keeps a substring of 13 characters or more as a view, which would hold the whole text in memory.
  if (run.length < 13) knownRuns.set(run, words);
  return words;
}

/** The index's tokenizer is the quick one, which knows only ASCII. This does its work for every other script. */
export function indexedWords(text: string): string {
  return text.replace(NOT_ASCII, wordsOfRun);
}

export interface Snippet {
  text: string;
  start: number;
  end: number;
}

/** What the user typed. Each piece between spaces must be there as typed, from the start of a word. */
export class Query {
  private readonly terms: string[];

  constructor(typed: string) {
    this.terms = [
      ...new Set(
        fold(typed)
          .split(/[\s\0]+/)
          .filter(Boolean),
      ),
    ];
  }

  get isEmpty(): boolean {
    return this.terms.length === 0;
  }

  /** Narrows the search to chunks that may match; empty if it cannot. Nothing typed becomes syntax. */
  get expression(): string {
    const words = this.terms.flatMap((term) => {
      const found = indexedWords(term).match(WORD) ?? [];
      // The last character of an unspaced run stands alone here, and opens a pair in the text.
      return found.flatMap((word, at) => {
        // Nearly every chunk has a word that starts with any one letter.
        if (at === found.length - 1 && /^\w$/.test(word)) return [];
        if ([...word].length > 1 || word.search(UNSPACED) < 0)
          return at === found.length - 1 ? `"${word}"*` : `"${word}"`;
        return found[at - 1]?.endsWith(word) ? [] : `"${word}"*`;
      });
    });
    return [...new Set(words)].join(' ');
  }

  /** The text around the match, on one line; undefined if it does not match. */
  snippetOf(text: string): Snippet | undefined {
    const folded = fold(text);
    if (!this.terms.every((term) => folded.includes(term))) return undefined;
    const whole = this.terms.join(' ');
    const term = folded.includes(whole) ? whole : (this.terms[0] ?? '');
    const at = folded.indexOf(term);
    const [start, end] = [unfoldedIndex(text, at), unfoldedIndex(text, at + term.length)];
    const line = (part: string): string =>
      part
        .toWellFormed()
        .replace(/^\ufffd|\ufffd$/g, '')
        .replace(/[\s\p{Cc}]+/gu, ' ');
    const before =
      (start > SNIPPET_BEFORE ? '…' : '') + line(text.slice(Math.max(0, start - SNIPPET_BEFORE), start)).trimStart();
    const match = line(text.slice(start, end));
    const after = line(text.slice(end, end + SNIPPET_AFTER)).trimEnd() + (end + SNIPPET_AFTER < text.length ? '…' : '');
    return { text: before + match + after, start: before.length, end: before.length + match.length };
  }
}

/** Folding changes lengths. This finds the longest start of `text` that folds to no more than `length`. */
function unfoldedIndex(text: string, length: number): number {
  if (text.search(NOT_ASCII) < 0) return length;
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fold(text.slice(0, middle)).length <= length) low = middle;
    else high = middle - 1;
  }
  return low;
}
