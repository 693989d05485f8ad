import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { AnswerController } from '../answering/answer-controller';
import { sendFrom } from '../answering/Recipient';
import { useApp } from '../base/app-store';
import { showFailure } from '../base/failures';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { viewOf } from './terminal-views';

function SelectionDialog({ from, quote }: { from: Tab; quote: string }): ReactElement {
  const { checkout, title } = from;
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === from.id)) ?? from;
  const [controller] = useState(() => new AnswerController({ kind: 'terminal', checkout }, {}));
  const isLoaded = useStore(controller.store, (state) => state.isLoaded);
  const reply = useRef<HTMLTextAreaElement>(null);
  useEffect(() => controller.connect(), [controller]);
  useEffect(() => void (isLoaded && reply.current?.focus()), [isLoaded]);
  const send = async (to: string): Promise<boolean> => {
    const isTaken = await controller.send(() => ({ kind: 'terminal', checkout, to, title, quote }));
    if (isTaken) closeDialog();
    // Choosing who gets it has taken this dialog's place.
    else if (!reply.current) showFailure(controller.state.refusal);
    return isTaken;
  };
  return (
    <Dialog title={`Send from “${title}”`} className="wide selection">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <pre className="selectable" tabIndex={0}>
        {quote}
      </pre>
      <AnswerBar
        tab={tab}
        controller={controller}
        placeholder="Anything to say about it?"
        replyRef={reply}
        isReady
        hasMore
        onSend={() => sendFrom(tab, send)}
      />
    </Dialog>
  );
}

/** Shows what is selected in the tab's terminal, for the user to add words to and send. */
export function sendSelection(tab: Tab): void {
  const quote = tab.terminalId && viewOf(tab.terminalId).terminal.getSelection();
  if (quote?.trim()) showDialog(<SelectionDialog from={tab} quote={quote} />);
  else showFailure('Select some text in the terminal first.');
}
