import { createHash } from 'node:crypto';
import { cleanTitle } from '@shared/titles';
import { LineSplitter, parseLine, readBlocks, readRange } from '../system/files/lines';
import type { Passage, Source, TimeSpan } from './history-store';
import { newPassage, PASSAGE_BYTES } from './history-store';

const FINGERPRINT_BYTES = 256;
const UNKNOWN_KINDS_NAMED = 5;
export const CUT_OFF = 'Its last line is cut off.';

/** What is known of a whole file's rewinds. Unlike a format's state, it is not kept with each passage, so it may grow. */
export interface Rewinds {
  /** The prompts that the user could go back to, by what they follow. */
  prompts: Record<string, { id: string; at: number }>;
  spans: TimeSpan[];
}

/** Where a rewind removes nothing, the conversation goes on from the record that an earlier prompt followed. */
export function noteBranch(
  { prompts, spans }: Rewinds,
  { id, parentId, at, isPrompt }: { id: string; parentId: string | null; at: number; isPrompt: boolean },
): void {
  const key = `after ${parentId}`;
  const earlier = prompts[key];
  if (earlier && earlier.id !== id) {
    spans.push({ from: earlier.at, until: at });
    delete prompts[key];
  }
  if (isPrompt) prompts[key] = { id, at };
}

export interface LineFormat<State> {
  /** Carried from line to line, and through a bookmark, so it must survive JSON. */
  initial: State;
  /** Spares parsing a line that plainly holds nothing for us. */
  skips?(line: Buffer, state: State): boolean;
  /** Gives false for a kind of record that it does not know. */
  read(record: Record<string, unknown>, state: State, into: Passage, fileIndex: number): boolean;
  findRewind?(record: Record<string, unknown>, rewinds: Rewinds): void;
}

interface Bookmark<State> {
  paths: string[];
  /** In the last file. */
  offset: number;
  fingerprint: string;
  state: State;
  damaged: number;
  unknown: string[];
  rewinds?: Rewinds;
}

function fingerprintAt(path: string, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const ends = [0, offset - length].map((start) => readRange(path, start, length));
  return createHash('sha1').update(Buffer.concat(ends)).digest('base64url');
}

function problemsOf({ damaged, unknown }: Bookmark<unknown>, isCutOff: boolean): string[] {
  return [
    damaged > 0 && `${damaged === 1 ? 'One line is' : `${damaged} lines are`} damaged and left out.`,
    unknown.length > 0 && `Records of an unknown kind are left out: ${unknown.join(', ')}.`,
    isCutOff && CUT_OFF,
  ].filter((problem) => problem !== false);
}

/** A conversation kept as JSON lines, in files of which only the last grows. */
export function jsonlTranscript<State>(paths: string[], format: LineFormat<State>): Omit<Source, 'stamp'> {
  const last = paths.at(-1) ?? '';

  function take(
    line: Buffer,
    mark: Pick<Bookmark<State>, 'state' | 'damaged' | 'unknown' | 'rewinds'>,
    into: Passage,
    fileIndex: number,
  ): void {
    if (line.length === 0 || format.skips?.(line, mark.state)) return;
    const record = parseLine(line);
    if (record && mark.rewinds) format.findRewind?.(record, mark.rewinds);
    if (!record) mark.damaged += line.toString().trim() ? 1 : 0;
    else if (!format.read(record, mark.state, into, fileIndex)) {
      mark.unknown = [...new Set([...mark.unknown, cleanTitle(String(record.type))])].slice(0, UNKNOWN_KINDS_NAMED);
    }
  }

  function* passagesOf(lines: Buffer[], mark: Bookmark<State>, fileIndex: number): Generator<Passage> {
    for (let next = 0; next < lines.length; ) {
      const [passage, start, state] = [newPassage(), mark.offset, JSON.stringify(mark.state)];
      for (let line = lines[next]; line && mark.offset - start < PASSAGE_BYTES; line = lines[++next]) {
        take(line, mark, passage, fileIndex);
        mark.offset += line.length + 1;
      }
      // A packed file cannot be read from the middle.
      if (!paths[fileIndex]?.endsWith('.zst'))
        passage.locator = `[${fileIndex},${start},${mark.offset - start},${state}]`;
      yield passage;
    }
  }

  return {
    continues(text) {
      const bookmark: Bookmark<State> = JSON.parse(text);
      return bookmark.paths.join() === paths.join() && bookmark.fingerprint === fingerprintAt(last, bookmark.offset);
    },

    reread(locator) {
      const [fileIndex, start, length, state]: [number, number, number, State] = JSON.parse(locator);
      const [mark, passage] = [{ state, damaged: 0, unknown: [] }, newPassage()];
      const splitter = new LineSplitter();
      for (const line of [...splitter.push(readRange(paths[fileIndex] ?? '', start, length)), splitter.rest])
        take(line, mark, passage, fileIndex);
      return passage.entries;
    },

    async *read(text) {
      const mark: Bookmark<State> = text
        ? JSON.parse(text)
        : { paths, offset: 0, fingerprint: '', state: structuredClone(format.initial), damaged: 0, unknown: [] };
      mark.rewinds ??= { prompts: {}, spans: [] };
      let isCutOff = false;
      for (let index = text ? paths.length - 1 : 0; index < paths.length; index++) {
        if (!text) mark.offset = 0;
        const splitter = new LineSplitter();
        for await (const block of readBlocks(paths[index] ?? '', mark.offset))
          yield* passagesOf(splitter.push(block), mark, index);
        const { rest } = splitter;
        // A half-written line may yet be finished, so the bookmark stays before it.
        isCutOff = rest.toString().trim() !== '' && !parseLine(rest);
        if (isCutOff) continue;
        yield* passagesOf([rest], mark, index);
        // The last line had no newline.
        mark.offset--;
      }
      const canGoOn = !last.endsWith('.zst');
      const bookmark = canGoOn ? JSON.stringify({ ...mark, fingerprint: fingerprintAt(last, mark.offset) }) : undefined;
      yield {
        ...newPassage(),
        ending: { bookmark, problems: problemsOf(mark, isCutOff), rewound: mark.rewinds.spans },
      };
    },
  };
}
