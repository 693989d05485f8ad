import { join } from 'node:path';
import { z } from 'zod';
import type { Exchange } from '../../exchange/exchange';
import { writeJson } from '../../system/files/atomic-file';
import { logError } from '../../system/files/log';
import { readReport } from '../report-file';

const Stored = z.object({ count: z.int(), lastEndedAt: z.number() });

/**
 * Counts the turns that ended with a server running in the background. Claude Code goes on telling its terminal that it
 * is working then, so the PTY host does not count them. The count is stored, so that a restart of the app repeats none.
 */
export class ServingTurns {
  private readonly path: string;
  private stored: z.infer<typeof Stored> | undefined;

  constructor({ agentFolder }: Exchange) {
    this.path = join(agentFolder, 'serving-turns.json');
  }

  get count(): number {
    return this.stored?.count ?? 0;
  }

  async load(): Promise<void> {
    this.stored ??= (await readReport(this.path, Stored)) ?? { count: 0, lastEndedAt: 0 };
  }

  /** `endedAt` tells one turn from another, so the same turn may be noted any number of times. */
  noteEnd(endedAt: number): void {
    if (!this.stored || this.stored.lastEndedAt === endedAt) return;
    this.stored = { count: this.stored.count + 1, lastEndedAt: endedAt };
    writeJson(this.path, this.stored, { durable: false }).catch(logError);
  }
}
