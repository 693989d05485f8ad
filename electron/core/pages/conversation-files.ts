import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FileName, Id } from '@shared/ids';
import {
  AgentReply,
  Answer,
  type AnswerContent,
  type AnswerStage,
  type ConversationRef,
  PageOrigin,
  type PageSummary,
} from '@shared/page';
import { PageFormat } from '@shared/page-format';
import { z } from 'zod';
import { exists, listFolder, readJson } from '../../system/files/files';
import type { StoredFormat } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';

import { Images } from '../answering/images';

/** What we keep about a page beside its file. All of it can be rebuilt from the file, less exactly. */
export const PageRecord = z.looseObject({
  file: FileName,
  format: PageFormat,
  number: z.int(),
  title: z.string(),
  /** The publisher gave the title, so a revision's heading does not change it. Absent in pages from Recto 0.1.0. */
  isTitleGiven: z.boolean().optional(),
  revision: z.int(),
  /** The last revision before this one that the user read. */
  changedSince: z.int().optional(),
  origin: PageOrigin.optional().catch(undefined),
  publishedAt: z.string(),
  /** When each earlier revision was published, by its number. */
  earlierTimes: z.record(z.string(), z.string()).optional(),
  /** The file's size and time when it was last read, which tell an edit by hand. Empty until the file is written. */
  stamp: z.string(),
  digest: z.string().optional(),
  /** The request that published it. A request may be seen again after a crash. */
  requestId: z.string().optional(),
  /** The request ids of the page's latest earlier revisions, since those requests may be read again too. */
  earlierRequestIds: z.array(z.string()).optional(),
  unread: z.boolean(),
  /** Apart from `unread`, which also decides what the next revision is compared with. */
  hasUnreadReplies: z.boolean().optional(),
  /** The page has a form that this conversation put to the user; a fork's copy has not. */
  asks: z.boolean(),
  isDismissed: z.boolean().optional(),
  warnings: z.array(z.string()),
  scriptErrors: z.array(z.string()),
});
export type PageRecord = z.infer<typeof PageRecord>;

export const RECORD_FORMAT: StoredFormat<PageRecord> = { version: 1, schema: PageRecord };

/** An answer's file also has the key that it was sent under, so that one write stores it and notes that it was taken. */
export const StoredAnswer = Answer.extend({ key: z.string().optional(), replies: z.array(AgentReply).optional() });
export type StoredAnswer = z.infer<typeof StoredAnswer>;

/** What stands in the `page` of an answer that carries a queued message. */
export const QUEUED_MESSAGE = 'queued-message';

/** One conversation's folder: where things are in it, and the reads that need no running app. */
export class ConversationFiles {
  readonly root: string;
  readonly images: Images;

  constructor(
    home: Home,
    readonly conversation: ConversationRef,
  ) {
    this.root = home.path('pages', Id.parse(conversation.agent), Id.parse(conversation.id));
    this.images = new Images(this.own('images'));
  }

  page(file: string): string {
    return join(this.root, FileName.parse(file));
  }

  get answers(): string {
    return join(this.root, 'feedback');
  }

  answer(id: string): string {
    return join(this.answers, `${FileName.parse(id)}.json`);
  }

  /** Our own bookkeeping, out of the way of someone who opens the folder. */
  own(
    kind:
      | 'records'
      | 'held'
      | 'revisions'
      | 'images'
      | 'queued'
      | 'delivered'
      | 'forked-from'
      | 'moving-to'
      | 'left-over',
    name?: string,
  ): string {
    return join(this.root, '.recto', kind, name === undefined ? '' : FileName.parse(name));
  }

  withOwnImages<Content extends AnswerContent>(content: Content): Content {
    if (!content.images) return content;
    const comments = content.comments.map((each) =>
      each.image ? { ...each, image: this.images.pathOf(each.image) } : each,
    );
    return { ...content, comments, images: content.images.map((path) => this.images.pathOf(path)) };
  }

  /** The files of a page's earlier revisions, each named `<page>.r<revision>.<ending>`. */
  async revisionFiles(name: string): Promise<string[]> {
    return (await listFolder(this.own('revisions'))).filter((file) => file.replace(/\.r\d+\.\w+$/, '') === name);
  }

