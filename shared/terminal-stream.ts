import { z } from 'zod';
import { type AnyTerminal, internalsOf } from './terminal-internals';

export const TerminalSize = z.object({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) });
export type TerminalSize = z.infer<typeof TerminalSize>;

/** From a visible terminal to the host. */
export const ViewerMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input'), data: z.string(), binary: z.boolean().optional() }),
  /** The view resizes only when the host answers `resized`, so that both wrap the same output at the same width. */
  z.object({ type: z.literal('resize'), ...TerminalSize.shape }),
  /** The view has parsed this many more output bytes. */
  z.object({ type: z.literal('ack'), bytes: z.int() }),
  z.object({ type: z.literal('snapshot-drawn') }),
  z.object({ type: z.literal('visible'), visible: z.boolean() }),
]);
export type ViewerMessage = z.infer<typeof ViewerMessage>;

export const StreamEvent = z.discriminatedUnion('type', [
  /** Replaces all that the view holds. */
  z.object({
    type: z.literal('snapshot'),
    ...TerminalSize.shape,
    data: z.string(),
    /** An escape sequence that the output to come will finish. */
    unfinished: z.string(),
    /** The cursor is past the last column, about to wrap. No escape sequence puts it there. */
    isPastEdge: z.boolean(),
  }),
  z.object({ type: z.literal('resized'), ...TerminalSize.shape }),
  /** Whether the program chose its colours for a light terminal that is now dark, or the other way round. */
  z.object({ type: z.literal('colors'), areStale: z.boolean() }),
]);
export type StreamEvent = z.infer<typeof StreamEvent>;

/** From the host to a visible terminal: output bytes, or an event. */
export type StreamMessage = Uint8Array | StreamEvent;

/** A full reset, and no drawing until the snapshot is whole. */
export const BEGIN_SNAPSHOT = '\x18\x1bc\x1b[?2026h';
export const END_SNAPSHOT = '\x1b[?2026l';

export function moveCursorPastEdge(terminal: AnyTerminal): void {
  internalsOf(terminal).buffers.active.x = terminal.cols;
}
