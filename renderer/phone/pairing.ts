import { CODE_FRAGMENT } from '@shared/phone-link';
import { link } from './link/connection';

/** The first that the browser's own description has. */
const KINDS = ['iPhone', 'iPad', 'Android', 'Macintosh', 'Windows', 'Linux'];

export function pairWith(code: string): void {
  const kind = KINDS.find((each) => navigator.userAgent.includes(each)) ?? 'Browser';
  const isInstalled = matchMedia('(display-mode: standalone)').matches;
  // A whole pairing address may have been pasted.
  link.pair({ code: code.split(CODE_FRAGMENT).at(-1)?.slice(0, 100) ?? '', name: isInstalled ? `${kind} app` : kind });
  // Otherwise a browser that is short of room may drop the key.
  void navigator.storage?.persist?.();
}

/** Takes the code from the address that the QR code holds, and leaves it in no history. */
export function pairByAddress(): void {
  const take = (): void => {
    const { hash } = location;
    if (!hash.startsWith(CODE_FRAGMENT)) return;
    history.replaceState(history.state, '', '/');
    pairWith(hash);
  };
  window.addEventListener('hashchange', take);
  take();
}
