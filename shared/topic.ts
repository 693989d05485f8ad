// An issue or a pull request that a task starts from.
import { z } from 'zod';
import { request } from './calls';
import { Folder, ObjectId } from './ids';

/** A fork's pull request: its latest commit, and where its branch is, unless the fork is gone. */
export const Fork = z.object({
  commit: ObjectId,
  pushesTo: z.object({ address: z.string().regex(/^\w/), branch: z.string() }).optional(),
});
export type Fork = z.infer<typeof Fork>;

/** How New task is filled in for it. */
export const Topic = z.object({
  number: z.int(),
  isIssue: z.boolean(),
  /** It holds other people's text, so it is for the user to read before they start. */
  prompt: z.string(),
  base: z.string().optional(),
  branch: z.string().optional(),
  fork: Fork.optional(),
  remarks: z.array(z.string()),
});
export type Topic = z.infer<typeof Topic>;

export interface TopicName {
  number: number;
  kind?: 'issue' | 'pull-request';
  /** Its project's, if it was given as an address. */
  project?: { server: string; path: string };
}

const ADDRESS =
  /^(?:https?:\/\/)?(?:www\.)?([^/\s]+)\/(\S+?)(?:\/-)?\/(issues|work_items|pull|merge_requests)\/(\d{1,9})(?:[/?#]\S*)?$/i;

/** Reads "12", "#12", GitLab's "!12", or an address. */
export function parseTopicName(text: string): TopicName | undefined {
  const [, sign, short] = /^([#!]?)(\d{1,9})$/.exec(text.trim()) ?? [];
  if (short) return { number: Number(short), kind: sign === '!' ? 'pull-request' : undefined };
  const [, server, path, section = '', number] = ADDRESS.exec(text.trim()) ?? [];
  if (!server || !path) return undefined;
  const kind = /^(issues|work_items)$/i.test(section) ? 'issue' : 'pull-request';
  return { number: Number(number), kind, project: { server: server.toLowerCase(), path } };
}

export const topicRequests = {
  /** It also fetches a pull request's commits. */
  'topics.read': request(z.object({ dir: Folder, name: z.string().max(2000) }), Topic, { seconds: 300 }),
};
