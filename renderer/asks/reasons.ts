// The reasons that the user types for denying a permission.
import type { OpenAsk } from '@shared/ask';
import { useApp } from '../base/app-store';
import { showFailure } from '../base/failures';
import { setUnsent, unsentUnder } from '../base/unsent';

const PREFIX = 'reason ';
/** The keys of the reasons whose decision is on its way. */
const deciding = new Set<string>();

export function reasonKey({ sessionId, id }: OpenAsk): string {
  return `${PREFIX}${sessionId} ${id}`;
}

/** Gives `decide` the reasons that were typed for these asks, which are forgotten once it has succeeded. */
export async function withReasons(asks: OpenAsk[], decide: (reason: string) => Promise<void>): Promise<void> {
  const keys = asks.map(reasonKey);
  for (const key of keys) deciding.add(key);
  try {
    await decide(
      unsentUnder(PREFIX)
        .flatMap(([key, text]) => (keys.includes(key) ? text : []))
        .join('\n'),
    );
    for (const key of keys) setUnsent(key, '');
  } finally {
    for (const key of keys) deciding.delete(key);
    reportLeftBehind();
  }
}

function reportLeftBehind(): void {
  for (const [key, text] of unsentUnder(PREFIX)) {
    const tab = useApp.getState().tabs.find(({ id }) => key.startsWith(`${PREFIX}${id} `));
    // After a restart a tab's asks come back a moment after the tab.
    const mayComeBack = tab?.asks.length === 0 && (!tab.reachable || ['starting', 'needs-you'].includes(tab.state));
    if (deciding.has(key) || mayComeBack || tab?.asks.some((ask) => reasonKey(ask) === key)) continue;
    setUnsent(key, '');
    showFailure(`A request closed before you denied it, so your reason was not sent: “${text}”`);
  }
}

useApp.subscribe(reportLeftBehind);
