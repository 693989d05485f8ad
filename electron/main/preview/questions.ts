import type { PreviewQuestion, PreviewReply } from '@shared/preview';
import type { WebContents } from 'electron';

type Asked = Omit<PreviewQuestion, 'id' | 'takesKeyboard'>;
type Waiting = { question: PreviewQuestion; from: WebContents; settle(reply: PreviewReply): void };

/** What Electron tells of a script's dialog. */
interface ScriptDialog {
  frame: { origin: string };
  dialogType: 'alert' | 'confirm';
  messageText: string;
}

const TEXT_CHARACTERS = 2000;
const CANCELLED: PreviewReply = { isAccepted: false, name: '', password: '' };

/** What a preview waits to hear from the user. The pane shows one at a time, so none holds up the rest of the window. */
export class Questions {
  private waiting: Waiting[] = [];
  private lastId = 0;

  constructor(private readonly onChange: () => void) {}

  get first(): PreviewQuestion | undefined {
    return this.waiting[0]?.question;
  }

  /** Takes a page's dialogs, and the sign-ins that servers ask for at the addresses that `maySignIn` allows. */
  listenTo(contents: WebContents, maySignIn: (url: string) => boolean): void {
    // Electron has no public event for these, and its own listener would open a box that stops the whole window.
    // Should the name change, `disableDialogs` dismisses them all.
    const events: NodeJS.EventEmitter = contents;
    events.removeAllListeners('-run-dialog');
    events.on('-run-dialog', (dialog: ScriptDialog, close: (isAccepted: boolean, text: string) => void) => {
      const { frame, dialogType: kind, messageText } = dialog;
      const asked = { kind, origin: frame.origin, text: messageText.slice(0, TEXT_CHARACTERS) };
      void this.ask(contents, asked).then(({ isAccepted }) => contents.isDestroyed() || close(isAccepted, ''));
    });
    contents.on('login', (event, { url }, { isProxy, realm }, signIn) => {
      if (isProxy || !maySignIn(url)) return;
      event.preventDefault();
      const asked: Asked = { kind: 'sign-in', origin: new URL(url).origin, text: realm.slice(0, TEXT_CHARACTERS) };
      void this.ask(contents, asked).then(({ isAccepted, name, password }) =>
        isAccepted ? signIn(name, password) : signIn(),
      );
    });
    const cancel = (): void => this.settle(({ from }) => from === contents, CANCELLED);
    contents.on(
      'did-start-navigation',
      ({ isMainFrame, isSameDocument }) => isMainFrame && !isSameDocument && cancel(),
    );
    contents.on('render-process-gone', cancel).once('destroyed', cancel);
  }

  ask(from: WebContents, asked: Asked): Promise<PreviewReply> {
    // A key that was meant for the page must not agree to another site.
    const takesKeyboard = from.isFocused() && asked.kind !== 'other-site';
    return new Promise((settle) => {
      this.waiting.push({ question: { ...asked, id: ++this.lastId, takesKeyboard }, from, settle });
      this.onChange();
    });
  }

  /** One name and password serve all the requests that wait for the same sign-in. */
  reply(id: number, reply: PreviewReply): void {
    const { first } = this;
    if (first?.id !== id) return;
    const isSameSignIn = ({ kind, origin, text }: PreviewQuestion): boolean =>
      kind === 'sign-in' && kind === first.kind && origin === first.origin && text === first.text;
    this.settle(({ question }) => question === first || isSameSignIn(question), reply);
  }

  cancelAll(): void {
    this.settle(() => true, CANCELLED);
  }

  private settle(matches: (each: Waiting) => boolean, reply: PreviewReply): void {
    const settled = this.waiting.filter(matches);
    if (settled.length === 0) return;
    this.waiting = this.waiting.filter((each) => !settled.includes(each));
    for (const { settle } of settled) settle(reply);
    this.onChange();
  }
}
