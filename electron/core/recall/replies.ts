import type { Entry, TranscriptPosition } from '@shared/history';
import type { PageRef } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import { digestOf } from '../pages/page-records';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { HistoryProcess } from './history-process';

const TITLE_CHARACTERS = 60;

export interface Reply {
  key: string;
  title: string;
  at: number;
  text: string;
}

function replyOf({ at, text }: Entry): Reply {
  const [line = ''] = text.trim().split('\n', 1);
  const words = [...cleanTitle(line.replace(/^#+ |[*`]/g, ''))];
  const title = words.slice(0, TITLE_CHARACTERS).join('') + (words.length > TITLE_CHARACTERS ? '…' : '');
  return { key: `reply-${digestOf(Buffer.from(`${at} ${text}`))}`, title, at, text };
}

/** Opens what an agent said in its terminal as a page, to be read and commented on. */
export class Replies {
  constructor(
    private readonly history: Pick<HistoryProcess, 'call'>,
    private readonly store: PageStore,
  ) {}

  /** The latest first. */
  async list(session: Session): Promise<Omit<Reply, 'text'>[]> {
    const replies: Omit<Reply, 'text'>[] = [];
    for await (const { key, title, at } of this.read(session)) replies.push({ key, title, at });
    return replies;
  }

  async open(session: Session, key?: string, before?: PageRef): Promise<PageRef> {
    const { conversation } = session;
    const pages = await this.store.open(conversation);
    const shown = before && pages.records.all.get(before.name);
    let isNext = key === undefined && shown?.origin !== 'reply';
    for await (const reply of this.read(session)) {
      if (isNext || reply.key === key) {
        const isItsPage = (requestId = ''): boolean => requestId.startsWith(reply.key);
        const [known] = pages.records.present.find(([, { requestId }]) => isItsPage(requestId)) ?? [];
        const page = { bytes: Buffer.from(reply.text), title: reply.title, source: 'Reply', warnings: [] };
        // With the count, it is a new request after its last page was moved to the trash.
        const requestId = `${reply.key} ${pages.records.all.size}`;
        const name = known ?? (await pages.publish({ ...page, format: 'markdown', origin: 'reply', requestId }));
        return { conversation, name };
      }
      isNext = key === undefined && Boolean(shown?.requestId?.startsWith(reply.key));
    }
    throw new Error(`${session.agent.name} has no ${shown?.origin === 'reply' ? 'earlier reply' : 'reply yet'}.`);
  }

  /** The first thing that the user said, and the last things that anyone did. */
  async endsOf({ agent, record, conversation }: Session): Promise<{ first?: Entry; last: Entry[] }> {
    if (!agent.history || !record.hasMessages) return { last: [] };
    const spokenAt = async (position: TranscriptPosition): Promise<Entry[]> => {
      const { entries } = await this.history.call('history.transcript', { conversation, position });
      return entries.filter(
        ({ kind, text, isRewound }) => (kind === 'user' || kind === 'agent') && text.trim() && !isRewound,
      );
    };
    return { first: (await spokenAt({ startChunk: 0 })).find(({ kind }) => kind === 'user'), last: await spokenAt({}) };
  }

  private async *read({ agent, record, conversation }: Session): AsyncGenerator<Reply> {
    if (!agent.history) throw new Error(`Recto cannot read the replies of ${agent.name}.`);
    for (let position: TranscriptPosition | undefined = record.hasMessages ? {} : undefined; position; ) {
      const { entries, earlier } = await this.history.call('history.transcript', { conversation, position });
      for (const entry of entries.toReversed())
        if (entry.kind === 'agent' && entry.text.trim() && !entry.isRewound) yield replyOf(entry);
      position = earlier;
    }
  }
}
