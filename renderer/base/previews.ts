import type { Tab } from '@shared/app-state';
import { isLoopback } from '@shared/preview';
import { create } from 'zustand';
import { activeTab, useApp } from './app-store';
import { request } from './bridge';
import { act, showFailure } from './failures';
import { unfoldPane } from './pane-view';
import { visitTerminal } from './view';

/** By the tab's id, whether its preview or its pages were last brought to the front. */
const useFronts = create<ReadonlyMap<string, boolean>>()(() => new Map());

/** What the commands for a page do while a preview is on show. */
export const shownPreview: { commands?: Record<'comment' | 'focus', () => void> } = {};

export function setPreviewInFront(id: string, isInFront: boolean): void {
  useFronts.setState((all) => new Map(all).set(id, isInFront), true);
}

export function useIsPreviewInFront({ id, preview, hasPages }: Tab): boolean {
  return useFronts((all) => preview !== undefined && (all.get(id) ?? (preview.hasDraft || !hasPages)));
}

/**
 * Call only for the user's own click or key. A server often has a tab of its own, so the preview opens in the tab in front
 * if that is in the same checkout, and otherwise beside the checkout's agent.
 */
export function openPreview(serverId: string, url: string): void {
  const [front, server] = [activeTab(useApp.getState()), useApp.getState().tabs.find((tab) => tab.id === serverId)];
  const id = (front?.checkout === server?.checkout ? front?.id : server?.recipientId) ?? serverId;
  request('previews.open', { id, url }).then(() => {
    setPreviewInFront(id, true);
    unfoldPane();
    visitTerminal(id);
  }, showFailure);
}

/** A link in a session's terminal or page: one to this machine opens in its pane, and any other in the browser. */
export function openAddress(id: string | undefined, url: string, prefersBrowser = false): void {
  if (id && !prefersBrowser && isLoopback(url.replace(/^(https?:\/\/)0\.0\.0\.0\b/, '$1localhost')))
    openPreview(id, url);
  else act('app.openLink', { id, url });
}
