import type { Tab } from '@shared/app-state';
import { bytesOf, formatBytes } from '@shared/limits';
import { type ReactElement, useEffect } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { useDialogAnswer } from '../answering/use-dialog-answer';
import { useApp } from '../base/app-store';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { viewOf } from './terminal-views';

function SelectionDialog({ from, quote }: { from: Tab; quote: string }): ReactElement {
  const { checkout, title } = from;
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === from.id)) ?? from;
  const target = { kind: 'terminal', checkout } as const;
  const answer = useDialogAnswer(tab, target, (to) => ({ ...target, to, title, quote }));
  const { controller, replyRef } = answer;
  const isLoaded = useStore(controller.store, (state) => state.isLoaded);
  useEffect(() => void (isLoaded && replyRef.current?.focus()), [isLoaded, replyRef]);
  const size = `${formatCount(quote.split('\n').length, 'line')}, ${formatBytes(bytesOf(quote))}`;
  return (
    <Dialog title={`Send from “${title}”`} className="wide selection">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <pre className="selectable" tabIndex={0}>
        {quote}
      </pre>
      <AnswerBar
        {...answer}
        tab={tab}
        placeholder="Anything to say about it?"
        isReady
        hasMore
        before={<span className="dim">{size}</span>}
        buttons={<Button label="Cancel" onClick={closeDialog} />}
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
