import { join, parse } from 'node:path';
import { isUnsent } from '@shared/answering';
import { checkSize } from '@shared/draft-edits';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import type { AgentReply, Answer, AnswerContent, ConversationRef, PageSummary } from '@shared/page';
import type { PageFormat } from '@shared/page-format';
import { cleanTitle } from '@shared/titles';
import { formatByEnding } from '../../formats/formats';
import { exists, readRegularFile } from '../../system/files/files';
import { TaskQueue } from '../../system/scheduling';
import { Drafts } from '../answering/drafts';
import type { Images } from '../answering/images';
import { ConversationAnswers } from './conversation-answers';
import { type AnswerMark, awaitsAnswer, type ConversationFiles, type PageRecord } from './conversation-files';
import { ConversationQuota } from './conversation-quota';
import { HandEdits } from './hand-edits';
import { PageRecords } from './page-records';
import type { PageRenderer } from './page-renderer';
import { type NewPage, noSuchPage, Publisher } from './publisher';
import { Revisions } from './revisions';

const SCRIPT_ERRORS_KEPT = 20;

export interface PageServices {
  renderer: PageRenderer;
  warn(message: string): void;
  /** Puts a file where the user can get it back. */
  trash(path: string): Promise<void>;
}

/** An answer to be stored. */
export interface NewAnswer {
  key: string;
  sentAt: number;
  revision: number;
  content: AnswerContent;
  /** Only for an answer that is to no page. */
  title?: string;
  /** Where its images are, if not in the conversation's folder. */
  images?: Images;
  carry?(): Promise<boolean>;
}

/** Thrown when pages have moved to another conversation since they were opened. The caller looks for them again. */
export class MovedError extends Error {}

/** One conversation's pages. It is the only writer of their folder, and no write waits for a page to be rendered. */
export class ConversationPages {
  readonly answers: ConversationAnswers;
  readonly drafts: Drafts;
  readonly records: PageRecords;
  readonly quota: ConversationQuota;
  readonly revisions: Revisions;
  private readonly writes = new TaskQueue();
  private readonly handEdits: HandEdits;
  private readonly publisher: Publisher;
  private isMoveBegun = false;
  private hasMoved = false;

  constructor(
    readonly files: ConversationFiles,
    private readonly services: PageServices,
    /** `isNew` comes once for each page or revision that is published. */
    private readonly onChange: (page: string, isNew?: boolean) => void,
  ) {
    this.answers = new ConversationAnswers(files, onChange);
    const sentImages = async (name: string): Promise<string[]> =>
      (await files.readAnswers(this.answers.to(name).map(({ id }) => id))).flatMap(({ images = [] }) => images);
    this.drafts = new Drafts(join(files.root, '.recto'), { onChange, sentImages });
    this.records = new PageRecords(files, onChange);
    this.quota = new ConversationQuota(files);
    this.revisions = new Revisions(this, services.renderer);
    const parts = { ...services, files, records: this.records, quota: this.quota };
    this.publisher = new Publisher({ ...parts, inQueue: this.inQueue, onPublished: (name) => onChange(name, true) });
    // After a move the files are gone, and the look finds nothing to write.
    this.handEdits = new HandEdits({
      ...parts,
      inQueue: (task) => this.writes.run(task),
      reload: () => this.readFolder(),
    });
  }

  get conversation(): ConversationRef {
    return this.files.conversation;
  }

  async load(): Promise<void> {
    await this.readStored();
    await this.handEdits.start();
  }

  /** Takes in what another process has put in the folder, as a restore does. */
  reload(): Promise<void> {
    return this.inQueue(() => this.readFolder());
  }

  dispose(): void {
    this.handEdits.stop();
  }

  /** Runs a task in turn with every other write to the folder. */
  readonly inQueue = <T>(task: () => Promise<T>): Promise<T> =>
    this.writes.run(() => (this.hasMoved ? Promise.reject(new MovedError('The pages have moved.')) : task()));

  /** Resolves once the files that were put in the folder by hand are pages. */
  catchUp(): Promise<void> {
    return this.handEdits.catchUp();
  }

  /** Runs `move` with nothing else writing. If it succeeds, whatever was waiting gets a `MovedError`. */
  async moveAway(move: () => Promise<void>): Promise<void> {
    await this.catchUp();
    this.isMoveBegun = true;
    await this.inQueue(async () => {
      await this.drafts.settled();
      await move();
      this.hasMoved = true;
    });
  }

  list(): PageSummary[] {
    return this.records.present.flatMap(([name]) => this.summary(name) ?? []);
  }

  summary(name: string): PageSummary | undefined {
    const record = this.records.isPresent(name) && this.records.all.get(name);
    return record
      ? this.files.summarise(name, record, this.answers.to(name), isUnsent(this.drafts.get(name)))
      : undefined;
  }

  /** The pages whose form has no answer yet. */
  unanswered(): [name: string, record: PageRecord][] {
    return this.records.present.filter(([name, record]) => awaitsAnswer(record, this.answers.to(name)));
  }

  /** Also of a page whose file is away. */
  record(name: string): PageRecord {
    return this.records.all.get(name) ?? noSuchPage(name);
  }

