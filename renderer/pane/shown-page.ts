import { create } from 'zustand';
import { unfoldPane } from '../base/pane-view';
import type { PageController } from './page-controller';

/** The page on show, for commands. `findRequest` is above 0 while its find bar is open. */
export const useShownPage = create<{ controller?: PageController; findRequest: number }>()(() => ({ findRequest: 0 }));

export function findInPage(): void {
  useShownPage.setState(({ controller, findRequest }) => ({ findRequest: controller ? findRequest + 1 : 0 }));
}

export function commentOnPage(): void {
  const { controller } = useShownPage.getState();
  controller?.pick(!controller.store.getState().isPicking);
}

export function goToPage(): void {
  unfoldPane();
  useShownPage.getState().controller?.link.frame?.focus();
}
