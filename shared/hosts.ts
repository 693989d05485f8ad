import { z } from 'zod';
import { request } from './calls';
import { UsageError } from './errors';
import { HistoryFilter, SearchHit } from './history';

/** One row of `recto hosts --json`. */
const HostSummary = z.object({
  name: z.string(),
  state: z.enum(['connected', 'connecting', 'unreachable']),
  problem: z.string().optional(),
});

/** What ssh asks. A `notice`, such as "touch your key", takes no answer. */
export const SshPrompt = z.object({
  id: z.string(),
  kind: z.enum(['secret', 'hostKey', 'confirm', 'notice']),
  text: z.string(),
});
export type SshPrompt = z.infer<typeof SshPrompt>;

/** An answer that is stored here, and that its host does not have yet. */
export const KeptAnswer = z.object({
  key: z.string(),
  title: z.string(),
  /** All that the user said in it, as text to copy. */
  words: z.string(),
  refusal: z.string().optional(),
});
export type KeptAnswer = z.infer<typeof KeptAnswer>;

export const HostView = HostSummary.extend({
  progress: z.string().optional(),
  /** Nothing more is tried until the user says so. */
  isHalted: z.boolean(),
  /** The user has asked for this attempt, so its prompt may take the keyboard. */
  isAskedFor: z.boolean(),
  /** Recto was found to be gone from there, with its sessions. */
  isRemoved: z.boolean().optional(),
  prompt: SshPrompt.optional(),
  /** What the user should know of a host that works. */
  notes: z.array(z.string()),
  /** Where the user has asked for Recto's files to go there. */
  folder: z.string().optional(),
  recentFolders: z.array(z.string()),
  keptAnswers: z.array(KeptAnswer),
  forwards: z.array(z.object({ port: z.int(), localPort: z.int() })),
});
export type HostView = z.infer<typeof HostView>;

/** One row of `recto doctor`. Only a failure makes it exit 1: a warning is something missing or untested. */
export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warn', 'fail']),
  detail: z.string(),
  fix: z.string().optional(),
});
export type Check = z.infer<typeof Check>;

/** As it is typed or pasted. ssh puts a name in the user's ProxyCommand, so it may hold nothing that a shell would read. */
export function hostName(typed: string): string {
  const name = typed
    .trim()
    .replace(/^ssh\s+/, '')
    // ssh takes a port after a colon only in a URL. An IPv6 address with a port is in brackets.
    .replace(/^(?!-)([^:]+|[^:]*\[[^\]]+\]):\d+$/, 'ssh://$&');
  if (/^(?!-)(ssh:\/\/)?[\p{L}\p{N}_@.:%+[\]-]{1,255}$/u.test(name)) return name;
  throw new UsageError(
    `"${typed.slice(0, 100)}" is not a host. Give a name from your ssh config, user@host, or user@host:port.`,
  );
}

const host = z.object({ name: z.string() });

/** What `recto` may ask about hosts. */
export const hostQuestions = {
  'hosts.list': request(z.void(), z.array(HostSummary)),
  'hosts.check': request(z.void(), z.array(Check), { seconds: 120 }),
  'hosts.search': request(
    z.object({ text: z.string(), filter: HistoryFilter, limit: z.int() }),
    z.object({ hits: z.array(SearchHit), problems: z.array(z.string()) }),
    { seconds: 120 },
  ),
};

/** What the window asks about hosts. */
export const hostRequests = {
  ...hostQuestions,
  /** The hosts in the user's ssh config. */
  'hosts.configured': request(z.void(), z.array(z.string())),
  /** Resolves once it is connected. An empty `folder` is the usual one. */
  'hosts.connect': request(host.extend({ folder: z.string().optional() })),
  'hosts.disconnect': request(host),
  'hosts.reply': request(host.extend({ promptId: z.string(), text: z.string() })),
  /** With `erases`, it stops what runs there and deletes what Recto put there. */
  'hosts.remove': request(host.extend({ erases: z.boolean() })),
  'hosts.discardAnswer': request(host.extend({ key: z.string() })),
  'hosts.stopForward': request(host.extend({ port: z.int() })),
};
