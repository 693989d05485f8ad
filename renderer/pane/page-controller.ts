import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type Anchor, type Answer, Draft, type Fields, type OpenedPage, type PageRef } from '@shared/page';
import { createStore } from 'zustand';
import { bridge, request } from '../base/bridge';
import { act } from '../base/failures';
import { lookUp } from '../ui/look-up';
import { describeExcess } from '../ui/text-size';
import { fieldsAfterEdits, fieldsWithout, hasWords, sentFields } from './draft-fields';
import { FrameLink } from './frame-link';
import { KeyboardKeeper } from './keyboard-keeper';
import { openPage } from './open-page';

/** A page that is stuck must not keep its answer from being sent. */
const VALIDATION_WAIT_MS = 1500;
/** A new revision reloads the frame, which would cut off typing, so it waits for a pause this long. */
const TYPING_PAUSE_MS = 2000;
const ERRORS_REPORTED = 20;
const LOADED_A_FRAME = 'It loaded a frame of its own, which a page cannot have.';

export interface PageState {
  opened?: OpenedPage & { revision: number };
  /** Why the page cannot be shown. */
  failure?: string;
  isStopped: boolean;
  /** Why it was stopped, if not by the user. */
  stopReason?: string;
  draft: Draft;
  isDraftSaved: boolean;
  /** `answer` is what would be sent now. `covered` is the same fields by their draft keys, empty ones included. */
  fields: { answer: Fields; covered: Fields };
  /** What the user entered on another revision, and this one has no place for. */
  unplaced: Fields;
  /** The user has chosen to send their words without the form. */
  isFormLeftOut: boolean;
  answers: Answer[];
  /** The page's own button was pressed, and the user has yet to confirm. */
  staged?: { action: string | null };
  isSending: boolean;
  /** Why the answer was not sent, or the draft not saved. */
  refusal?: string;
  isPicking: boolean;
  /** The comment being written, and where in the frame it points. */
  editing?: { index: number; top: number; bottom: number };
}

const NO_FIELDS = { answer: {}, covered: {} };

export function sendsWordsAlone({ isFormLeftOut, staged, draft }: PageState): boolean {
  return isFormLeftOut && !staged && hasWords(draft);
}

/** One page on show: its draft, its comments, and the rules for sending. */
export class PageController {
  readonly link = new FrameLink();
  readonly store = createStore<PageState>()(() => ({
    draft: Draft.parse({}),
    isDraftSaved: true,
    fields: NO_FIELDS,
    unplaced: {},
    isFormLeftOut: false,
    answers: [],
    isStopped: false,
    isSending: false,
    isPicking: false,
  }));
  private readonly set = this.store.setState;
  private readonly keyboard = new KeyboardKeeper(this.link);
  private lastPress = { said: '', at: 0 };
  private hasDraft = false;
  private typedAt = 0;
  private loads = 0;
  private errors = 0;

