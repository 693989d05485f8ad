import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { act } from '../base/failures';

/** Addresses in the text, and OSC 8 links. Only http and https open. */
export function handleLinks(terminal: Terminal, element: HTMLElement): void {
  const activate = (event: MouseEvent, url: string): void => {
    // While a program has the mouse, a plain click is the program's.
    const isOurs = terminal.modes.mouseTrackingMode === 'none' || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isOurs && event.button === 0 && !terminal.hasSelection() && /^https?:\/\//i.test(url))
      act('app.openLink', { url });
  };
  // An OSC 8 link's text need not be its address.
  const hover = (_event: MouseEvent, url: string): void => element.setAttribute('title', url);
  const leave = (): void => element.removeAttribute('title');
  terminal.options.linkHandler = { activate, hover, leave };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
