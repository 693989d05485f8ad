// Reads what `gh api --include` prints, and glab's like.
import { z } from 'zod';
import type { Finished } from '../system/processes/programs';

export interface Reply {
  status: number;
  /** By their names in lower case. */
  headers: Map<string, string>;
  body: string;
  json?: unknown;
  /** The forge's words, if it refused. */
  message?: string;
  /** The connection broke part of the way through the body. */
  isCut: boolean;
}

const Failure = z.object({
  message: z.string().optional(),
  errors: z.array(z.object({ message: z.string().optional() })).optional(),
});

/** How Go, which both tools are written in, words a failed connection. */
export const CONNECTION_FAILED =
  /error connecting|(Get|Post) "http|dial |\bEOF\b|connection reset|timeout|stream error/i;

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if the tool had no reply to print. */
export function readReply({ stdout, stderr, code }: Finished): Reply | undefined {
  const text = stdout.toString();
  const [head, status, lines = ''] = /^HTTP\/[\d.]+ (\d{3}).*\r?\n((?:.+\r?\n)*)\r?\n/.exec(text) ?? [];
  if (!head) return undefined;
  const headers = new Map(
    [...lines.matchAll(/^([^:\s]+): (.*)/gm)].map(([, name = '', value = '']) => [name.toLowerCase(), value]),
  );
  const body = text.slice(head.length);
  const json = parseJson(body);
  const failure = Failure.safeParse(json).data;
  const message = failure?.message ?? failure?.errors?.[0]?.message;
  const isCut = code !== 0 && json === undefined && CONNECTION_FAILED.test(stderr);
  return { status: Number(status), headers, body, json, message, isCut };
}
