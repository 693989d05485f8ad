import type { Tab } from '@shared/app-state';
import { FOR_THE_WINDOW, type Invitation } from '@shared/viewers';
import { create } from 'zustand';
import { bringToFront, isFront, recentlyUsed, useApp, type WindowState } from './app-store';
import { bridge, isPhone, request } from './bridge';
import { type CheckoutView, changeShown, shownIn, useShownViews } from './checkout-view';
import { runCommand } from './commands';
import { act } from './failures';
import { togglePane, unfoldPane, usePaneView } from './pane-view';
import { tabsInOrder } from './sidebar-view';

/** For this long after a key, the user is taken to be typing. */
const TYPING_MS = 1500;

const DOUBLE_CLICK_MS = 600;

export type ViewName = 'tabs' | 'tasks' | 'history' | 'usage' | 'runs' | 'welcome';

let typedAt = Number.NEGATIVE_INFINITY;
/** The field or terminal that has a line which the user has begun and not ended. */
let midLineIn: Element | null = null;
let visits = 0;
let staysInTasks = 0;
const visitListeners: (() => void)[] = [];

/** What fills the window beside the sidebar. */
export const useView = create<{ name: ViewName }>()(() => ({ name: 'tabs' }));

/** Undefined while another view is over the tabs. */
export function viewInFront(): CheckoutView | undefined {
  return useView.getState().name === 'tabs' ? shownIn().view : undefined;
}

function tellLook(): void {
  const { activeId: id, activeWorkspace: workspace } = useApp.getState();
  act('app.look', { id, workspace, visits, isCovered: viewInFront() !== 'terminal' });
}

export function showView(name: ViewName): void {
  if (useView.getState().name === name) return;
  useView.setState({ name });
  tellLook();
}

export function toggleView(name: ViewName): void {
  showView(useView.getState().name === name ? 'tabs' : name);
}

/** With no `event`, the user has typed in a page. */
export function noteTyping(event?: KeyboardEvent): void {
  const { key = ' ', ctrlKey, metaKey } = event ?? {};
  const focused = document.activeElement;
  typedAt = performance.now();
  if (key === 'Enter' || key === 'Escape' || (ctrlKey && key === 'c')) midLineIn = null;
  else if (key.length === 1 && !ctrlKey && !metaKey && focused?.matches('input, textarea, iframe')) midLineIn = focused;
}

/** The user has sent what they were typing, without a key. */
export function noteSending(): void {
  midLineIn = null;
}

/** What a command opens comes to the front only if the user is not typing, since it would take the keyboard. */
function heed({ viewer, inPlaceOf, ...front }: Invitation): void {
  const userActivity = (): string => [typedAt, visits, useView.getState().name].join();
  const before = userActivity();
  const go = (): void => {
    const { name } = useView.getState();
    bringToFront(front);
    if (!front.id || (staysInTasks > 0 && name === 'tasks')) return;
    changeShown(front.id, { view: 'terminal' });
    showView('tabs');
  };
  const waitMs = viewer === FOR_THE_WINDOW ? typedAt + TYPING_MS - performance.now() : 0;
  if (inPlaceOf) {
    if (isFront(inPlaceOf)) bringToFront(front);
  } else if (viewer === FOR_THE_WINDOW && midLineIn && midLineIn === document.activeElement && document.hasFocus())
    return;
  else if (waitMs > 0) setTimeout(() => userActivity() === before && go(), waitMs);
  else go();
}

/** A tab that `work` opens on its way, such as a tear-down's, does not take the user out of the Tasks view. */
export async function withoutLeavingTasks<T>(work: () => Promise<T>): Promise<T> {
  staysInTasks++;
  try {
    return await work();
  } finally {
    staysInTasks--;
  }
}

export function followTabs(): void {
  tellLook();
  window.addEventListener('keydown', noteTyping, true);
  bridge.on('show', heed);
  useApp.subscribe(({ activeId, activeWorkspace }, before) => {
    if (activeId !== before.activeId || activeWorkspace !== before.activeWorkspace) tellLook();
  });
  useShownViews.subscribe(tellLook);
}

/** The one that was in front last comes first, and the one that is now comes last. */
export function tabsByUse(state: WindowState): Tab[] {
  const used = recentlyUsed();
  const rankOf = ({ id }: Tab): number =>
    id === state.activeId ? used.length + 1 : used.includes(id) ? used.indexOf(id) : used.length;
  return tabsInOrder(state).sort((a, b) => rankOf(a) - rankOf(b));
}

/** `listener` is called each time that the user goes to a tab. */
export function onVisit(listener: () => void): void {
  visitListeners.push(listener);
}

/** Goes to a tab, as it was left. Choosing the one that is on show already brings its terminal. */
export function activateTab(id: string): void {
  const isActive = id === useApp.getState().activeId;
  if (isActive && viewInFront()) changeShown(id, { view: 'terminal' });
  visits++;
  for (const listener of visitListeners) listener();
  // Choosing the tab that is in front wakes it, if it sleeps.
  if (isActive) tellLook();
  bringToFront({ id });
  showView('tabs');
}

/** On a phone the pages cover the view, so they make way for it. */
function changeView(id: string, view: CheckoutView): void {
  changeShown(id, isPhone ? { view, beside: undefined } : { view });
}

/** Goes to one of a tab's views. By default that is the tab in front. */
export function showCheckoutView(view: CheckoutView, id: string | undefined = useApp.getState().activeId): void {
  if (!id) return;
  if (!isFront(id)) activateTab(id);
  changeView(id, view);
  showView('tabs');
}

/** Goes to a tab's terminal and pane. */
export function visitTerminal(id: string): void {
  changeView(id, 'terminal');
  activateTab(id);
}

/** Brings a tab's pane into sight: beside the view that the user is reading there, or else beside its terminal. On a phone it covers them. */
export function showPane(id: string): void {
  unfoldPane();
  if (isPhone) {
    changeShown(id, { beside: 'pages' });
    bringToFront({ id });
    showView('tabs');
  } else if (isFront(id) && (viewInFront() ?? 'terminal') !== 'terminal') changeShown(id, { beside: 'pages' });
  else visitTerminal(id);
}

/** One that is open already comes to the front at once, even if its host is away. */
export function openWorkspace(dir: string): Promise<void> {
  if (useApp.getState().workspaces.some((each) => each.dir === dir)) bringToFront({ workspace: dir });
  return request('workspaces.open', { dir });
}

/** Puts the keyboard in a tab's terminal, where its agent's own dialog is. */
export function answerInTerminal(id: string): void {
  if (usePaneView.getState().size === 'full') togglePane('full');
  visitTerminal(id);
  // Once it is drawn.
  requestAnimationFrame(() => useApp.getState().activeId === id && !isPhone && runCommand('focus-terminal'));
}

/** Call when an ask is answered. If that was in the pane, the user goes on in the terminal. */
export function returnKeyboard(): void {
  if (isPhone || !document.activeElement?.closest('.pane, .menu:not(.inbox)')) return;
  requestAnimationFrame(() => runCommand('focus-terminal'));
  // The second press of a double click lands where the button was, and takes the keyboard nowhere.
  setTimeout(() => document.activeElement === document.body && runCommand('focus-terminal'), DOUBLE_CLICK_MS);
}
