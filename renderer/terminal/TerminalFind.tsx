import { SearchAddon } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { FindBar, type FindResult } from '../ui/FindBar';

const DECORATIONS = {
  matchBorder: '#7aa7e6',
  matchOverviewRuler: '#7aa7e6',
  activeMatchBackground: '#3f6fb5',
  activeMatchColorOverviewRuler: '#7aa7e6',
};

/** Above 0 while the bar is open. */
const useFindRequest = create<{ count: number }>()(() => ({ count: 0 }));

export function findInTerminal(): void {
  useFindRequest.setState(({ count }) => ({ count: count + 1 }));
}

export function TerminalFind({ terminal }: { terminal: Terminal }): ReactElement | null {
  const request = useFindRequest((state) => state.count);
  const isOpen = request > 0;
  const search = useRef<SearchAddon>(undefined);
  const [result, setResult] = useState<FindResult>();
  useEffect(() => {
    if (!isOpen) return;
    const addon = new SearchAddon();
    terminal.loadAddon(addon);
    addon.onDidChangeResults(({ resultIndex, resultCount }) => setResult({ index: resultIndex, count: resultCount }));
    search.current = addon;
    return () => {
      addon.dispose();
      useFindRequest.setState({ count: 0 });
    };
  }, [isOpen, terminal]);
  if (!isOpen) return null;

  const find = (text: string, step: number): void => {
    // A new text is looked for upward: what was printed last is most likely meant.
    const options = { decorations: DECORATIONS, incremental: step === 0 };
    if (step > 0) search.current?.findNext(text, options);
    else search.current?.findPrevious(text, options);
  };
  const close = (): void => {
    useFindRequest.setState({ count: 0 });
    terminal.focus();
  };
  return <FindBar label="Find in terminal" result={result} request={request} onFind={find} onClose={close} />;
}
