import { messageOf } from '@shared/errors';
import { FromFrame, type ToFrame } from '@shared/frame-messages';
import { type Answer, Draft, type Fields, type OpenedPage, type PageRef } from '@shared/page';
import { createStore } from 'zustand';
import { request } from '../app/bridge';
import { act } from '../app/failures';

/** A page that is stuck must not keep its answer from being sent. */
const VALIDATION_WAIT_MS = 1500;

export interface PageState {
  opened?: OpenedPage;
  /** Why the page cannot be shown. */
  failure?: string;
  draft: Draft;
  isDraftSaved: boolean;
  /** Every field's value now. */
  fields: Fields;
  answers: Answer[];
  /** The page's own button was pressed, and the user has yet to confirm. */
  isStaged: boolean;
  isSending: boolean;
  /** Why the answer was not sent, or the draft not saved. */
  refusal?: string;
}

/** One page on show: its frame's messages, its draft, and the rules for sending. */
export class PageController {
  readonly store = createStore<PageState>()(() => ({
    draft: Draft.parse({}),
    isDraftSaved: true,
    fields: {},
    answers: [],
    isStaged: false,
    isSending: false,
  }));
  frame: HTMLIFrameElement | null = null;
  private onValidated: ((isValid: boolean) => void) | undefined;

  constructor(
    private readonly page: PageRef,
    private readonly revision: number,
  ) {}

  private get state(): PageState {
    return this.store.getState();
  }

  /** Gives the function that ends it. */
  start(): () => void {
    const onMessage = (event: MessageEvent): void => {
      const message = event.source === this.frame?.contentWindow && FromFrame.safeParse(event.data).data;
      const { userActivation } = event as { userActivation?: { isActive: boolean } };
      if (message) this.receive(message, userActivation?.isActive === true);
    };
    window.addEventListener('message', onMessage);
    request('pages.open', { page: this.page, revision: this.revision }).then(
      (opened) => this.store.setState({ opened, draft: opened.draft, answers: opened.answers }),
      (error: unknown) => this.store.setState({ failure: messageOf(error) }),
    );
    return () => window.removeEventListener('message', onMessage);
  }

  editDraft(change: Partial<Draft>): void {
    const draft = { ...this.state.draft, ...change };
    if (JSON.stringify(draft) === JSON.stringify(this.state.draft)) return;
    this.store.setState({ draft, isDraftSaved: false });
    request('pages.saveDraft', { page: this.page, draft }).then(
      () => this.state.draft === draft && this.store.setState({ isDraftSaved: true }),
      (error: unknown) => this.store.setState({ refusal: `The draft is not saved. ${messageOf(error)}` }),
    );
  }

  /** "Send to agent", outside the frame. */
  async sendFromPane(): Promise<void> {
    const { draft, isStaged, opened } = this.state;
    const shown = this.state.fields;
    const saysOnlyWords =
      Object.keys(draft.fields).length === 0 && (draft.text.trim() !== '' || draft.comments.length > 0);
    // Words alone may answer a page whose form the user cannot or will not fill in.
    if (!isStaged && !saysOnlyWords && !(await this.validate())) {
      this.store.setState({ refusal: 'Not sent: a field on the page needs attention.' });
      return;
    }
    // A script may change its fields at any moment, so what goes is what was on show at the click.
    await this.send(opened?.hasScripts ? shown : this.state.fields, draft.action);
  }

  private tell(message: ToFrame): void {
    this.frame?.contentWindow?.postMessage(message, '*');
  }

  private validate(): Promise<boolean> {
    return new Promise((resolve) => {
      this.onValidated = resolve;
      setTimeout(() => resolve(true), VALIDATION_WAIT_MS);
      this.tell({ type: 'validate' });
    });
  }

  private receive(message: FromFrame, isByUser: boolean): void {
    const { draft, answers, opened } = this.state;
    switch (message.type) {
      case 'ready': {
        const sent = answers.findLast(({ revision }) => revision === this.revision)?.fields;
        this.tell({
          type: 'restore',
          fields: { ...sent, ...draft.fields },
          edited: Object.keys(draft.fields),
          scrollY: draft.scrollY,
        });
        break;
      }
      case 'fields':
        this.store.setState({ fields: message.fields });
        // Merged: another revision's fields stay in the draft.
        this.editDraft({ fields: { ...draft.fields, ...message.edited } });
        break;
      case 'submit':
        if (opened?.hasScripts === false && isByUser) {
          void this.send(message.fields, message.action);
        } else {
          this.store.setState({ fields: message.fields, isStaged: true });
          this.editDraft({ action: message.action });
        }
        break;
      case 'validated':
        this.onValidated?.(message.isValid);
        break;
      case 'scroll':
        this.editDraft({ scrollY: message.y });
        break;
      case 'link':
        if (isByUser && /^https?:\/\//i.test(message.url)) act('app.openLink', { url: message.url });
        break;
    }
  }

  private async send(fields: Fields, action: string | null): Promise<void> {
    const { draft, isSending } = this.state;
    if (isSending) return;
    this.store.setState({ isSending: true, refusal: undefined });
    try {
      const content = { action, fields, text: draft.text, comments: draft.comments };
      const answer = await request('pages.answer', { page: this.page, revision: this.revision, content });
      this.tell({ type: 'sent' });
      this.store.setState({ answers: [...this.state.answers, answer], isStaged: false });
      const { text } = this.state.draft;
      this.editDraft({
        fields: {},
        action: null,
        comments: [],
        text: text.startsWith(draft.text) ? text.slice(draft.text.length) : text,
      });
    } catch (error) {
      this.store.setState({ refusal: `Not sent. ${messageOf(error)}` });
    } finally {
      this.store.setState({ isSending: false });
    }
  }
}
