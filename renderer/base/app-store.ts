import type { AppState, MachineState, Tab } from '@shared/app-state';
import { splitPlace } from '@shared/places';
import type { TaskView } from '@shared/task';
import type { Front } from '@shared/viewers';
import { create } from 'zustand';
import { bridge, request } from './bridge';
import { frontAfter } from './front';

/** The state that main sent, with this window's own front tab, and with the `MachineState` of that tab's machine. */
export type WindowState = AppState & { activeId?: string; activeWorkspace?: string };

/** It is filled before anything is drawn. */
export const useApp = create<WindowState>()(() => ({}) as WindowState);

/** Keeps the old object where nothing in it changed, so that what shows it is not drawn again. */
export function reuse<T>(old: T | undefined, next: T): T {
  return old !== undefined && JSON.stringify(old) === JSON.stringify(next) ? old : next;
}

function reuseEach<T extends { id: string }>(old: T[] | undefined, next: T[]): T[] {
  const known = new Map(old?.map((each) => [each.id, each]));
  return next.map((each) => reuse(known.get(each.id), each));
}

let told: AppState;
let frontAtLaunch: Front;
/** A tab or workspace that the window was asked to show, until a state has it. */
let awaited: Front | undefined;
/** The sessions that have been in front, the latest first. */
let used: string[] = [];

function apply(sent: AppState): void {
  const old: Partial<WindowState> = useApp.getState();
  const { id, workspace } = awaited ?? {};
  const hasArrived = id ? sent.tabs.some((tab) => tab.id === id) : sent.workspaces.some(({ dir }) => dir === workspace);
  const current = old.tabs ? { id: old.activeId, workspace: old.activeWorkspace } : frontAtLaunch;
  const wanted = (hasArrived && awaited) || current;
  if (hasArrived) awaited = undefined;
  const front = frontAfter(wanted, old, sent, used);
  told = sent;
  used = [...new Set([front.id ?? '', ...used])].filter((each) => sent.tabs.some((tab) => tab.id === each));

  const machine = sent.hosts.find(({ name }) => name === splitPlace(front.workspace ?? '').host)?.machine ?? sent;
  const { agents, canReopen, ptyHostUpdate, consent }: MachineState = machine;
  const [tabs, tasks] = [reuseEach(old.tabs, sent.tabs), reuseEach(old.tasks, sent.tasks)];
  const next = { ...sent, agents, canReopen, ptyHostUpdate, consent: sent.consent ?? consent, tabs, tasks };
  const parts = Object.entries(next).map(([key, value]) => [key, reuse(old[key as keyof AppState], value)]);
  useApp.setState({ ...Object.fromEntries(parts), activeId: front.id, activeWorkspace: front.workspace }, true);
}

export async function followAppState(): Promise<void> {
  frontAtLaunch = await request('app.lastFront', undefined);
  bridge.on('state', apply);
  apply(await request('app.state', undefined));
}

/** Goes to a tab, or to the tab that was last in front in a workspace. If it is not there yet, it does once it is. */
export function bringToFront(front: Front): void {
  awaited = front;
  apply(told);
}

/** The tab that is in front, or is about to be. */
export function isFront(id: string): boolean {
  return id === (awaited?.id ?? useApp.getState().activeId);
}

export function recentlyUsed(): string[] {
  return used;
}

/** For a request that goes to the machine in front. */
export function inFront(): { dir?: string } {
  return { dir: useApp.getState().activeWorkspace };
}

export function activeTab({ tabs, activeId }: WindowState): Tab | undefined {
  return tabs.find(({ id }) => id === activeId);
}

export function taskAt({ tasks }: AppState, dir: string | undefined): TaskView | undefined {
  return tasks.find((task) => task.dir === dir);
}

/** Says so if the task's host is away. What is known of the task is then the last that was heard. */
export function absenceOf({ hosts }: AppState, { host }: Pick<TaskView, 'host'>): string | undefined {
  const isAway = host !== null && hosts.find(({ name }) => name === host)?.state !== 'connected';
  return isAway ? `${host} is not reachable` : undefined;
}

export function workspaceTabs({ tabs, activeWorkspace }: WindowState): Tab[] {
  return tabs.filter(({ workspace }) => workspace === activeWorkspace);
}

/** The tab in front, and those in a split with it. */
export function shownTabs({ tabs, splits, activeId = '' }: WindowState): Tab[] {
  const { ids = [activeId] } = splits.find((split) => split.ids.includes(activeId)) ?? {};
  return ids.flatMap((id) => tabs.find((tab) => tab.id === id) ?? []);
}
