import { FromFrame, type ToFrame } from '@shared/frame-messages';
import { isPhone } from '../base/bridge';

const PING_MS = 2000;
const MISSED_PINGS = 2;

type Listener<Type extends FromFrame['type']> = (
  message: Extract<FromFrame, { type: Type }>,
  isByUser: boolean,
) => void;

/** The window's end of the line to a page's frame. */
export class FrameLink {
  frame: HTMLIFrameElement | null = null;
  private readonly listeners = new Set<(message: FromFrame, isByUser: boolean) => void>();

  /** Starts listening, and gives the function that stops. */
  connect(): () => void {
    const onMessage = (event: MessageEvent): void => {
      const message =
        event.source !== null && event.source === this.frame?.contentWindow && FromFrame.safeParse(event.data).data;
      // Chromium sets this, and only just after a real click or key in the frame.
      const { userActivation } = event as { userActivation?: { isActive: boolean } };
      // Safari does not. On a phone only our own script runs in a page, so nothing there is forged.
      const isByUser = isPhone || userActivation?.isActive === true;
      if (message) for (const listener of [...this.listeners]) listener(message, isByUser);
    };
    window.addEventListener('message', onMessage);
    return () => window.removeEventListener('message', onMessage);
  }

  on<Type extends FromFrame['type']>(type: Type, listener: Listener<Type>): () => void {
    const filter = (message: FromFrame, isByUser: boolean): void => {
      if (message.type === type) listener(message as Extract<FromFrame, { type: Type }>, isByUser);
    };
    this.listeners.add(filter);
    return () => void this.listeners.delete(filter);
  }

  tell(message: ToFrame): void {
    this.frame?.contentWindow?.postMessage(message, '*');
  }

  /** Says when the page stops answering, because it spins or has crashed, and when it answers again. */
  watchHealth(onChange: (isStuck: boolean) => void): () => void {
    let missed = 0;
    const stopListening = this.on('pong', () => {
      if (missed > MISSED_PINGS) onChange(false);
      missed = 0;
    });
    const timer = setInterval(() => {
      if (missed++ === MISSED_PINGS) onChange(true);
      this.tell({ type: 'ping' });
    }, PING_MS);
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }
}