  /** The pages that are there, in order. */
  async readRecords(): Promise<[name: string, record: PageRecord][]> {
    const records: [string, PageRecord][] = [];
    for (const file of await listFolder(this.own('records'))) {
      const record = await readJson(this.own('records', file), PageRecord);
      if (record && (await exists(this.page(record.file)))) records.push([file.replace(/\.json$/, ''), record]);
    }
    return records.sort(([, a], [, b]) => a.number - b.number);
  }

  /** The ids of all answers, oldest first. */
  async answerIds(): Promise<string[]> {
    const ids = (await listFolder(this.answers)).flatMap((file) => /^(.+-\d+)\.json$/s.exec(file)?.[1] ?? []);
    return ids.sort((a, b) => orderOf(a) - orderOf(b));
  }

  async readAnswers(ids: string[]): Promise<Answer[]> {
    return (await this.readStoredAnswers(ids)).map(({ key: _key, replies: _replies, ...answer }) => answer);
  }

  async readStoredAnswers(ids: string[]): Promise<StoredAnswer[]> {
    const answers: StoredAnswer[] = [];
    for (const id of ids) {
      const answer = await readJson(this.answer(id), StoredAnswer);
      if (answer?.id === id) answers.push(this.withOwnImages(answer));
    }
    return answers;
  }

  async readMarks(): Promise<AnswerMark[]> {
    const [delivered, queued] = (
      await Promise.all([listFolder(this.own('delivered')), listFolder(this.own('queued'))])
    ).map((names) => new Set(names));
    const marks: AnswerMark[] = [];
    for (const answer of await this.readStoredAnswers(await this.answerIds())) {
      const { id } = answer;
      const isDelivered = Boolean(delivered?.has(id));
      const queuedFor = queued?.has(id) && !isDelivered ? await readFile(this.own('queued', id), 'utf8') : undefined;
      marks.push({ ...markOf(answer, isDelivered), queuedFor });
    }
    return marks;
  }

  summarise(name: string, record: PageRecord, marks: AnswerMark[], hasDraft: boolean): PageSummary {
    const { title, format, revision, changedSince, origin, publishedAt, unread, warnings, scriptErrors } = record;
    return {
      name,
      title,
      format,
      path: this.page(record.file),
      revision,
      changedSince,
      origin,
      publishedAt,
      unread,
      replies: marks.some(({ repliedAt }) => repliedAt) ? (record.hasUnreadReplies ? 'unread' : 'read') : undefined,
      awaitsAnswer: awaitsAnswer(record, marks),
      hasDraft,
      answers: marks.map((mark) => ({ id: mark.id, revision: mark.revision, stage: stageOf(mark) })),
      warnings,
      scriptErrors,
    };
  }
}

/** The number that ends an answer's id. It is the time, unless the clock has gone back, and it gives their order. */
export function orderOf(answerId: string): number {
  return Number(answerId.slice(answerId.lastIndexOf('-') + 1));
}

/** How far an answer has come. */
export interface AnswerMark {
  id: string;
  page: string;
  revision: number;
  key?: string;
  isDelivered: boolean;
  /** Which of the agent's queues holds the notice. A relaunch or /clear makes a new queue, which must be told again. */
  queuedFor?: string;
  /** What an agent can reply to: its comments' ids, and its own if it has a text. */
  idsToReplyTo: string[];
  /** When the last reply that is stored with it came. */
  repliedAt?: string;
}

export function markOf(
  { id, page, revision, key, text, comments, replies }: StoredAnswer,
  isDelivered: boolean,
): AnswerMark {
  // A queued message is shown nowhere once it has gone, so a reply to it would not be either.
  const hasOwnText = text.trim() !== '' && page !== QUEUED_MESSAGE;
  const idsToReplyTo = [...comments.flatMap((comment) => comment.id ?? []), ...(hasOwnText ? [id] : [])];
  return { id, page, revision, key, isDelivered, idsToReplyTo, repliedAt: replies?.at(-1)?.at };
}

export function stageOf(mark: AnswerMark | undefined): AnswerStage {
  return mark?.isDelivered ? 'delivered' : mark?.queuedFor ? 'queued' : 'saved';
}

/** Whether this request published the page, or one of its revisions. */
export function cameOf(record: PageRecord, requestId: string): boolean {
  return record.requestId === requestId || Boolean(record.earlierRequestIds?.includes(requestId));
}

export function awaitsAnswer({ asks, revision }: PageRecord, marks: AnswerMark[]): boolean {
  return asks && !marks.some((mark) => mark.revision === revision);
}
