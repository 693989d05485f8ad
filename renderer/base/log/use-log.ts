import { messageOf } from '@shared/errors';
import { LogLines, type Style, styledRuns } from '@shared/log-lines';
import { useEffect, useState } from 'react';
import { request } from '../bridge';

const LOOK_MS = 150;
const RETRY_MS = 2000;
/** A log that goes on growing is shown by its first and its last lines. */
const MOST_LINES = 200_000;
/** A style that was set further up than this is not carried on. */
const STYLE_LINES = 40;

export interface Log {
  lines: string[];
  isLive: boolean;
  failure?: string;
}

export function styleAt(lines: string[], row: number): Style {
  return lines.slice(Math.max(0, row - STYLE_LINES), row).reduce((style, line) => styledRuns(line, style).after, {});
}

/** Follows a check's log until it has ended. `dir` is any folder on its machine. */
export function useLog(dir: string, checkId: string): Log {
  const [log, setLog] = useState<Log>({ lines: [], isLive: true });
  useEffect(() => {
    const [parsed, decoder] = [new LogLines(), new TextDecoder()];
    let [from, isOver] = [0, false];
    let timer: number | undefined;
    const read = async (): Promise<void> => {
      try {
        const { bytes, next, hasMore, isLive } = await request('checks.log', { dir, checkId, from });
        if (isOver) return;
        from = next;
        parsed.write(decoder.decode(bytes, { stream: true }));
        parsed.shortenTo(MOST_LINES);
        const goesOn = isLive || hasMore;
        setLog((last) =>
          bytes.length > 0 || !goesOn || last.failure ? { lines: parsed.lines, isLive: goesOn } : last,
        );
        if (goesOn) timer = window.setTimeout(() => void read(), hasMore ? 0 : LOOK_MS);
      } catch (error) {
        if (isOver) return;
        setLog({ lines: parsed.lines, isLive: false, failure: messageOf(error) });
        // Its host may come back.
        timer = window.setTimeout(() => void read(), RETRY_MS);
      }
    };
    void read();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [dir, checkId]);
  return log;
}
