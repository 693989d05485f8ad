import { byUrgency, type InboxItem } from '@shared/app-state';
import type { Alert } from '@shared/phone-requests';

/** A push message holds 4 KB, and a letter may take four bytes. */
const LENGTHS = { title: 80, body: 300, key: 300 };

const WORDS: Record<InboxItem['kind'], string> = {
  blocked: 'An agent needs you',
  page: 'A page awaits your answer',
  finished: 'An agent has finished',
  limit: 'An agent has reached its limit',
  error: 'An agent has stopped with an error',
  memory: 'A session is using much memory',
  check: 'A check needs your attention',
  together: 'Tasks need your attention',
  'pull-request': 'A pull request has news',
};

function cut(text: string, length: number): string {
  return text.slice(0, length).toWellFormed();
}

/**
 * One alert for the most urgent of some items. A lock screen shows it to anyone, and even a tab's title can be a
 * command, so without `hasDetails` every word is our own.
 */
export function alertFor(items: InboxItem[], count: number, hasDetails: boolean): Alert {
  const [{ kind, title, text, key }] = items.toSorted(byUrgency) as [InboxItem];
  const more = items.length > 1 ? ` (and ${items.length - 1} more)` : '';
  return {
    title: hasDetails ? cut(title, LENGTHS.title) : 'Recto',
    body: (hasDetails ? cut(text, LENGTHS.body) : (WORDS[kind] ?? WORDS.blocked)) + more,
    key: key.length <= LENGTHS.key ? key : '',
    count,
  };
}
