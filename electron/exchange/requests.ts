import { FileName, Id } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import { PageFormat } from '@shared/page-format';
import { isLoopback } from '@shared/preview';
import { z } from 'zod';
import { WorkReport } from './work-report';

/** A page in base 64, and room for the rest. */
export const MAX_REQUEST_BYTES = Math.ceil(LIMITS.pageBytes * 1.4);

export const PublishRequest = z.object({
  kind: z.literal('publish'),
  title: z.string().max(4000).optional(),
  /** The name of the file that it came from, as a title of last resort. */
  source: z.string().max(4000).optional(),
  format: PageFormat,
  /** Base 64. */
  content: z.string(),
  replace: z.string().max(4000).optional(),
  warnings: z.array(z.string().max(4000)).max(100).default([]),
});
export type PublishRequest = z.infer<typeof PublishRequest>;

export const Receipt = z.object({
  kind: z.literal('receipt'),
  answers: z.array(FileName),
  /** When the fetch began, by `machineTime`, which shows whether its agent has abandoned it. Null if it did not wait. */
  waitingSince: z.number().nullable().default(null),
});

export type Receipt = z.infer<typeof Receipt>;

const Waiting = z.object({ kind: z.literal('waiting'), waitId: Id, isWaiting: z.boolean() });

const PreviewOffer = z.object({ kind: z.literal('preview'), url: z.string().max(4096).refine(isLoopback) });

const ReportRequest = z.object({ kind: z.literal('report'), report: WorkReport });

export const RequestBody = z.discriminatedUnion('kind', [
  PublishRequest,
  Receipt,
  Waiting,
  PreviewOffer,
  ReportRequest,
]);
export type RequestBody = z.infer<typeof RequestBody>;

/** Whether a request of this kind holds an agent's words, which would be lost with it. */
export function isOnlyCopy(kind: string): boolean {
  return kind === 'publish' || kind === 'report';
}

/** What messages call such a request. */
export function nounFor(kind: string): string {
  return kind === 'report' ? 'report' : 'page';
}

export const Request = z.object({
  version: z.literal(1),
  /** The writer's conversation at the time of writing. */
  conversationId: Id.optional(),
  /** Whether the agent's hook, plugin or MCP call vouched that this is the tab's own conversation. */
  isOwn: z.boolean(),
  body: RequestBody,
});
export type Request = z.infer<typeof Request>;

export const Published = z.object({ name: FileName, revision: z.int(), folderId: Id, warnings: z.array(z.string()) });
export type Published = z.infer<typeof Published>;

export const Reply = z.union([Published, z.object({ isReported: z.literal(true) }), z.object({ error: z.string() })]);
export type Reply = z.infer<typeof Reply>;

/** A request's file is named `<time>-<count>-<random>-<kind>.json`, so that names sort in the order of writing. */
export const REQUEST_FILE = /^(\d{13}-\d{4}-[0-9a-f]{8})-(publish|receipt|waiting|preview|report)\.json$/;
