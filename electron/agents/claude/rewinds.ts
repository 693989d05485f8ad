import { z } from 'zod';
import { noteBranch, type Rewinds } from '../jsonl-transcript';

const Link = z.object({
  type: z.enum(['user', 'attachment']),
  uuid: z.string(),
  parentUuid: z.string().nullable(),
  isSidechain: z.literal(false).optional(),
  isCompactSummary: z.literal(false).optional(),
  timestamp: z.string(),
  message: z.object({ content: z.union([z.string(), z.array(z.object({ type: z.string() }))]) }).optional(),
});

export function findRewind(raw: Record<string, unknown>, rewinds: Rewinds): void {
  const link = raw.type === 'user' || raw.type === 'attachment' ? Link.safeParse(raw).data : undefined;
  const content = link?.message?.content;
  // The results of parallel calls branch too.
  if (!link || (Array.isArray(content) && content.some(({ type }) => type === 'tool_result'))) return;
  const { uuid: id, parentUuid: parentId, timestamp, type } = link;
  noteBranch(rewinds, { id, parentId, at: Date.parse(timestamp), isPrompt: type === 'user' });
}
