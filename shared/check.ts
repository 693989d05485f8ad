// A checkout's check: the project's own test command, run by Recto.
import { z } from 'zod';
import { AS_LONG_AS_IT_TAKES, phoneActs, request } from './calls';
import { Folder, Id, ObjectId } from './ids';
import { bytes, directory as checkout, nothing, session } from './request-parts';

export const CheckState = z.enum(['queued', 'running', 'passed', 'failed', 'timed-out', 'not-started']);
export type CheckState = z.infer<typeof CheckState>;

/** The check of a checkout's files as they are, or else its last one. */
export const CheckView = z.object({
  /** A click names the one that was on show. */
  id: Id,
  state: CheckState,
  /** The files, or the command, are no longer those that it ran on. */
  isStale: z.boolean(),
  /** It is stale for the second reason alone. */
  isOfOtherCommand: z.boolean().optional(),
  command: z.string(),
  tree: ObjectId,
  /** When it came to this state. ISO 8601. */
  since: z.string(),
  seconds: z.number().optional(),
  exitCode: z.int().optional(),
  /** The line of the log that says most of a failure, or why it could not start. */
  headline: z.string().optional(),
  /** Its failures have gone to an agent. */
  isSent: z.boolean().optional(),
  /** Why Recto has not sent them by itself, or what came of sending them. */
  remark: z.string().optional(),
  /** The first of the files that changed while it ran. Such a result is of no one set of files. */
  changedMeanwhile: z.array(z.string()).optional(),
});
export type CheckView = z.infer<typeof CheckView>;

const WORDS: Record<CheckState, string> = {
  queued: 'Check queued',
  running: 'Checking…',
  passed: 'Check passed',
  failed: 'Check failed',
  'timed-out': 'Check ran out of time',
  'not-started': 'Check could not start',
};

export function checkWords({ state, isStale, isOfOtherCommand }: CheckView): string {
  if (!isStale) return WORDS[state];
  return isOfOtherCommand ? 'Checked with another command' : 'Edited since the check';
}

/** Of the files as they are now. */
export function hasFailed(check: CheckView | undefined): boolean {
  return check?.state === 'failed' && !check.isStale;
}

/** `turn` is after each turn that has changed files. */
export const CheckChoices = z.object({ when: z.enum(['turn', 'asked']), sendsFailures: z.boolean() });
export type CheckChoices = z.infer<typeof CheckChoices>;

/** All that decides what runs. */
export const CheckCommand = z.object({
  command: z.string(),
  env: z.record(z.string(), z.string()),
  /** Where it runs, from the top of a checkout. */
  folder: z.string(),
  /** The folder of the workspace file that it is from. Absent if it was given in the window. */
  writtenIn: z.string().optional(),
  digest: z.string(),
});
export type CheckCommand = z.infer<typeof CheckCommand>;

export const CheckOffer = CheckChoices.extend({
  check: CheckCommand.optional(),
  isAgreed: z.boolean(),
  /** The user has agreed to another command here. */
  hasChanged: z.boolean(),
  /** The checkout holds a stranger's code, which the agreement for its repository does not cover. */
  isFromFork: z.boolean(),
  /** The project's own test commands, the likeliest first. */
  suggestions: z.array(z.string()),
});
export type CheckOffer = z.infer<typeof CheckOffer>;

/** A command has asked for a check that the user has not agreed to. */
export const CheckQuestion = z.object({ dir: Folder, isTogether: z.boolean() });
export type CheckQuestion = z.infer<typeof CheckQuestion>;

/** `next` is the position to read on from. */
export const LogPiece = z.object({ bytes, next: z.int(), hasMore: z.boolean(), isLive: z.boolean() });
export type LogPiece = z.infer<typeof LogPiece>;

/** `log` is the part of the log that matters. */
export const CheckReport = z.object({
  state: z.enum(['passed', 'failed', 'timed-out', 'not-started', 'stale', 'cancelled']),
  seconds: z.number(),
  log: z.string(),
  logPath: z.string().optional(),
  headline: z.string().optional(),
});
export type CheckReport = z.infer<typeof CheckReport>;

export function describeChangedMeanwhile(files: string[]): string {
  return `These changed while it ran: ${files.join(', ')}. If the check itself writes them, have git ignore them.`;
}

const shown = checkout.extend({ checkId: Id });
const reading = { seconds: 120 };

export const checkRequests = {
  /** It also finds out whether the last result is stale. */
  'checks.offer': request(checkout, CheckOffer, reading),
  /** `digest` is that of the workspace file's check, as it was shown. Without one, `command` is the user's own. */
  'checks.agree': request(
    checkout.extend({ ...CheckChoices.shape, command: z.string(), digest: z.string().optional() }),
  ),
  'checks.choose': request(checkout.extend(CheckChoices.shape)),
  'checks.withdraw': request(checkout, nothing, reading),
  /** Closes the question that a command has put. */
  'checks.decline': request(checkout),
  /** Resolves once it is queued. */
  'checks.start': request(checkout, nothing, reading),
  'checks.stop': request(shown, nothing, reading),
  /** Gives the session that got them. */
  'checks.sendFailures': request(shown, session, { ...reading, ...phoneActs }),
  'checks.log': request(shown.extend({ from: z.int().min(0) }), LogPiece, { lane: 'bulk' }),
  /** The file that each path in a log means, if there is one. */
  'checks.findFiles': request(
    checkout.extend({ paths: z.array(z.string().max(4096)).max(200) }),
    z.array(z.string().nullable()),
  ),
};

export const sessionCheckRequests = {
  'checks.run': request(session, CheckReport, { askers: 'viewers and commands', seconds: AS_LONG_AS_IT_TAKES }),
};
