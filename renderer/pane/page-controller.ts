import { commentsOn, hasWords } from '@shared/answering';
import { messageOf } from '@shared/errors';
import { PageAnchor, type PageRef } from '@shared/page';
import { AnswerController } from '../answering/answer-controller';
import { showPins } from '../answering/DraftImages';
import { useApp } from '../base/app-store';
import { bridge, isPhone, request } from '../base/bridge';
import { openAddress } from '../base/previews';
import { noteTyping, useView } from '../base/view';
import { AnswerSender } from './answer-sender';
import { fieldsAfterEdits, fieldsWithout, sentFields } from './draft-fields';
import { FrameLink } from './frame-link';
import { KeyboardKeeper } from './keyboard-keeper';
import { openPage } from './open-page';
import { FIRST_STATE, NO_FIELDS, type OfPage } from './page-state';
import { noteScroll, scrollOf } from './scroll-positions';
import { followComments, shownComments } from './shown-comments';

/** A new revision reloads the frame, which would cut off typing, so it waits for a pause this long. */
const TYPING_PAUSE_MS = 2000;
/** After the user last touched the page, they count as reading it for this long. */
const READING_MS = 20_000;
const ERRORS_REPORTED = 20;
const LOADED_A_FRAME = 'It loaded a frame of its own, which a page cannot have.';

/** One page on show: its frame, its draft and its comments. */
export class PageController extends AnswerController<OfPage> {
  readonly link = new FrameLink();
  readonly sender: AnswerSender;
  private readonly keyboard = new KeyboardKeeper(this.link);
  private typedAt = 0;
  private touchedAt = 0;
  private withScripts = true;
  private since: number | undefined;
  private loads = 0;
  private errors = 0;

  constructor(
    readonly page: PageRef,
    private readonly isPlan = false,
  ) {
    super({ kind: 'page', page }, FIRST_STATE);
    const { link } = this;
    const onSent = (): void => {
      [this.typedAt, this.touchedAt] = [0, 0];
    };
    this.sender = new AnswerSender({ page, link, controller: this, onSent });
    link.on('ready', () => this.restore());
    link.on('scroll', ({ y }) => noteScroll(this.scrolled, y));
    link.on('touched', () => {
      this.touchedAt = Date.now();
    });
    link.on('outline', ({ headings }) => this.set({ headings }));
    link.on('files', ({ files }) => {
      // A script could make up files of its own.
      if (this.state.opened?.hasScripts === false) void this.attach(files.filter((file) => file instanceof File));
    });
    link.on('escape', () => this.pick(false));
    link.on('fields', ({ answer, covered, edited }, isByUser) => {
      this.set({ fields: { answer, covered } });
      const fields = fieldsAfterEdits(this.state.draft, this.state.opened?.revision, edited);
      if (!this.editDraft({ fields }) || !isByUser) return;
      this.typedAt = Date.now();
      noteTyping();
      this.set({ isFormLeftOut: false });
    });
    link.on('unplaced', ({ fields }) => this.set({ unplaced: fields }));
    link.on(
      'link',
      ({ url }, isByUser) =>
        isByUser &&
        /^https?:\/\//i.test(url) &&
        openAddress(useView.getState().name === 'tabs' ? useApp.getState().activeId : undefined, url, isPhone),
    );
    link.on('error', ({ message }) => this.errors++ < ERRORS_REPORTED && this.reportError(message));
    // These messages move the keyboard to the comment box, which a script must not be able to do.
    link.on('comment', ({ anchor, top, bottom }, isByUser) => {
      if (!isByUser && !this.state.isPicking) return;
      this.addComment({ ...anchor, on: 'page', revision: this.state.opened?.revision });
      this.set({ isPicking: false, editorAt: { top, bottom } });
    });
    link.on('pin', ({ index, top, bottom }, isByUser) => isByUser && this.editComment(index, { top, bottom }));
    link.on('reply', ({ id, top, bottom }, isByUser) => isByUser && this.followUp(id, { top, bottom }));
  }

  /** Each revision of a plan is read afresh, and so has a scroll position of its own. */
  private get scrolled(): PageRef {
    const revision = this.state.opened?.revision ?? 1;
    return this.isPlan && revision > 1 ? { ...this.page, name: `${this.page.name} ${revision}` } : this.page;
  }

  /** Whether the user is in the middle of this page, so that no other should take its place. */
  isInUse(countsFields: boolean): boolean {
    const { draft, isPicking, editing } = this.state;
    const hasDraft = hasWords(draft) || (countsFields && Object.keys(draft.fields).length > 0);
    return hasDraft || isPicking || editing !== undefined || Date.now() - this.touchedAt < READING_MS;
  }

  /** Starts listening to the frame, and gives the function that stops. */
  override connect(): () => void {
    const stops = [super.connect(), this.link.connect()];
    const stopListening = bridge.on('pageStopped', ({ url }) => {
      if (!this.state.opened || !url.startsWith(this.state.opened.url)) return;
      this.stop(LOADED_A_FRAME);
      this.reportError(`The page was stopped. ${LOADED_A_FRAME}`);
    });
    return () => {
      this.keyboard.release();
      for (const stop of [...stops, stopListening]) stop();
    };
  }

