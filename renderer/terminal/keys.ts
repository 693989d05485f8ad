import { type ClipboardAction, clipboardActionFor } from '@shared/terminal-clipboard';
import { sequenceFor } from '@shared/terminal-keys';
import type { Terminal } from '@xterm/xterm';
import { useApp } from '../base/app-store';
import { bridge } from '../base/bridge';
import { act } from '../base/failures';
import { copySelection } from './copying';
import { coreOf } from './xterm-internals';

/** The `keyCode` of a key that an input method has taken. */
const INPUT_METHOD_KEY = 229;
const EDITING_KEY = /^(Arrow\w+|Page\w+|F\d+|Home|End|Insert|Delete|Backspace|Tab|Enter|Escape)$/;

function useClipboard(terminal: Terminal, action: ClipboardAction): void {
  if (action === 'paste') act('clipboard.paste', undefined);
  else copySelection(terminal);
  if (action === 'copy-and-deselect') terminal.clearSelection();
}

/** Takes the keys that xterm.js does not handle as a user's own terminal would. */
export function handleKeys(terminal: Terminal, terminalId: string): void {
  const core = coreOf(terminal);
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.type !== 'keydown' || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return true;
    // Editing keys type no character, so xterm would lose one that follows a dead key or a tap on AltGr.
    if (EDITING_KEY.test(event.key)) core._unprocessedDeadKey = false;
    const action = clipboardActionFor(event, bridge.platform, terminal.hasSelection());
    const tab =
      event.key === 'Enter' ? useApp.getState().tabs.find((each) => each.terminalId === terminalId) : undefined;
    const sequence = sequenceFor(event, bridge.platform, tab?.needsKittyNewLine);
    if (action) useClipboard(terminal, action);
    else if (sequence) {
      // Or this key would overtake the syllable that it ended.
      core._compositionHelper.keydown(event);
      terminal.input(sequence);
    } else return sequence === undefined;
    event.preventDefault();
    event.stopPropagation();
    return false;
  });
}
