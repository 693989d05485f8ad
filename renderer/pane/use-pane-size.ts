import { conversationOf, type Tab } from '@shared/app-state';
import { conversationKey } from '@shared/page';
import { useEffect, useState } from 'react';
import { shownTabs, useApp } from '../base/app-store';
import { showFailure } from '../base/failures';
import { restPaneOf, usePaneView, useRestingPanes } from '../base/pane-view';
import { isUnfinished, loadPages, usePages } from './pages-store';

/** Permissions often come in a run, and the terminal would be resized twice between each two. */
const LINGER_MS = 2500;

function hasContent({ hasPages, preview, asks }: Tab): boolean {
  return hasPages || preview !== undefined || asks?.length > 0;
}

/** Loads a tab's pages, and gives whether its pane has anything to show. In a split it stays for any of the tabs. */
export function useHasPane(tab: Tab): boolean {
  const { id, agent, host } = tab;
  // This runs outside the pane's guard, where a fault would cost the terminal too.
  const conversations = tab.conversations ?? [];
  const conversationIds = conversations.map((each) => each.id).join(' ');
  useEffect(() => {
    for (const conversationId of conversationIds.split(' ').filter(Boolean))
      loadPages(conversationOf({ agent, host }, conversationId)).catch(showFailure);
  }, [agent, host, conversationIds]);
  const hasLeftOvers = usePages((all) =>
    conversations.some((each) => all.get(conversationKey(conversationOf(tab, each.id)))?.some(isUnfinished)),
  );
  const hasAny = useApp((state) => shownTabs(state).some(hasContent)) || hasLeftOvers;

  const [lingersFor, setLingersFor] = useState<string>();
  useEffect(() => {
    if (hasAny) return setLingersFor(id);
    const timer = setTimeout(() => setLingersFor(undefined), LINGER_MS);
    return () => clearTimeout(timer);
  }, [id, hasAny]);
  return hasAny || lingersFor === id;
}

export function usePaneSize(tab: Tab): 'split' | 'folded' | 'full' | 'empty' {
  const chosen = usePaneView((view) => view.size);
  const isInSplit = useApp((state) => shownTabs(state).length > 1);
  const hasNews = tab.asks?.length > 0 || tab.unreadPages > 0 || tab.preview !== undefined;
  const isResting = useRestingPanes((ids) => ids.includes(tab.id));
  useEffect(() => void (hasNews && isResting && restPaneOf(tab.id, false)), [hasNews, isResting, tab.id]);
  if (!useHasPane(tab)) return 'empty';
  return isResting && !isInSplit && chosen === 'split' ? 'folded' : chosen;
}
