import type { Entry } from '@shared/history';
import type { TimeSpan } from '../../agents/history-store';

/** Joins each tool's result to its call. The entries come out in order, a little later than they went in. */
class CallJoiner {
  private held: Entry[] = [];

  push(entry: Entry): Entry[] {
    const call =
      entry.kind === 'result' ? this.held.find(({ kind, ref }) => kind === 'tool' && ref === entry.ref) : undefined;
    if (call) Object.assign(call, { output: entry.text, failed: entry.failed });
    else if (entry.kind === 'result')
      this.held.push({ ...entry, kind: 'tool', title: 'Result', text: '', output: entry.text });
    else this.held.push({ ...entry });
    // A message means that the calls before it are over, with a result or without.
    const waiting =
      entry.kind === 'user'
        ? -1
        : this.held.findIndex(({ kind, ref, output }) => kind === 'tool' && ref && output === undefined);
    return this.held.splice(0, waiting < 0 ? this.held.length : waiting);
  }

  end(): Entry[] {
    return this.held.splice(0);
  }
}

export function isWithin(spans: TimeSpan[], at: number): boolean {
  return spans.some(({ from, until = Infinity }) => from <= at && at < until);
}

export function markRewound(entries: Entry[], rewound: TimeSpan[]): Entry[] {
  return entries.map((entry) => (isWithin(rewound, entry.at) ? { ...entry, isRewound: true } : entry));
}

/** The transcript with each result joined to its call, and `extras` (pages, answers, subagents) in order of time. */
export async function* inOrder(
  passages: AsyncIterable<Entry[]> | Iterable<Entry[]>,
  extras: Entry[],
): AsyncGenerator<Entry> {
  const waiting = extras.toSorted((a, b) => a.at - b.at);
  const calls = new CallJoiner();
  function* withExtras(entries: Entry[]): Generator<Entry> {
    for (const entry of entries) {
      while (waiting[0] && waiting[0].at < entry.at) yield* waiting.splice(0, 1);
      yield entry;
    }
  }
  for await (const entries of passages) for (const entry of entries) yield* withExtras(calls.push(entry));
  yield* withExtras(calls.end());
  yield* waiting;
}
