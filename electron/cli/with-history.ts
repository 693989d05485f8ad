import type { HistoryFilter, SearchHit } from '@shared/history';
import type { History } from '../core/history/history';
import { searchWithCommits } from '../core/origins/commit-hits';
import type { Ledger } from '../core/origins/ledger';
import { Home } from '../system/home/home';
import { childEnvironment } from '../system/processes/environment';
import { warn } from './program';

/** Call before node:sqlite is loaded, which warns that it is experimental. */
function silenceWarnings(): void {
  process.removeAllListeners('warning');
}

export async function withLedger<T>(use: (ledger: Ledger) => Promise<T>): Promise<T> {
  silenceWarnings();
  const ledger = await (await import('../core/origins/ledger')).Ledger.open(new Home(), childEnvironment(process.env));
  return use(ledger).finally(() => ledger.store.close());
}

export async function withHistory<T>(use: (history: History) => Promise<T>): Promise<T> {
  silenceWarnings();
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
  return withIndexedHistory((history) =>
    searchWithCommits(text, limit, {
      search: () => history.search(text, filter, limit),
      list: () => history.list(filter),
      writersOfCommit: (hash) => withLedger((ledger) => ledger.writersOfCommit(hash)),
    }),
  );
}
