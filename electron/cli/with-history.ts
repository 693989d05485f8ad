import type { HistoryFilter, SearchHit } from '@shared/history';
import type { History } from '../core/history/history';
import { Home } from '../system/home/home';
import { childEnvironment } from '../system/processes/environment';
import { warn } from './program';

export async function withHistory<T>(use: (history: History) => Promise<T>): Promise<T> {
  // node:sqlite warns that it is experimental.
  process.removeAllListeners('warning');
  const { openHistory } = await import('../core/recall/open-history');
  const history = await openHistory(new Home(), childEnvironment(process.env));
  return use(history).finally(() => history.close());
}

/** Lists and indexes first, with progress on a terminal, and reports what could not be read. */
export function withIndexedHistory<T>(use: (history: History) => Promise<T>): Promise<T> {
  return withHistory(async (history) => {
    (await history.list()).problems.forEach(warn);
    const show = (line: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line}`));
    const problems = await history.index(({ done, total }) => show(`Indexing: ${done} of ${total}`));
    show('');
    for (const [key, own] of problems) warn(`${key}: ${own.join(' ')}`);
    return use(history);
  });
}

export function searchHere(text: string, filter: HistoryFilter, limit: number | undefined): Promise<SearchHit[]> {
  return withIndexedHistory((history) => history.search(text, filter, limit));
}