  async read(name: string, revision: number): Promise<{ bytes: Buffer; format: PageFormat; path: string }> {
    if (!this.records.isPresent(name)) await this.catchUp();
    const record = this.record(name);
    let [path, format] = [this.files.page(record.file), record.format];
    if (revision !== record.revision) {
      const kept = await this.files.revisionFiles(name);
      const file = kept.find((each) => parse(each).name === `${name}.r${revision}`);
      if (!file) throw new Error(`Revision ${revision} of this page is not stored.`);
      [path, format] = [this.files.own('revisions', file), formatByEnding(file) ?? format];
    }
    return { bytes: await readRegularFile(path, LIMITS.pageBytes), format, path };
  }

  /** Gives the page's name. Pages are numbered in the order of these calls. */
  async publish(page: NewPage): Promise<string> {
    const { length } = page.bytes;
    if (length > LIMITS.pageBytes)
      throw new Refusal(`The page is ${formatBytes(length)}, over the limit of ${formatBytes(LIMITS.pageBytes)}.`);
    return this.publisher.publish(page);
  }

  markRead(name: string): Promise<void> {
    return this.amend(name, () => ({ unread: false, hasUnreadReplies: undefined }));
  }

  async addReplies(mark: AnswerMark, replies: AgentReply[]): Promise<void> {
    await this.inQueue(() => this.answers.addReplies(mark, replies));
    await this.amend(mark.page, () => ({ hasUnreadReplies: true }));
  }

  /** The user has said that they will not answer it. */
  dismiss(name: string): Promise<void> {
    return this.amend(name, () => ({ asks: false, unread: false, isDismissed: true }));
  }

  noteScriptError(name: string, revision: number, message: string): Promise<void> {
    return this.amend(name, ({ scriptErrors, revision: latest }) =>
      revision === latest
        ? { scriptErrors: [...new Set([...scriptErrors, cleanTitle(message)])].slice(0, SCRIPT_ERRORS_KEPT) }
        : {},
    );
  }

  /** Drafts skip the write queue, except while pages move: a draft would land in the old folder. */
  withDrafts<T>(use: (drafts: Drafts) => Promise<T>): Promise<T> {
    return this.isMoveBegun ? this.inQueue(() => use(this.drafts)) : use(this.drafts);
  }

  /** The page's answers stay, since the agent may not have them yet. Its record stays too, to keep its number taken. */
  remove(name: string): Promise<void> {
    const { trash } = this.services;
    return this.inQueue(async () => {
      await trash(this.files.page(this.record(name).file));
      this.records.setPresent(name, false);
      for (const file of await this.files.revisionFiles(name)) await trash(this.files.own('revisions', file));
    });
  }

  /** Resolves once the answer is on the disk itself. It gives nothing if an answer with this key is there already. */
  answer(
    name: string,
    { key, sentAt, revision, content, title, images, carry }: NewAnswer,
  ): Promise<Answer | undefined> {
    return this.inQueue(async () => {
      if (this.answers.withKey(key)) return undefined;
      const record = title === undefined ? this.record(name) : undefined;
      if (record && (revision < 1 || revision > record.revision))
        throw new Refusal(`This page has no revision ${revision}.`);
      const answer: Answer = {
        version: 1,
        id: this.answers.nextId(name),
        page: name,
        revision,
        title: record?.title ?? cleanTitle(title),
        submittedAt: new Date().toISOString(),
        ...this.files.withOwnImages(content),
      };
      checkSize('answer', answer);
      // An ask takes one answer, so the agent itself sets the pace.
      if (record && !carry) this.answers.checkRate(answer, sentAt);
      await this.takeImages(answer.images ?? [], images);
      await this.quota.reserve(Buffer.byteLength(JSON.stringify(answer)));
      await this.answers.accept({ ...answer, key }, sentAt, carry);
      return answer;
    });
  }

  private async takeImages(paths: string[], source: Images | undefined): Promise<void> {
    if (paths.length > LIMITS.answerImages)
      throw new Refusal(`This answer has ${paths.length} images, over the limit of ${LIMITS.answerImages}.`);
    if (source && paths.length > 0) await this.files.images.copyFrom(source, paths);
    for (const [at, path] of paths.entries())
      if (!(await exists(path)))
        throw new Refusal(`The file of image ${at + 1} is gone. Remove it, or attach it again.`);
  }

  private async readStored(): Promise<void> {
    const { warn } = this.services;
    await Promise.all([this.records.load(warn), this.answers.load(warn), this.drafts.load(warn), this.quota.measure()]);
  }

  private async readFolder(): Promise<void> {
    await this.readStored();
    for (const [name] of this.records.present) this.onChange(name);
  }

  private amend(name: string, change: (record: PageRecord) => Partial<PageRecord>): Promise<void> {
    return this.inQueue(async () => {
      const record = this.records.all.get(name);
      const changed = record && { ...record, ...change(record) };
      if (changed && JSON.stringify(changed) !== JSON.stringify(record)) await this.records.save(name, changed);
    });
  }
}