  /** Shows a revision, with what has changed since another marked. */
  compare(revision: number, since: number | undefined): Promise<void> {
    this.since = since;
    this.set({ isClean: false, changes: 0 });
    return this.show(revision);
  }

  async showClean(isClean: boolean): Promise<void> {
    const { opened } = this.state;
    this.typedAt = 0;
    this.set({ isClean });
    if (opened) await this.show(opened.revision, this.withScripts);
  }

  /** Loads a revision into the frame. What the user has entered carries over. */
  async show(revision: number, withScripts = true): Promise<void> {
    const load = ++this.loads;
    this.withScripts = withScripts;
    while (Date.now() - this.typedAt < TYPING_PAUSE_MS) await new Promise((resolve) => setTimeout(resolve, 250));
    try {
      const { page } = this;
      const wanted = { page, revision, withScripts, since: this.state.isClean ? undefined : this.since };
      const reading = this.read();
      let opened = await openPage({ ...wanted, mayBeFirstScreen: !this.state.opened });
      if (opened.isFirstScreen) {
        if (load === this.loads) this.set({ firstScreenUrl: opened.url, failure: undefined });
        opened = await openPage(wanted);
      }
      await reading;
      const following = await followComments(page, revision, this.state);
      if (load !== this.loads) return;
      if (Date.now() - this.typedAt < TYPING_PAUSE_MS) return await this.show(revision, withScripts);
      this.keyboard.hold();
      if (this.state.staged) this.set({ refusal: 'Not sent: the page has changed. Press its button again.' });
      this.errors = 0;
      this.set({ changes: opened.changes ?? this.state.changes, headings: [] });
      this.set({ opened: { ...opened, revision, following }, fields: NO_FIELDS, unplaced: {} });
      this.set({ failure: undefined, staged: undefined, isStopped: false, isPicking: false });
    } catch (error) {
      if (load === this.loads) this.set({ failure: messageOf(error) });
    }
  }

  /** The frame is removed, and Chromium ends its process even if it never yields. */
  stop(stopReason?: string): void {
    this.set({ isStopped: true, stopReason });
  }

  /** Comments on the selection, or else on what is chosen next, by a click or by keys. */
  pick(isPicking: boolean): void {
    this.set({ isPicking });
    this.link.tell({ type: 'pick', on: isPicking });
    if (isPicking) this.link.frame?.focus();
  }

  /** With no `editorAt`, its box opens in the list of comments. */
  editComment(index: number, editorAt?: OfPage['editorAt']): void {
    const comment = this.state.draft.comments[index];
    if (!editorAt) this.link.tell({ type: 'reveal', index });
    if (comment?.on === 'image') showPins(this, comment.image);
    else this.set({ editing: comment?.id, editorAt });
  }

  /** Begins a comment in the thread of one that was sent. With no `editorAt`, its box opens in the list of comments. */
  followUp(id: string, editorAt?: OfPage['editorAt']): void {
    const sent = this.state.sent.flatMap(({ answer: { comments, revision } }) =>
      comments.map((each) => ({ revision, ...each })),
    );
    const replied = sent.find((each) => each.id === id);
    if (!replied) return;
    const threadId = replied.threadId ?? id;
    const last = sent.findLast((each) => each.threadId === threadId) ?? replied;
    const begun = commentsOn(this.state.draft, 'page').find((each) => each.threadId === threadId);
    const anchor = { ...PageAnchor.parse(last), revision: last.revision, threadId, inReplyTo: last.text };
    this.set({ editing: begun?.id ?? this.addComment({ ...anchor, on: 'page' }), editorAt });
  }

  /** Takes what has no place on the page out of the draft, adding `words` to the reply in its stead. */
  clearUnplaced(words = ''): void {
    const { draft, unplaced, fields } = this.state;
    const text = [draft.text, words].filter(Boolean).join('\n');
    this.editDraft({ fields: fieldsWithout(draft, unplaced, fields.covered), text });
  }

  protected override onComments(): void {
    const { opened } = this.state;
    if (opened) this.link.tell({ type: 'comments', comments: shownComments(opened, this.state) });
  }

  protected override onFields(): void {
    if (this.state.opened && !this.state.isSending) void this.show(this.state.opened.revision, this.withScripts);
  }

  private reportError(message: string): void {
    const revision = this.state.opened?.revision;
    if (revision) request('pages.reportError', { page: this.page, revision, message }).catch(() => {});
  }

  private restore(): void {
    const { draft, opened, changes } = this.state;
    const scrollY = scrollOf(this.scrolled);
    this.set({ firstScreenUrl: undefined });
    // First, since they take room above the place that is scrolled to.
    this.onComments();
    this.link.tell({
      type: 'restore',
      sent: sentFields(draft, opened?.revision),
      draft: draft.fields,
      scrollY: scrollY ?? draft.scrollY ?? 0,
    });
    if (this.isPlan && scrollY === undefined && changes > 0) this.link.tell({ type: 'go-to-change', step: 1 });
    this.keyboard.giveBack();
  }
}
