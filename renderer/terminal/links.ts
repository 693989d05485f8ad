import { pathInAddress, pathsIn } from '@shared/path-links';
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { existingPaths, openClickedPath } from '../base/file-links';
import { openAddress } from '../base/previews';
import { ADDRESS, brokenAddressesAt } from './addresses';

/** A line that wraps further than this from the pointer is read only in part. */
const WRAPPED_ROWS = 8;

/** The whole line that a row is part of, and the cell of each of its characters. */
function lineAround(
  { buffer: { active }, cols }: Terminal,
  row: number,
): { text: string; cells: IBufferCellPosition[] } {
  let [first, last] = [row, row];
  while (row - first < WRAPPED_ROWS && active.getLine(first)?.isWrapped) first--;
  while (last - row < WRAPPED_ROWS && active.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(y)?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

/** Addresses and paths in the text, and OSC 8 links. Of addresses, only http and https open. */
export function handleLinks(terminal: Terminal, element: HTMLElement, terminalId: string): void {
  const sessionId = (): string => useApp.getState().tabs.find((tab) => tab.terminalId === terminalId)?.id ?? '';
  const isForUs = (event: MouseEvent): boolean => {
    // While a program has the mouse, a plain click is the program's.
    const isFree = terminal.modes.mouseTrackingMode === 'none' || event.ctrlKey || event.metaKey || event.shiftKey;
    return isFree && event.isTrusted && event.button === 0 && !terminal.hasSelection();
  };
  const activate = (event: MouseEvent, url: string): void => {
    if (!isForUs(event)) return;
    const file = /^file:/i.test(url) && pathInAddress(url);
    if (file) openClickedPath(sessionId(), { ...file, isBehindLink: true }, event.altKey, 'terminal');
    else if (/^https?:\/\//i.test(url)) openAddress(sessionId(), url, event.altKey);
  };
  // An OSC 8 link's text need not be its address.
  const hover = (_event: MouseEvent, url: string): void => {
    const hint = terminal.modes.mouseTrackingMode === 'none' ? '' : `\n${isMac ? 'Cmd' : 'Ctrl'}+click opens it`;
    element.setAttribute('title', url + hint);
  };
  const leave = (): void => element.removeAttribute('title');
  terminal.options.linkHandler = { activate, hover, leave, allowNonHttpProtocols: true };
  // Before the add-on, which would take such an address's first row for all of it.
  terminal.registerLinkProvider({
    provideLinks: (row, give) =>
      give(brokenAddressesAt(terminal.buffer.active, row - 1).map((link) => ({ ...link, activate, hover, leave }))),
  });
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave, urlRegex: ADDRESS }));

  const linksAt = async (row: number): Promise<ILink[]> => {
    const { text, cells } = lineAround(terminal, row - 1);
    return (await existingPaths(sessionId(), pathsIn(text))).flatMap((file) => {
      const [start, end] = [cells[file.start], cells[file.end - 1]];
      const open = (event: MouseEvent): void =>
        void (isForUs(event) && openClickedPath(sessionId(), file, event.altKey, 'terminal'));
      return start && end ? { range: { start, end }, text: file.path, activate: open, hover, leave } : [];
    });
  };
  terminal.registerLinkProvider({ provideLinks: (row, give) => void linksAt(row).then(give) });
}
