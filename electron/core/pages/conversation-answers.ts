import { mkdir, rm } from 'node:fs/promises';
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { AgentReply } from '@shared/page';
import { writeAtomically, writeJson } from '../../system/files/atomic-file';
import { logError } from '../../system/files/log';
import { renamePatiently } from '../../system/files/rename';
import { type AnswerMark, type ConversationFiles, markOf, orderOf, type StoredAnswer } from './conversation-files';

/** One conversation's answers, and how far each has come. */
export class ConversationAnswers {
  private readonly marks = new Map<string, AnswerMark>();
  private readonly byPage = new Map<string, AnswerMark[]>();
  private readonly lastSent = new Map<string, number>();
  private lastOrder = 0;

  constructor(
    private readonly files: ConversationFiles,
    private readonly onChange: (page: string) => void,
  ) {}

  async load(warn: (message: string) => void): Promise<void> {
    for (const mark of await this.files.readMarks()) this.index(mark);
    for (const id of await this.files.answerIds()) {
      this.lastOrder = Math.max(this.lastOrder, orderOf(id));
      if (!this.marks.has(id))
        warn(`${this.files.answer(id)} is damaged or from a newer Recto. It was left untouched.`);
    }
  }

  get all(): AnswerMark[] {
    return [...this.marks.values()];
  }

  get undelivered(): AnswerMark[] {
    return this.all.filter(({ isDelivered }) => !isDelivered);
  }

  get(id: string): AnswerMark | undefined {
    return this.marks.get(id);
  }

  to(page: string): AnswerMark[] {
    return this.byPage.get(page) ?? [];
  }

  /** Later than every other answer's, whatever the clock has done. */
  nextId(page: string): string {
    return `${page}-${Math.max(Date.now(), this.lastOrder + 1)}`;
  }

  withKey(key: string): AnswerMark | undefined {
    return this.all.find((mark) => mark.key === key);
  }

  /** Holds a page to its rate. By the sender's clock, so that answers which waited for a host can arrive together. */
  checkRate({ page, revision }: StoredAnswer, sentAt: number): void {
    if (Math.abs(sentAt - (this.lastSent.get(page) ?? Number.NEGATIVE_INFINITY)) < LIMITS.answerIntervalMs)
      throw new Refusal('A page takes at most one answer a second. Send it again.');
    if (this.to(page).filter((mark) => mark.revision === revision).length >= LIMITS.answersPerRevision)
      throw new Refusal(`This page already has ${LIMITS.answersPerRevision} answers, the limit for one revision.`);
  }

  /**
   * Adds one that the user has just sent. `carry` takes it by the agent's own channel, and gives whether the agent then has
   * all of it. Until then the answer is on disk where no agent can fetch it, and if `carry` throws it is never delivered.
   */
  async accept(answer: StoredAnswer, sentAt: number, carry?: () => Promise<boolean>): Promise<void> {
    if (carry) {
      const held = this.files.own('held', `${answer.id}.json`);
      await Promise.all([writeJson(held, answer), mkdir(this.files.answers, { recursive: true, mode: 0o700 })]);
      const isDelivered = await carry().catch(async (error: unknown) => {
        await rm(held, { force: true });
        throw error;
      });
      // The agent has acted on it, so from here on a failed write must not read as "not sent".
      if (isDelivered) await writeAtomically(this.files.own('delivered', answer.id), '').catch(logError);
      await renamePatiently(held, this.files.answer(answer.id)).catch(logError);
      this.index(markOf(answer, isDelivered));
      this.onChange(answer.page);
    } else await this.add(answer);
    this.lastSent.set(answer.page, sentAt);
  }

  /** Resolves once the answer is on the disk itself. */
  async add(answer: StoredAnswer, isDelivered = false): Promise<void> {
    if (isDelivered) await writeAtomically(this.files.own('delivered', answer.id), '');
    await writeJson(this.files.answer(answer.id), answer);
    this.index(markOf(answer, isDelivered));
    this.onChange(answer.page);
  }

  /** The stored answer as it would be with these replies. One that it has already is not added again. */
  async withReplies(id: string, given: AgentReply[]): Promise<StoredAnswer> {
    const [answer] = await this.files.readStoredAnswers([id]);
    if (!answer) throw new Refusal(`${this.files.answer(id)} cannot be read.`);
    const replies = answer.replies ?? [];
    for (const reply of given)
      if (!replies.some(({ comment, text }) => comment === reply.comment && text === reply.text)) replies.push(reply);
    return { ...answer, replies };
  }

  /** Replies are in their answer's own file, so they go with it into a fork or an export. */
  async addReplies(mark: AnswerMark, replies: AgentReply[]): Promise<void> {
    const answer = await this.withReplies(mark.id, replies);
    await writeJson(this.files.answer(mark.id), answer);
    mark.repliedAt = answer.replies?.at(-1)?.at;
    this.onChange(mark.page);
  }

  async markQueued(mark: AnswerMark, queue: string): Promise<void> {
    // If this is lost, the agent is only told twice.
    await writeAtomically(this.files.own('queued', mark.id), queue, { durable: false }).catch(logError);
    mark.queuedFor = queue;
    this.onChange(mark.page);
  }

  async markDelivered(mark: AnswerMark): Promise<void> {
    // Losing this to a power cut only means that the answer is delivered again.
    await writeAtomically(this.files.own('delivered', mark.id), '', { durable: false });
    mark.isDelivered = true;
    this.onChange(mark.page);
    await rm(this.files.own('queued', mark.id), { force: true });
  }

  /** For an answer that has been stored for another conversation instead. */
  async withdraw(id: string): Promise<void> {
    const mark = this.marks.get(id);
    if (!mark || mark.isDelivered) return;
    await rm(this.files.answer(id), { force: true });
    this.marks.delete(id);
    this.byPage.set(
      mark.page,
      this.to(mark.page).filter((each) => each !== mark),
    );
    this.onChange(mark.page);
  }

  private index(mark: AnswerMark): void {
    if (this.marks.has(mark.id)) return;
    this.lastOrder = Math.max(this.lastOrder, orderOf(mark.id));
    this.marks.set(mark.id, mark);
    this.byPage.set(mark.page, [...this.to(mark.page), mark]);
  }
}
