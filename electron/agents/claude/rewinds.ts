import { z } from 'zod';
import type { Rewinds } from '../jsonl-transcript';

const Link = z.object({
  type: z.enum(['user', 'attachment']),
  uuid: z.string(),
  parentUuid: z.string().nullable(),
  isSidechain: z.literal(false).optional(),
  isCompactSummary: z.literal(false).optional(),
  timestamp: z.string(),
  message: z.object({ content: z.union([z.string(), z.array(z.object({ type: z.string() }))]) }).optional(),
});

/** A rewind removes nothing from a transcript. The conversation goes on from the record that an earlier prompt followed. */
export function findRewind(raw: Record<string, unknown>, { prompts, spans }: Rewinds): void {
  const link = raw.type === 'user' || raw.type === 'attachment' ? Link.safeParse(raw).data : undefined;
  const content = link?.message?.content;
  // The results of parallel calls branch too.
  if (!link || (Array.isArray(content) && content.some(({ type }) => type === 'tool_result'))) return;
  const [key, at] = [`after ${link.parentUuid}`, Date.parse(link.timestamp)];
  const earlier = prompts[key];
  if (earlier && earlier.id !== link.uuid) {
    spans.push({ from: earlier.at, until: at });
    delete prompts[key];
  }
  if (link.type === 'user') prompts[key] = { id: link.uuid, at };
}
