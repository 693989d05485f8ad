// Reads what `gh api --include` prints, and tells trouble with every request from the refusal of one.
import { Refusal } from '@shared/errors';
import { z } from 'zod';
import type { Finished } from '../../system/processes/programs';
import { ForgeTrouble } from '../forge';

export interface Reply {
  status: number;
  /** By their names in lower case. */
  headers: Map<string, string>;
  body: string;
  json?: unknown;
  /** GitHub's words, if it refused. */
  message?: string;
  /** The connection broke part of the way through the body. */
  isCut: boolean;
}

const Failure = z.object({
  message: z.string().optional(),
  errors: z.array(z.object({ message: z.string().optional() })).optional(),
});

const EXIT_SIGNED_OUT = 4;
/** How Go, which gh is written in, words a failed connection. */
const CONNECTION_FAILED = /error connecting|(Get|Post) "http|dial |\bEOF\b|connection reset|timeout|stream error/i;

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if gh had no reply to print. */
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

function signedOut(server: string): ForgeTrouble {
  const command = server === 'github.com' ? 'gh auth login' : `gh auth login --hostname ${server}`;
  return new ForgeTrouble('signed-out', `gh is not signed in to ${server}. Run "${command}" in a terminal.`);
}

export function troubleWithNoReply(server: string, { code, stderr, ending }: Finished): Refusal {
  const words = stderr.trim().split('\n')[0] || `gh ${ending}`;
  if (code === EXIT_SIGNED_OUT) return signedOut(server);
  if (/^unknown (command|flag)/m.test(stderr))
    return new ForgeTrouble(
      'old',
      `Your gh is too old for Recto. Update it from https://cli.github.com. It said: ${words}`,
    );
  if (CONNECTION_FAILED.test(stderr))
    return new ForgeTrouble('offline', `${server} cannot be reached. Check your connection. gh said: ${words}`);
  return new Refusal(`gh failed: ${words}`);
}

export function troubleInReply(
  server: string,
  { status, headers, message = '', isCut }: Reply,
): ForgeTrouble | undefined {
  if (status === 401) return signedOut(server);
  if (status === 429 || /rate limit|submitted too quickly/i.test(message)) {
    const words = `Your account has reached its rate limit at ${server}. Wait for it to lift.`;
    return new ForgeTrouble('rate-limited', words, retryTimeOf(headers));
  }
  if (status >= 500)
    return new ForgeTrouble('offline', `${server} is having trouble (HTTP ${status}). Try again in a few minutes.`);
  if (isCut) return new ForgeTrouble('offline', `The connection to ${server} broke. Check your connection.`);
  return undefined;
}

/** GitHub names a delay for too many requests at once, and a time for too many in an hour. With neither it asks for a minute. */
function retryTimeOf(headers: Reply['headers']): number {
  const delay = Number(headers.get('retry-after'));
  const reset = headers.get('x-ratelimit-remaining') === '0' && Number(headers.get('x-ratelimit-reset'));
  return !delay && reset ? reset * 1000 : Date.now() + (delay || 60) * 1000;
}
