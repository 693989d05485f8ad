import { uptime } from 'node:os';
import { z } from 'zod';
import { isAlive, startTimeOf } from './process-list';

/** Enough to tell a process from a later one that has its pid. */
export const ProcessIdentity = z.object({
  pid: z.int().positive(),
  started: z.string().optional(),
  seenAt: z.number(),
});
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

export function identityOf(pid: number): ProcessIdentity {
  return { pid, started: startTimeOf(pid), seenAt: Date.now() };
}

export function isStillRunning(identity: ProcessIdentity): boolean {
  // After a reboot the pid is someone else's, which only Linux can tell by itself.
  const isSameBoot = identity.started !== undefined || identity.seenAt > Date.now() - uptime() * 1000;
  return isSameBoot && isAlive(identity);
}
