import type { ViewStatus } from '@shared/preview';
import type { WebContents } from 'electron';
import { type Dial, dialHere, portOf } from '../../remote/forwards';
import { NoReplyError } from '../../system/link/link';
import { inTime } from './contained-view';

const LOOK_MS = 1000;
const HUNG_MS = 4000;

type Condition = Pick<ViewStatus, 'condition' | 'cause'>;

interface Watched {
  dial?: Dial;
  address(): string | undefined;
  /** A page stands still while its dialog is open. */
  isWaitingForUser(): boolean;
  reload(): void;
  changed(): void;
}

/** By a connection alone, which puts no line in the server's log. Undefined if its host does not say. */
async function isListening(address: string, dial: Dial = dialHere): Promise<boolean | undefined> {
  const url = new URL(address);
  const dialling = dial(url.hostname, portOf(url)).then(
    (socket) => Boolean(socket.destroy()),
    (error: unknown) => (error instanceof NoReplyError ? undefined : false),
  );
  return inTime(dialling).catch(() => undefined);
}

/** Tells whether a preview's server and page are alive, and loads it again when the server is back. It looks only while the preview is on show. */
export class Health {
  current: Condition = { condition: 'loading' };
  private timer: NodeJS.Timeout | undefined;
  private isLooking = false;
  /** Only the link to its host was down. The page is as the user left it, and is not loaded again. */
  private isIntact = false;
  /** Counts every report of the condition, even one that leaves it as it was. */
  private reports = 0;

  constructor(
    private readonly contents: WebContents,
    private readonly preview: Watched,
  ) {
    contents.on('did-navigate', () => this.set({ condition: 'shown' }));
    contents.on('did-fail-load', (_event, _code, reason, _url, isMainFrame) => {
      if (isMainFrame && reason && reason !== 'ERR_ABORTED' && reason !== 'ERR_BLOCKED_BY_CLIENT')
        this.set({ condition: 'down', cause: reason });
    });
    contents.on('render-process-gone', () => this.set({ condition: 'crashed' }));
  }

  watch(isOn: boolean): void {
    if (isOn) this.timer ??= setInterval(() => void this.look(), LOOK_MS);
    else {
      clearInterval(this.timer);
      this.timer = undefined;
    }
  }

  private async look(): Promise<void> {
    const address = this.preview.address();
    if (this.isLooking || !address || ['crashed', 'closed'].includes(this.current.condition)) return;
    this.isLooking = true;
    try {
      const isUp = await isListening(address, this.preview.dial);
      if (this.contents.isDestroyed() || this.preview.isWaitingForUser()) return;
      const { condition } = this.current;
      if (!isUp) {
        this.isIntact = isUp === undefined && (this.isIntact || condition === 'shown' || condition === 'hung');
        this.set({ condition: 'down' });
      } else if (this.isIntact) this.set({ condition: 'shown' });
      // A server that has just started may take long over its first page, and to ask again would start that over.
      else if (condition === 'down' && !this.contents.isWaitingForResponse()) this.preview.reload();
      else if (condition === 'shown' || condition === 'hung') await this.lookAtPage();
    } finally {
      this.isLooking = false;
    }
  }

  private async lookAtPage(): Promise<void> {
    const { contents, reports } = this;
    // The page may be standing at a breakpoint.
    const answers =
      contents.isDevToolsOpened() ||
      (await inTime(contents.mainFrame.executeJavaScript('true'), HUNG_MS).then(
        () => true,
        () => false,
      ));
    // A later report counts instead: after a navigation, the silence is that of the page before.
    if (this.reports === reports && !this.preview.isWaitingForUser())
      this.set({ condition: answers ? 'shown' : 'hung' });
  }

  private set(next: Condition): void {
    this.reports++;
    if (next.condition !== 'down' || next.cause) this.isIntact = false;
    if (next.condition === this.current.condition) return;
    this.current = next;
    this.preview.changed();
  }
}
