import { type PageRef, pageKey } from '@shared/page';
import { create } from 'zustand';
import { setPreviewInFront } from './previews';

/** The page that each tab shows, by the tab's id. With no revision it follows the latest. */
export const usePageSelection = create<ReadonlyMap<string, { key: string; revision?: number }>>()(() => new Map());

/** Selects a page without taking the place of the tab's preview. */
export function selectPageBehind(tabId: string, page: PageRef, revision?: number): void {
  usePageSelection.setState((all) => new Map(all).set(tabId, { key: pageKey(page), revision }), true);
}

export function selectPage(tabId: string, page: PageRef, revision?: number): void {
  selectPageBehind(tabId, page, revision);
  setPreviewInFront(tabId, false);
}
