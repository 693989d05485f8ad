// Keeps the turns of the conversations that were last asked for, and reads only what their transcripts have gained.
import { type ConversationRef, conversationKey } from '@shared/page';
import type { HistoryStore, Passage, Source } from '../../agents/history-store';
import type { Home } from '../../system/home/home';
import { remembering, TaskQueue } from '../../system/scheduling';
import { passagesOf } from '../history/indexer';
import { ConversationFiles } from '../pages/conversation-files';
import { ConversationTurns } from './conversation-turns';
import { PagesOnDisk } from './pages-on-disk';
import { readTurnPages, type TurnPages } from './turn-pages';
import { TurnSplitter } from './turn-splitter';

const CONVERSATIONS_KEPT = 40;

class Reading {
  readonly queue = new TaskQueue();
  splitter = new TurnSplitter();
  ending: Passage['ending'];
  private stamp: string | undefined;

  async catchUp(source: Source | undefined): Promise<void> {
    if (source?.stamp === this.stamp && !this.ending?.hasFailed) return;
    const startOver = (): void => void Object.assign(this, { splitter: new TurnSplitter(), ending: undefined });
    if (!source) startOver();
    for await (const passage of source ? passagesOf(source, this.ending?.bookmark, startOver) : []) {
      this.splitter.add(passage);
      this.ending = passage.ending;
    }
    this.stamp = source?.stamp;
  }
}

/** A conversation that its agent's store does not have, or not yet, has no turns. */
export function turnReader(
  home: Home,
  storeOf: (agent: string) => Promise<HistoryStore>,
): (conversation: ConversationRef) => Promise<ConversationTurns> {
  const readings = remembering<Reading>(CONVERSATIONS_KEPT);
  const pageLists = remembering<TurnPages>(CONVERSATIONS_KEPT);
  return async (conversation) => {
    const key = conversationKey(conversation);
    const reading = await readings([key], async () => new Reading());
    return reading.queue.run(async () => {
      const stored = await (await storeOf(conversation.agent)).scan(() => {});
      await reading.catchUp(stored.find(({ id }) => id === conversation.id));
      const files = new ConversationFiles(home, conversation);
      const pages = await pageLists([key, new PagesOnDisk(files).stamp()], () => readTurnPages(files));
      return new ConversationTurns(reading.splitter.turns, pages, reading.ending?.rewound ?? []);
    });
  };
}
