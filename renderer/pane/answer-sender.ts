import type { OpenAsk } from '@shared/ask';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Draft, Fields, PageRef } from '@shared/page';
import type { StoreApi } from 'zustand';
import { request } from '../base/bridge';
import { lookUp } from '../ui/look-up';
import { hasWords, sentFields } from './draft-fields';
import type { FrameLink } from './frame-link';
import { NO_FIELDS, type PageState, sendsWordsAlone } from './page-state';

/** A page that is stuck must not keep its answer from being sent. */
const VALIDATION_WAIT_MS = 1500;

interface Parts {
  page: PageRef;
  link: FrameLink;
  store: StoreApi<PageState>;
  editDraft(change: Partial<Draft>): void;
  beforeSending(): void;
  onSent(): void;
}

/** The rules for sending a page's draft as an answer. */
export class AnswerSender {
  private lastPress = { said: '', at: 0 };

  constructor(private readonly parts: Parts) {
    parts.link.on('submit', ({ action }, isByUser) => {
      if (this.state.opened?.hasScripts === false && isByUser) void this.sendFromPage(action);
      else this.set({ staged: { action } });
    });
  }

  private get state(): PageState {
    return this.parts.store.getState();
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
    if (this.state.isSending || !this.state.opened) return;
    this.parts.beforeSending();
    const { draft, opened } = this.state;
    const { revision } = opened;
    this.set({ isSending: true, refusal: undefined });
    try {
      const comments = draft.comments.map(({ revision: madeOn, ...rest }) =>
        madeOn && madeOn !== revision ? { ...rest, revision: madeOn } : rest,
      );
      const images = draft.images.length > 0 ? draft.images.map(({ path }) => path) : undefined;
      const content = { action, fields, text: draft.text, comments, images };
      const answer = await (ask
        ? request('asks.answer', { sessionId: ask.sessionId, askId: ask.id, revision, content })
        : request('pages.answer', { page: this.parts.page, revision, content }));
      // Only what went leaves the draft: not another form's fields, nor what was typed meanwhile.
      const now = this.state.draft;
      const sentKeys = Object.keys(covered).filter(
        (key) => String(lookUp(now.fields, key)) === String(lookUp(draft.fields, key)),
      );
      this.parts.editDraft({
        fields: Object.fromEntries(Object.entries(now.fields).filter(([key]) => !sentKeys.includes(key))),
        text: now.text.startsWith(draft.text) ? now.text.slice(draft.text.length) : now.text,
        comments: now.comments.filter((comment) => !draft.comments.includes(comment)),
        images: now.images.filter((image) => !draft.images.includes(image)),
        sent: { revision, fields: { ...sentFields(now, revision), ...covered } },
      });
      // The next revision may have loaded meanwhile, with this answer already.
      const answers = [...this.state.answers.filter(({ id }) => id !== answer.id), answer];
      this.set({ answers, staged: undefined, isFormLeftOut: false });
      this.parts.link.tell({ type: 'settled', sentKeys });
      this.parts.onSent();
    } catch (error) {
      this.set({ refusal: `Not sent. ${messageOf(error)}` });
    } finally {
      this.set({ isSending: false });
    }
  }

  private set(change: Partial<PageState>): void {
    this.parts.store.setState(change);
  }
}
