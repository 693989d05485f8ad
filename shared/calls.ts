import { z } from 'zod';

export function request<Input extends z.ZodType, Output extends z.ZodType = z.ZodVoid>(
  input: Input,
  output?: Output,
): { input: Input; output: Output } {
  return { input, output: output ?? (z.void() as z.ZodType as Output) };
}

/** Gives a request a deadline of its own, in place of its link's. */
export function within<Request>(seconds: number, entry: Request): Request & { deadlineMs: number } {
  return { ...entry, deadlineMs: seconds * 1000 };
}

/** For a request that lasts as long as the user's work does. The link's heartbeat still ends it if the peer stalls. */
export const AS_LONG_AS_IT_TAKES = Number.POSITIVE_INFINITY;