  constructor(readonly page: PageRef) {
    const { link } = this;
    link.on('ready', () => this.restore());
    link.on('scroll', ({ y }) => this.editDraft({ scrollY: y }));
    link.on('escape', () => this.pick(false));
    link.on('fields', ({ answer, covered, edited }, isByUser) => {
      this.set({ fields: { answer, covered } });
      const fields = fieldsAfterEdits(this.state.draft, this.state.opened?.revision, edited);
      if (!this.editDraft({ fields }) || !isByUser) return;
      this.typedAt = Date.now();
      this.set({ isFormLeftOut: false });
    });
    link.on('unplaced', ({ fields }) => this.set({ unplaced: fields }));
    link.on('submit', ({ action }, isByUser) => {
      if (this.state.opened?.hasScripts === false && isByUser) void this.sendFromPage(action);
      else this.set({ staged: { action } });
    });
    link.on('link', ({ url }, isByUser) => isByUser && /^https?:\/\//i.test(url) && act('app.openLink', { url }));
    link.on('error', ({ message }) => this.errors++ < ERRORS_REPORTED && this.reportError(message));
    // These move the keyboard to the comment box, which a script must not be able to do.
    link.on(
      'comment',
      ({ anchor, top, bottom }, isByUser) => (isByUser || this.state.isPicking) && this.addComment(anchor, top, bottom),
    );
    link.on('pin', (place, isByUser) => isByUser && this.editComment(place.index, place));
  }

  private get state(): PageState {
    return this.store.getState();
  }

  /** Starts listening to the frame, and gives the function that stops. */
  connect(): () => void {
    const disconnect = this.link.connect();
    const stopListening = bridge.on('pageStopped', ({ url }) => {
      if (!this.state.opened || !url.startsWith(this.state.opened.url)) return;
      this.stop(LOADED_A_FRAME);
      this.reportError(`The page was stopped. ${LOADED_A_FRAME}`);
    });
    return () => {
      this.keyboard.release();
      disconnect();
      stopListening();
    };
  }

  /** Loads a revision into the frame. What the user has entered carries over. */
  async show(revision: number, withScripts = true): Promise<void> {
    const load = ++this.loads;
    while (Date.now() - this.typedAt < TYPING_PAUSE_MS) await new Promise((resolve) => setTimeout(resolve, 250));
    try {
      const opened = await openPage({ page: this.page, revision, withScripts });
      if (load !== this.loads) return;
      if (Date.now() - this.typedAt < TYPING_PAUSE_MS) return await this.show(revision, withScripts);
      this.keyboard.hold();
      if (this.state.staged) this.set({ refusal: 'Not sent: the page has changed. Press its button again.' });
      const draft = this.hasDraft ? this.state.draft : opened.draft;
      [this.hasDraft, this.errors] = [true, 0];
      this.set({ opened: { ...opened, revision }, draft, answers: opened.answers, fields: NO_FIELDS, unplaced: {} });
      this.set({ failure: undefined, staged: undefined, isStopped: false, isPicking: false });
    } catch (error) {
      if (load === this.loads) this.set({ failure: messageOf(error) });
    }
  }

  /** The frame is removed, and Chromium ends its process even if it never yields. */
  stop(stopReason?: string): void {
    this.set({ isStopped: true, stopReason });
  }

  /** Gives whether anything changed. */
  editDraft(change: Partial<Draft>): boolean {
    const draft = { ...this.state.draft, ...change };
    if (JSON.stringify(draft) === JSON.stringify(this.state.draft)) return false;
    this.set({ draft, isDraftSaved: false });
    request('pages.saveDraft', { page: this.page, draft }).then(
      () => this.state.draft === draft && this.set({ isDraftSaved: true }),
      (error: unknown) => this.set({ refusal: `The draft is not saved. ${messageOf(error)}` }),
    );
    return true;
  }

  /** Says why text was kept out of the reply or a comment. */
  refuseText(bytes: number): void {
    this.set({ refusal: `That would make the answer ${describeExcess(bytes, LIMITS.answerBytes)}.` });
  }

  /** Comments on the selection, or else on what is chosen next, by a click or by keys. */
  pick(isPicking: boolean): void {
    this.set({ isPicking });
    this.link.tell({ type: 'pick', on: isPicking });
    if (isPicking) this.link.frame?.focus();
  }

  editComment(index: number, { top, bottom }: { top: number; bottom: number }): void {
    if (this.state.draft.comments[index]) this.set({ editing: { index, top, bottom } });
  }

  writeReply(text: string): void {
    this.set({ refusal: undefined });
    this.editDraft({ text });
  }

  writeComment(index: number, text: string): void {
    this.set({ refusal: undefined });
    this.editDraft({
      comments: this.state.draft.comments.map((comment, at) => (at === index ? { ...comment, text } : comment)),
    });
  }

  /** Ends editing. A comment with no words goes, and so does the one at `removed`. */
  tidyComments(removed?: number): void {
    this.editDraft({ comments: this.state.draft.comments.filter(({ text }, at) => text.trim() && at !== removed) });
    this.set({ editing: undefined });
    this.showPins();
  }

  /** Takes what has no place on the page out of the draft, adding `words` to the reply in its stead. */
  clearUnplaced(words = ''): void {
    const { draft, unplaced, fields } = this.state;
    const text = [draft.text, words].filter(Boolean).join('\n');
    this.editDraft({ fields: fieldsWithout(draft, unplaced, fields.covered), text });
  }

  leaveFormOut(isFormLeftOut: boolean): void {
    this.set({ isFormLeftOut });
  }

  cancelStaged(): void {
    this.set({ staged: undefined });
    this.link.tell({ type: 'settled', sentKeys: [] });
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

  private reportError(message: string): void {
    const revision = this.state.opened?.revision;
    if (revision) request('pages.reportError', { page: this.page, revision, message }).catch(() => {});
  }

  private restore(): void {
    const { draft, opened } = this.state;
    this.link.tell({
      type: 'restore',
      sent: sentFields(draft, opened?.revision),
      draft: draft.fields,
      scrollY: draft.scrollY,
    });
    this.keyboard.giveBack();
    this.showPins();
  }

  private showPins(): void {
    // Without their words: those are for the agent, not for the page.
    this.link.tell({
      type: 'pins',
      anchors: this.state.draft.comments.map(({ text: _text, revision: _revision, ...anchor }) => anchor),
    });
  }

  private addComment(anchor: Anchor, top: number, bottom: number): void {
    const comment = { ...anchor, text: '', revision: this.state.opened?.revision };
    const comments = [...this.state.draft.comments.filter(({ text }) => text.trim()), comment];
    this.editDraft({ comments });
    this.set({ isPicking: false, editing: { index: comments.length - 1, top, bottom } });
    this.showPins();
  }

  private validate(): Promise<boolean> {
    return new Promise((resolve) => {
      const stop = this.link.on('validated', ({ isValid }) => resolve(isValid));
      setTimeout(() => {
        stop();
        resolve(true);
      }, VALIDATION_WAIT_MS);
      this.link.tell({ type: 'validate' });
    });
  }

  private async send({ answer: fields, covered }: PageState['fields'], action: string | null): Promise<void> {
    if (this.state.isSending || !this.state.opened) return;
    this.tidyComments();
    const { draft, opened } = this.state;
    const { revision } = opened;
    this.set({ isSending: true, refusal: undefined });
    try {
      const comments = draft.comments.map(({ revision: madeOn, ...rest }) =>
        madeOn && madeOn !== revision ? { ...rest, revision: madeOn } : rest,
      );
      const content = { action, fields, text: draft.text, comments };
      const answer = await request('pages.answer', { page: this.page, revision, content });
      // Only what went leaves the draft: not another form's fields, nor what was typed meanwhile.
      const now = this.state.draft;
      const sentKeys = Object.keys(covered).filter(
        (key) => String(lookUp(now.fields, key)) === String(lookUp(draft.fields, key)),
      );
      this.editDraft({
        fields: Object.fromEntries(Object.entries(now.fields).filter(([key]) => !sentKeys.includes(key))),
        text: now.text.startsWith(draft.text) ? now.text.slice(draft.text.length) : now.text,
        comments: now.comments.filter((comment) => !draft.comments.includes(comment)),
        sent: { revision, fields: { ...sentFields(now, revision), ...covered } },
      });
      this.typedAt = 0;
      this.set({ answers: [...this.state.answers, answer], staged: undefined, isFormLeftOut: false });
      this.link.tell({ type: 'settled', sentKeys });
      this.showPins();
    } catch (error) {
      this.set({ refusal: `Not sent. ${messageOf(error)}` });
    } finally {
      this.set({ isSending: false });
    }
  }
}
