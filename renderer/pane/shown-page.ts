import type { DragEvent } from 'react';
import { create } from 'zustand';
import { activeTab, useApp } from '../base/app-store';
import { selectPage } from '../base/page-selection';
import { unfoldPane } from '../base/pane-view';
import { showPane, viewInFront } from '../base/view';
import type { PageController } from './page-controller';

interface ShownPage {
  controller?: PageController;
  /** Above 0 while its find bar is open. */
  findRequest: number;
  /** The keyboard was in the reply box of the page that this one is replacing. */
  wasReplying?: boolean;
}

/** The page on show, for commands. */
export const useShownPage = create<ShownPage>()(() => ({ findRequest: 0 }));

export function findInPage(): void {
  useShownPage.setState(({ controller, findRequest }) => ({ findRequest: controller ? findRequest + 1 : 0 }));
}

export function commentOnPage(): void {
  const { controller } = useShownPage.getState();
  controller?.pick(!controller.store.getState().isPicking);
}

/** A request that waits comes before the page. */
export function goToPage(): void {
  const tab = activeTab(useApp.getState());
  const waiting = tab?.asks.find(({ shownAs }) => shownAs)?.shownAs;
  if (tab && waiting) selectPage(tab.id, waiting.page);
  if (viewInFront() === 'terminal') unfoldPane();
  // In the checkout's other views, a permission has its card there.
  else if (tab && (waiting || tab.asks.length === 0)) showPane(tab.id);
  const focus = (): void =>
    (
      document.querySelector<HTMLElement>(waiting ? '.pane .ask' : 'main .ask') ??
      useShownPage.getState().controller?.link.frame
    )?.focus();
  focus();
  // A pane that was folded is drawn only now.
  requestAnimationFrame(focus);
}

export function goToChange(step: -1 | 1): void {
  useShownPage.getState().controller?.link.tell({ type: 'go-to-change', step });
}

/** The props of an element on which dropped files become images in the answer. */
export const takesDroppedImages = {
  onDragOver(event: DragEvent): void {
    if (event.dataTransfer.types.includes('Files') && useShownPage.getState().controller) event.preventDefault();
  },
  onDrop(event: DragEvent): void {
    const files = [...event.dataTransfer.files];
    if (files.length === 0) return;
    event.preventDefault();
    void useShownPage.getState().controller?.attach(files);
  },
};

export function isPageInUse(): boolean {
  return useShownPage.getState().controller?.isInUse(true) ?? false;
}
