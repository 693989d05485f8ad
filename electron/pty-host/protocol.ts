import { Id } from '@shared/ids';
import { Exit } from '@shared/session';
import { TerminalColors } from '@shared/terminal-colors';
import { TerminalSize } from '@shared/terminal-stream';
import { z } from 'zod';

/** Raise this when a PTY host and an app on either side of a change could not work together. */
export const PROTOCOL_VERSION = 1;

/**
 * The first frame each way. These two never change, so that any app can tell any PTY host's version, and end it.
 * With `view`, the connection then carries that terminal's stream; without, calls and events.
 */
export const Hello = z.object({ hello: z.int(), view: Id.optional() });
export const Welcome = z.object({
  protocol: z.int(),
  pid: z.int(),
  running: z.array(z.object({ id: Id, pid: z.int() })),
});
export type Welcome = z.infer<typeof Welcome>;

/** What a program has told its terminal, apart from drawing. */
export const Signals = z.object({
  title: z.string(),
  /** The last OSC 7501 report about the program as a whole. */
  programStatus: z.string().optional(),
  /** A bell (with no text) or OSC 9 notification since the user last typed. */
  alert: z.object({ text: z.string().optional(), at: z.number() }).optional(),
  /** `busy` is output that goes on by itself, and not as the echo of typing. */
  output: z.enum(['none', 'fresh', 'busy', 'quiet']),
  /** How often `programStatus` has left "working", so that a turn that ended unobserved can be told. */
  turns: z.int(),
});
export type Signals = z.infer<typeof Signals>;

export const TerminalInfo = z.object({ id: Id, pid: z.int(), signals: Signals, exit: Exit.optional() });
export type TerminalInfo = z.infer<typeof TerminalInfo>;

export const Screen = z.object({
  lines: z.array(z.string()),
  cursor: z.object({ x: z.int(), y: z.int(), visible: z.boolean() }),
  /** The cursor's line ends in faint text, as a placeholder does. */
  endsFaint: z.boolean(),
  bracketedPaste: z.boolean(),
  /** Grows with each piece of output. */
  sequence: z.int(),
});
export type Screen = z.infer<typeof Screen>;

export const SpawnRequest = z.object({
  id: Id,
  file: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
  ...TerminalSize.shape,
  scrollback: z.int(),
  /** The signals are kept in this file too, for a client that comes back after the PTY host has gone. */
  signalsFile: z.string().optional(),
});
export type SpawnRequest = z.infer<typeof SpawnRequest>;

const Target = z.object({ id: Id });

export const ptyHostCalls = {
  list: { input: z.void(), output: z.array(TerminalInfo) },
  spawn: { input: SpawnRequest, output: TerminalInfo },
  remove: { input: Target, output: z.void() },
  screen: { input: Target.extend({ scrollback: z.boolean().optional() }), output: Screen },
  /** With `ifSequence`, writes only if there was no output since that screen. Gives whether it wrote. */
  write: { input: Target.extend({ data: z.string(), ifSequence: z.int().optional() }), output: z.boolean() },
  setColors: { input: TerminalColors, output: z.void() },
};

export const PtyHostEvent = z.discriminatedUnion('event', [
  z.object({ event: z.literal('changed'), terminal: TerminalInfo }),
  /** OSC 52. It is an event and not part of the stream, so a replay can never repeat it. */
  z.object({ event: z.literal('copy'), id: Id, text: z.string() }),
]);
export type PtyHostEvent = z.infer<typeof PtyHostEvent>;
