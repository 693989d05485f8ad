import { hasWords } from '@shared/answering';
import type { OpenAsk } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import type { Fields, PageRef } from '@shared/page';
import type { AnswerController } from '../answering/answer-controller';
import { lookUp } from '../ui/look-up';
import type { FrameLink } from './frame-link';
import { NO_FIELDS, type OfPage, type PageState, sendsWordsAlone } from './page-state';

/** A page that is stuck must not keep its answer from being sent. */
const VALIDATION_WAIT_MS = 1500;

interface Parts {
  page: PageRef;
  link: FrameLink;
  controller: AnswerController<OfPage>;
  onSent(): void;
}

/** Which of a page's fields go with its answer, and when its own button may send. */
export class AnswerSender {
  private lastPress = { said: '', at: 0 };

  constructor(private readonly parts: Parts) {
    parts.link.on('submit', ({ action }, isByUser) => {
      if (this.state.opened?.hasScripts === false && isByUser) void this.sendFromPage(action);
      else this.set({ staged: { action } });
    });
  }

  private get state(): PageState {
    return this.parts.controller.state;
  }

  leaveFormOut(isFormLeftOut: boolean): void {
    this.set({ isFormLeftOut });
  }

  cancelStaged(): void {
    this.set({ staged: undefined });
    this.parts.link.tell({ type: 'settled', sentKeys: [] });
  }

  /** "Send to agent", outside the frame. */
  async sendFromPane(): Promise<void> {
    const { draft, staged, opened, fields: shown, isStopped } = this.state;
    if (sendsWordsAlone(this.state)) return this.send(NO_FIELDS, null);
    const saysOnlyWords = hasWords(draft) && !Object.keys(draft.fields).some((key) => lookUp(shown.answer, key));
    // Words alone may answer a page whose form the user cannot or will not fill in.
    if (!staged && !saysOnlyWords && !isStopped && !(await this.validate())) {
      this.set({ refusal: 'Not sent: a field on the page needs attention.' });
      return;
    }
    // A script may change its fields at any moment, so what goes is what was on show at the click.
    await this.send(opened?.hasScripts ? shown : this.state.fields, staged?.action ?? null);
  }

  /** The pane's buttons for a plan or question. With no `ask`, the answer goes as any other does. */
  sendForAsk(
    ask: OpenAsk | undefined,
    action: string | null,
    answer: Fields = this.state.fields.answer,
  ): Promise<void> {
    return this.send({ answer, covered: this.state.fields.covered }, action, ask);
  }

  /** The page's own button. A double click or a held Enter presses it more than once, and means one answer. */
  private async sendFromPage(action: string | null): Promise<void> {
    const { fields, draft, isSending } = this.state;
    const press = { said: JSON.stringify([action, fields.answer]), at: Date.now() };
    const isRepeat = press.said === this.lastPress.said && press.at - this.lastPress.at < LIMITS.answerIntervalMs;
    this.lastPress = press;
    if (isSending) return;
    if (isRepeat && !hasWords(draft) && !this.state.staged) return this.cancelStaged();
    await this.send(fields, action);
    // So that "Send to agent" sends it with the button that was pressed.
    if (this.state.refusal) this.set({ staged: { action } });
  }

  private validate(): Promise<boolean> {
    return new Promise((resolve) => {
      const stop = this.parts.link.on('validated', ({ isValid }) => resolve(isValid));
      setTimeout(() => {
        stop();
        resolve(true);
      }, VALIDATION_WAIT_MS);
      this.parts.link.tell({ type: 'validate' });
    });
  }

  private async send(
    { answer: fields, covered }: PageState['fields'],
    action: string | null,
    ask?: OpenAsk,
  ): Promise<void> {
    const { page, link, controller, onSent } = this.parts;
    const revision = this.state.opened?.revision;
    const asked = ask && { sessionId: ask.sessionId, id: ask.id };
    if (
      !revision ||
      !(await controller.send(() => ({ kind: 'page', page, revision, action, fields, covered, ask: asked })))
    )
      return;
    this.set({ staged: undefined, isFormLeftOut: false });
    // A field that was changed meanwhile is still in the draft.
    link.tell({
      type: 'settled',
      sentKeys: Object.keys(covered).filter((key) => !Object.hasOwn(this.state.draft.fields, key)),
    });
    onSent();
  }

  private set(change: Partial<PageState>): void {
    this.parts.controller.set(change);
  }
}
