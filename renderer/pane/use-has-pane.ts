import { conversationOf, type Tab } from '@shared/app-state';
import { conversationKey } from '@shared/page';
import { useEffect, useState } from 'react';
import { showFailure } from '../base/failures';
import { isUnfinished, loadPages, usePages } from './pages-store';

/** Permissions often come in a run, and the terminal would be resized twice between each two. */
const LINGER_MS = 2500;

/** Loads a tab's pages, and gives whether its pane has anything to show. */
export function useHasPane(tab: Tab): boolean {
  const { id, agent, host, hasPages } = tab;
  // This runs outside the pane's guard, where a fault would cost the terminal too.
  const [conversations, asks] = [tab.conversations ?? [], tab.asks ?? []];
  const conversationIds = conversations.map((each) => each.id).join(' ');
  useEffect(() => {
    for (const conversationId of conversationIds.split(' ').filter(Boolean))
      loadPages(conversationOf({ agent, host }, conversationId)).catch(showFailure);
  }, [agent, host, conversationIds]);
  const hasLeftOvers = usePages((all) =>
    conversations.some((each) => all.get(conversationKey(conversationOf(tab, each.id)))?.some(isUnfinished)),
  );
  const hasAny = hasPages || tab.preview !== undefined || hasLeftOvers || asks.length > 0;

  const [lingersFor, setLingersFor] = useState<string>();
  useEffect(() => {
    if (hasAny) return setLingersFor(id);
    const timer = setTimeout(() => setLingersFor(undefined), LINGER_MS);
    return () => clearTimeout(timer);
  }, [id, hasAny]);
  return hasAny || lingersFor === id;
}
