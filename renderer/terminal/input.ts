import type { Terminal } from '@xterm/xterm';
import { useApp } from '../base/app-store';
import { pastedFiles, takeFiles } from '../base/attachments';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';

function giveFiles(terminalId: string, files: File[]): void {
  const id = useApp.getState().tabs.find((tab) => tab.terminalId === terminalId)?.id;
  if (id)
    takeFiles(id, files)
      .then((draft) => request('composer.paste', { id, draft }))
      .catch(showFailure);
}

/** The pastes, drops and clicks that xterm.js does not handle as a user's own terminal would. */
export function handleInput(terminal: Terminal, element: HTMLElement, terminalId: string): void {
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
      if (files.length) giveFiles(terminalId, files);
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
    if (event.dataTransfer?.files.length) giveFiles(terminalId, [...event.dataTransfer.files]);
    terminal.focus();
  });
  // A program that asked for the mouse gets its right clicks, unless Shift is held.
  element.addEventListener('contextmenu', (event) => {
    if (terminal.modes.mouseTrackingMode !== 'none' && !event.shiftKey) event.stopPropagation();
  });
}
