// Until September 2025 a rollout had only a header and the items as they were sent to the model, with no tokens.
// The very first were one JSON document, and the later ones a line for each.

import { readFile } from 'node:fs/promises';
import type { Entry } from '@shared/history';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import type { Description, Source } from '../history-store';
import { newPassage, PASSAGE_BYTES } from '../history-store';
import { Glance } from '../jsonl-glance';
import { jsonlTranscript, type LineFormat } from '../jsonl-transcript';
import { textOfBlocks } from '../tool-text';
import { toolEntry } from './transcript';
import { typedText } from './user-text';

type Item = Record<string, unknown>;

export const EarlyHeader = z.object({ id: z.string(), timestamp: z.string(), type: z.undefined().optional() });
const Document = z.object({ session: EarlyHeader, items: z.array(z.record(z.string(), z.unknown()).catch({})) });

export function isDocument(path: string): boolean {
  return path.endsWith('.json');
}

function entryOf(item: Item, at: number): Entry | undefined {
  if (item.role !== 'user' && item.role !== 'assistant') return toolEntry(item, at);
  const stored = textOfBlocks(item.content);
  const text = item.role === 'user' ? typedText(stored) : stored;
  return text ? { kind: item.role === 'user' ? 'user' : 'agent', at, text } : undefined;
}

function promptOf(item: Item): string | undefined {
  return item.role === 'user' ? entryOf(item, 0)?.text : undefined;
}

function folderOf({ role, content }: Item): string | undefined {
  const context = /^\s*<environment_context>.*?(?:<cwd>(.*?)<\/cwd>|Current working directory: ([^\r\n]*))/s;
  const found = role === 'user' ? context.exec(textOfBlocks(content)) : undefined;
  return found?.[1] ?? found?.[2];
}

async function readDocument(path: string): Promise<{ startedAt: number; items: Item[] }> {
  const document = parseJson((await readFile(path, 'utf8')).trim(), Document);
  if (!document) throw new Error(`${path} is damaged.`);
  return { startedAt: Date.parse(document.session.timestamp) || 0, items: document.items };
}

const earlyLines: LineFormat<{ at: number }> = {
  initial: { at: 0 },

  read(record, state, into) {
    state.at ||= Date.parse(String(record.timestamp)) || 0;
    const entry = entryOf(record, state.at);
    if (entry) into.entries.push(entry);
    return Boolean(entry) || /^(undefined|message|reasoning|.*_call)$/.test(String(record.type));
  },
};

/** No record but the header has a time, so the conversation is dated by its start. */
export async function describeEarly(path: string, size: number): Promise<Description> {
  if (isDocument(path)) {
    const { startedAt, items } = await readDocument(path);
    return { title: items.map(promptOf).find(Boolean), startedAt, updatedAt: startedAt };
  }
  const glance = await Glance.at(path, size);
  const startedAt = glance.first('"timestamp"', ({ timestamp }) => Date.parse(String(timestamp)));
  return {
    title: glance.first('"user"', promptOf),
    dir: glance.first('<environment_context>', folderOf),
    startedAt,
    updatedAt: startedAt,
    problems: glance.problems,
  };
}

export function earlyTranscript(path: string): Omit<Source, 'stamp'> {
  if (!isDocument(path)) return jsonlTranscript([path], earlyLines);
  return {
    async *read() {
      const { startedAt, items } = await readDocument(path);
      let [passage, bytes] = [newPassage(), 0];
      for (const entry of items.flatMap((item) => entryOf(item, startedAt) ?? [])) {
        passage.entries.push(entry);
        bytes += entry.text.length;
        if (bytes < PASSAGE_BYTES) continue;
        yield passage;
        [passage, bytes] = [newPassage(), 0];
      }
      yield { ...passage, ending: { problems: [] } };
    },
  };
}
