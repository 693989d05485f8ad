import { describeKey } from '@shared/commands';
import type { Terminal } from '@xterm/xterm';
import { activeTab, useApp } from '../base/app-store';
import { pastedFiles, takeFiles } from '../base/attachments';
import { bridge, isMac, request } from '../base/bridge';
import { act, showFailure } from '../base/failures';

const isWindows = bridge.platform === 'win32';
/** On macOS the Edit menu takes Cmd+C and Cmd+V, and they arrive as copy and paste events. */
const COPY_KEYS = ['Ctrl+Shift+C', 'Ctrl+Insert'];
const PASTE_KEYS = ['Ctrl+Shift+V', 'Shift+Insert', ...(isWindows ? ['Ctrl+V'] : [])];

export const CLIPBOARD_HINTS = isMac
  ? { copy: 'Cmd+C', paste: 'Cmd+V' }
  : { copy: 'Ctrl+Shift+C', paste: 'Ctrl+Shift+V' };

export function copySelection(terminal: Terminal): void {
  if (terminal.hasSelection()) act('clipboard.write', { text: terminal.getSelection() });
}

function actionFor(terminal: Terminal, keys: string): (() => void) | undefined {
  // All three agents take this for a new line.
  if (keys === 'Shift+Enter') return () => terminal.input('\x1b\r');
  if (PASTE_KEYS.includes(keys)) return () => act('clipboard.paste', undefined);
  if (COPY_KEYS.includes(keys)) return () => copySelection(terminal);
  if (!isWindows || keys !== 'Ctrl+C' || !terminal.hasSelection()) return undefined;
  return () => {
    copySelection(terminal);
    terminal.clearSelection();
  };
}

function giveFiles(files: File[]): void {
  const id = activeTab(useApp.getState())?.id;
  if (id)
    takeFiles(files)
      .then((draft) => request('composer.paste', { id, draft }))
      .catch(showFailure);
}

/** The keys, pastes and drops that xterm.js does not handle as a user's own terminal would. */
export function handleInput(terminal: Terminal, element: HTMLElement): void {
  terminal.attachCustomKeyEventHandler((event) => {
    const action = event.isComposing ? undefined : actionFor(terminal, describeKey(event));
    if (!action) return true;
    event.preventDefault();
    if (event.type === 'keydown') action();
    return false;
  });
  element.addEventListener(
    'paste',
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      const files = pastedFiles(event.clipboardData);
      // Without its escapes, pasted text cannot end its own paste and go on as keys.
      const text = (event.clipboardData?.getData('text/plain') ?? '').replace(
        /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g,
        '',
      );
      if (files.length) giveFiles(files);
      else if (text) terminal.paste(text);
    },
    true,
  );
  element.addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files.length) giveFiles([...event.dataTransfer.files]);
    terminal.focus();
  });
  // A program that asked for the mouse gets its right clicks, unless Shift is held.
  element.addEventListener('contextmenu', (event) => {
    if (terminal.modes.mouseTrackingMode !== 'none' && !event.shiftKey) event.stopPropagation();
  });
}
