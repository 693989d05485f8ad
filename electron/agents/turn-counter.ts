import { join } from 'node:path';
import { z } from 'zod';
import type { Exchange } from '../exchange/exchange';
import { writeJson } from '../system/files/atomic-file';
import { logError } from '../system/files/log';
import type { Observation } from './observation';
import { readReport } from './report-file';

/** Counts the turns of an agent that tells its terminal of none. Without them, no finished turn reaches the inbox. */
export class TurnCounter {
  private readonly path: string;
  private turns: number | undefined;
  private isInTurn = false;

  constructor({ agentFolder }: Exchange) {
    this.path = join(agentFolder, 'turns.json');
  }

  /** The count is stored, or after a restart of the app a new turn would have the number of one that was seen. */
  async load(): Promise<void> {
    this.turns ??= (await readReport(this.path, z.int())) ?? 0;
  }

  /** Call with each state that is seen. */
  count(state: Observation['state']): number {
    const hasEnded = this.isInTurn && (state === 'idle' || state === 'error');
    this.isInTurn = state === 'working' || (this.isInTurn && !hasEnded);
    if (hasEnded && this.turns !== undefined) writeJson(this.path, ++this.turns, { durable: false }).catch(logError);
    return this.turns ?? 0;
  }
}
