// Keeps the turns of the conversations that were last asked for, and reads only what their transcripts have gained.
import { type ConversationRef, conversationKey } from '@shared/page';
import type { HistoryStore, Passage, Source } from '../../agents/history-store';
import type { Home } from '../../system/home/home';
import { remembering, TaskQueue } from '../../system/scheduling';
import { passagesOf } from '../history/indexer';
import { ConversationFiles } from '../pages/conversation-files';
import { ConversationTurns, type ReadTranscript } from './conversation-turns';
import { PagesOnDisk } from './pages-on-disk';
import { readTurnPages, type TurnPages } from './turn-pages';
import { TurnSplitter } from './turn-splitter';

const CONVERSATIONS_KEPT = 40;

class Reading implements ReadTranscript {
  readonly queue = new TaskQueue();
  splitter = new TurnSplitter();
  ending: Passage['ending'];
  source: Source | undefined;

  async catchUp(source: Source | undefined): Promise<void> {
    if (source?.stamp === this.source?.stamp && !this.ending?.hasFailed) return;
    const startOver = (): void => void Object.assign(this, { splitter: new TurnSplitter(), ending: undefined });
    if (!source) startOver();
    for await (const passage of source ? passagesOf(source, this.ending?.bookmark, startOver) : []) {
      this.splitter.add(passage);
      this.ending = passage.ending;
    }
    this.source = source;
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
      const problems: string[] = [];
      const stored = await (await storeOf(conversation.agent)).scan((problem) => problems.push(problem));
      const source = stored.find(({ id }) => id === conversation.id);
      if (!source && problems.length > 0) throw new Error(problems[0]);
      await reading.catchUp(source);
      const files = new ConversationFiles(home, conversation);
      const pages = await pageLists([key, new PagesOnDisk(files).stamp()], () => readTurnPages(files));
      return new ConversationTurns({ ...reading }, pages);
    });
  };
}
