import type { Attempt, TreeComparison } from '@shared/attempts';
import { messageOf, Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { forWindow } from '../../git/for-window';
import type { Versions } from '../../git/listing';
import { readBlob } from '../../git/objects';
import { despiteDamage, type Snapshots } from '../../git/snapshots';
import { visibleText } from '../../git/text';
import { changesWithHunks, hunksOf } from '../../git/tree-diff';
import { readFileIn } from '../../git/tree-files';
import type { HistoryProcess } from '../recall/history-process';
import { readConversation } from './attempt-history';
import type { TaskLeads } from './task-leads';
import type { TaskRecords } from './task-records';

interface Parts {
  records: TaskRecords;
  leads: Pick<TaskLeads, 'leadOf'>;
  snapshots: Snapshots;
  history: Pick<HistoryProcess, 'call'>;
}

/** Reads what is needed to choose among the tasks of one prompt. None of them need have a session. */
export class Attempts {
  constructor(private readonly parts: Parts) {}

  async read(dir: string): Promise<Attempt> {
    const { records, leads, history } = this.parts;
    const task = records.get(dir);
    const lead = leads.leadOf(task)?.record ?? task.lead;
    if (!lead) return { prompt: task.prompt };
    const kept: Attempt = await readConversation(history, task, lead).catch((error: unknown) => ({
      problem: messageOf(error),
    }));
    return {
      ...kept,
      prompt: task.prompt,
      model: lead.status.model ?? kept.model,
      reply: kept.reply ?? (lead.said ? { text: lead.said, isCut: true } : undefined),
      // Claude Code counts in a fork all that the original has cost.
      costUsd: (task.retryOf?.turn ?? 1) > 1 ? kept.costUsd : (lead.status.costUsd ?? kept.costUsd),
    };
  }

  async retriedPrompt(dir: string): Promise<string | undefined> {
    const { retriedConversation: id, retriedTurn } = this.parts.records.get(dir);
    if (!id || !retriedTurn) return undefined;
    const { agent, at } = retriedTurn;
    const turn = await this.parts.history.call('turnAt', { conversation: { agent, id }, at });
    // An agent may drop a turn that is rewound, and the one before it is then found.
    return turn?.at === at ? turn.prompt : undefined;
  }

  compare(fromDir: string, toDir: string): Promise<TreeComparison> {
    const { snapshots } = this.parts;
    return despiteDamage(async () => {
      const [before, after] = await Promise.all([snapshots.open(fromDir), snapshots.open(toDir)]);
      if (before.commonDir !== after.commonDir)
        throw new Refusal(`${fromDir} and ${toDir} are not checkouts of one repository.`);
      const [{ tree: from }, { tree: to }] = await Promise.all([snapshots.take(before), snapshots.take(after)]);
      return { from, to, files: (await changesWithHunks(after, { from, to }, LIMITS.pageBytes)).map(forWindow) };
    });
  }

  async textOf(dir: string, tree: string, path: string): Promise<string> {
    return visibleText(await readFileIn(await this.parts.snapshots.open(dir), tree, path));
  }

  async hunksOf(dir: string, versions: Versions): Promise<string> {
    return hunksOf(await this.parts.snapshots.open(dir), versions);
  }

  async blobOf(dir: string, blob: string): Promise<Buffer> {
    return readBlob(await this.parts.snapshots.open(dir), blob);
  }
}
