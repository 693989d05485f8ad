import { type PageRef, pageKey } from '@shared/page';
import { create } from 'zustand';

/** The page that each tab shows, by the tab's id. With no revision it follows the latest. */
export const usePageSelection = create<ReadonlyMap<string, { key: string; revision?: number }>>()(() => new Map());

export function selectPage(tabId: string, page: PageRef, revision?: number): void {
  usePageSelection.setState((all) => new Map(all).set(tabId, { key: pageKey(page), revision }), true);
}
