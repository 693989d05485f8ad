import type { EventPayload } from '@shared/events';
import { batch } from '../../system/scheduling';
import type { ConversationPages } from './conversation-pages';
import type { PageStore } from './page-store';

/** Tells of the pages that have changed, once for each burst of changes to a conversation. */
export function followPages(store: PageStore, tell: (change: EventPayload<'pages'>) => void): void {
  const changed = new Map<ConversationPages, Set<string>>();
  const tellSoon = batch(() => {
    for (const [pages, names] of changed) {
      tell({
        conversation: pages.conversation,
        changed: [...names].flatMap((name) => pages.summary(name) ?? []),
        removed: [...names].filter((name) => pages.records.all.has(name) && !pages.records.isPresent(name)),
      });
    }
    changed.clear();
  }, 0);
  store.on('change', (pages, name) => {
    changed.set(pages, (changed.get(pages) ?? new Set<string>()).add(name));
    tellSoon();
  });
}
