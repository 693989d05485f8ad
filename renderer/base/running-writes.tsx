import type { RunningWrite } from '@shared/writes';
import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../ui/Button';
import { request } from './bridge';
import { act } from './failures';

const LOOK_MS = 200;

/** The acts that are running hooks on the machine of `dir`. With `isWanted` false it does not ask. */
export function useRunningWrites(dir: string | undefined, isWanted = true): RunningWrite[] {
  const [running, setRunning] = useState<RunningWrite[]>([]);
  useEffect(() => {
    if (!isWanted) return;
    let timer: number | undefined;
    let isOver = false;
    const look = async (): Promise<void> => {
      const found = await request('writes.running', { dir }).catch(() => []);
      if (isOver) return;
      setRunning((known) => (JSON.stringify(known) === JSON.stringify(found) ? known : found));
      timer = window.setTimeout(() => void look(), LOOK_MS);
    };
    void look();
    return () => {
      isOver = true;
      clearTimeout(timer);
      setRunning([]);
    };
  }, [dir, isWanted]);
  return running;
}

/** What git and the user's hooks have printed. It stays at its end as more comes, unless the user has scrolled up. */
export function HookOutput({ text }: { text: string }): ReactElement | null {
  const element = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && isAtEnd.current) element.current?.scrollTo({ top: element.current.scrollHeight });
  }, [text]);
  const onScroll = (): void => {
    const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = element.current ?? {};
    isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 8;
  };
  return text ? (
    <pre ref={element} className="listing output" onScroll={onScroll}>
      {text}
    </pre>
  ) : null;
}

export function RunningWriteView({ write: { id, root, doing, output } }: { write: RunningWrite }): ReactElement {
  return (
    <>
      <HookOutput text={output} />
      <p className="row" role="status" title={root}>
        <span className="grow dim">{doing}…</span>
        <Button label="Stop" onClick={() => act('writes.stop', { dir: root, writeId: id })} />
      </p>
    </>
  );
}
