import type { Tab } from '@shared/app-state';
import { conversationKey, pageKey } from '@shared/page';
import { useEffect } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { showFailure } from '../app/failures';
import { loadPages, type PanePage, usePages } from './pages-store';

/** The key of the page that each tab shows. */
const useSelection = create<Record<string, string>>()(() => ({}));

export function selectPage(tabId: string, page: Pick<PanePage, 'conversation' | 'name'>): void {
  useSelection.setState({ [tabId]: pageKey(page) });
}

function isUnfinished({ awaitsAnswer, hasDraft, answers }: PanePage): boolean {
  return awaitsAnswer || hasDraft || answers.some(({ stage }) => stage !== 'delivered');
}

/** A tab's pages: its conversation's, after what is unfinished from the ones that it has left. */
export function useTabPages(tab: Tab): { pages: PanePage[]; selected?: PanePage; isLoading: boolean } {
  const { id, agent } = tab;
  const folderIds = tab.folders.map((folder) => folder.id).join(' ');
  useEffect(() => {
    for (const folderId of folderIds.split(' ')) loadPages({ agent, id: folderId }).catch(showFailure);
  }, [agent, folderIds]);

  const [current, ...earlier] = usePages(
    useShallow((all) => tab.folders.map((folder) => all[conversationKey({ agent, id: folder.id })])),
  );
  const selectedKey = useSelection((all) => all[id]);
  const leftOver = earlier.toReversed().flatMap((pages) => pages?.filter(isUnfinished) ?? []);
  const pages = [...leftOver, ...(current ?? [])];
  // Only an empty pane opens a page by itself.
  const selected = pages.findLast((page) => pageKey(page) === selectedKey) ?? (current && pages.at(-1));
  useEffect(() => {
    if (selected) selectPage(id, selected);
  }, [id, selected]);
  return { pages, selected, isLoading: !current };
}
