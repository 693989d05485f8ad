import { rm } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';
import type { Answer } from '@shared/page';
import { writeAtomically, writeJson } from '../../system/files/atomic-file';
import { logError } from '../../system/files/log';
import { type AnswerMark, type ConversationFiles, placeOf } from './conversation-files';

/** One conversation's answers, and how far each has come. */
export class ConversationAnswers {
  private readonly marks = new Map<string, AnswerMark>();
  private readonly byPage = new Map<string, AnswerMark[]>();
  private readonly lastSent = new Map<string, number>();
  private lastPlace = 0;

  constructor(
    private readonly files: ConversationFiles,
    private readonly onChange: (page: string) => void,
  ) {}

  async load(warn: (message: string) => void): Promise<void> {
    for (const mark of await this.files.readMarks()) this.index(mark);
    for (const id of await this.files.answerIds()) {
      this.lastPlace = Math.max(this.lastPlace, placeOf(id));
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
    return `${page}-${Math.max(Date.now(), this.lastPlace + 1)}`;
  }

  /** Adds one that the user has just sent. */
  async accept(answer: Answer): Promise<void> {
    const now = performance.now();
    if (now - (this.lastSent.get(answer.page) ?? Number.NEGATIVE_INFINITY) < LIMITS.answerIntervalMs)
      throw new Error('A page takes at most one answer a second. Send it again.');
    await this.add(answer);
    this.lastSent.set(answer.page, now);
  }

  /** Resolves once the answer is on the disk itself. */
  async add(answer: Answer, isDelivered = false): Promise<void> {
    const { id, page, revision } = answer;
    this.lastPlace = Math.max(this.lastPlace, placeOf(id));
    if (isDelivered) await writeAtomically(this.files.own('delivered', id), '');
    await writeJson(this.files.answer(id), answer);
    this.index({ id, page, revision, isDelivered });
    this.onChange(page);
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

  private index(mark: AnswerMark): void {
    if (this.marks.has(mark.id)) return;
    this.marks.set(mark.id, mark);
    this.byPage.set(mark.page, [...this.to(mark.page), mark]);
  }
}
