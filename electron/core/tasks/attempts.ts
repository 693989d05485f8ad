import type { Attempt } from '@shared/attempts';
import type { Snapshots } from '../../git/snapshots';
import type { HistoryProcess } from '../recall/history-process';
import type { Sessions } from '../sessions/sessions';
import type { TaskRecords } from './task-records';

interface Parts {
  records: TaskRecords;
  sessions: Sessions;
  snapshots: Snapshots;
  history: Pick<HistoryProcess, 'call'>;
}

/** Reads what is needed to choose among the tasks of one prompt. */
export class Attempts {
  constructor(private readonly parts: Parts) {}

  async read(dir: string): Promise<Attempt> {
    const { prompt, lead } = this.parts.records.get(dir);
    return { prompt, model: lead?.status.model, reply: lead?.said, costUsd: lead?.status.costUsd };
  }
}
