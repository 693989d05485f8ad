// Which screen is on show. A session's are kept in the stores that the window uses, so that shared controls lead there.
import { create } from 'zustand';
import { bringToFront, useApp } from '../base/app-store';
import { type CheckoutView, changeShown, shownIn, useShownViews } from '../base/checkout-view';
import { showCheckoutView, showView, useView } from '../base/view';
import { useDismissals } from '../ui/Dialog';

export type ListName = 'inbox' | 'tasks' | 'new-task';

/** With no `session`, the list is on show. A session's pages cover its view. */
export interface Screen {
  list: ListName;
  session?: { id: string; view: CheckoutView; showsPages: boolean };
}

export const useScreen = create<Screen>()(() => ({ list: 'inbox' }));

/** The lists cover the sessions, as the window's Tasks view does. */
export function showList(list: ListName): void {
  useScreen.setState({ list });
  showView('tasks');
}

/** Goes to the view that tells most: its screen if it has no turns to read, or shows a dialog that no card answers. */
export function showSession(id: string): void {
  const { hasTurns, state, asks = [] } = useApp.getState().tabs.find((tab) => tab.id === id) ?? {};
  const needsScreen = !hasTurns || (state === 'needs-you' && !asks.some(({ answerable }) => answerable));
  showCheckoutView(needsScreen ? 'terminal' : 'timeline', id);
}

/** To the screen before, or to the list if the app was opened on this one. */
export function goBack(): void {
  if (history.state?.depth > 0) history.back();
  else showList(useScreen.getState().list);
}

function restore({ list, session }: Screen): void {
  showList(list);
  if (!session || !useApp.getState().tabs.some(({ id }) => id === session.id)) return;
  changeShown(session.id, { view: session.view, beside: session.showsPages ? 'pages' : undefined });
  bringToFront({ id: session.id });
  showView('tabs');
}

/** Going between the lists, or between a session's views, is no step that Back retraces. */
function stepOf({ session }: Screen): string {
  return session ? `${session.id} ${session.showsPages}` : '';
}

/** A dialog was closed by other means than Back, and the browser has yet to leave its step. */
let isLeavingDialog = false;

/** An open dialog is a step of its own, so that Back has one to take even on the first screen. */
function noteInHistory(screen: Screen): void {
  if (isLeavingDialog) return;
  const { screen: noted = screen, depth = 0, isDialog = false } = history.state ?? {};
  const hasDialog = useDismissals.getState().length > 0;
  if (isDialog) {
    isLeavingDialog = !hasDialog;
    if (isLeavingDialog) history.back();
  } else if (hasDialog) history.pushState({ screen, depth: depth + 1, isDialog: true }, '');
  else if (stepOf(noted) !== stepOf(screen)) history.pushState({ screen, depth: depth + 1 }, '');
  else if (JSON.stringify(history.state?.screen) !== JSON.stringify(screen))
    history.replaceState({ screen, depth }, '');
}

function noteScreen(): void {
  const { activeId: id, tabs } = useApp.getState();
  const before = useScreen.getState();
  // The store goes on to another tab when one closes, and the user has not asked for that one.
  if (before.session && !tabs.some((tab) => tab.id === before.session?.id)) showView('tasks');
  const { view, beside } = shownIn(id);
  const isInSession = id !== undefined && useView.getState().name === 'tabs';
  const screen = { list: before.list, session: isInSession ? { id, view, showsPages: beside === 'pages' } : undefined };
  if (JSON.stringify(screen) !== JSON.stringify(before)) useScreen.setState(screen, true);
  noteInHistory(screen);
}

function followStep({ state }: PopStateEvent): void {
  const dismiss = useDismissals.getState().at(-1);
  if (isLeavingDialog) {
    isLeavingDialog = false;
    // The dialog may have led to another screen.
    noteScreen();
  } else if (dismiss) dismiss();
  else if (state?.screen) restore(state.screen);
}

/** Makes the browser's Back and a reload work. Call it once the first state is there. */
export function followHistory(): void {
  restore(history.state?.screen ?? useScreen.getState());
  noteScreen();
  // One step may change several stores.
  for (const store of [useApp, useView, useShownViews, useScreen, useDismissals])
    store.subscribe(() => queueMicrotask(noteScreen));
  window.addEventListener('popstate', followStep);
}
