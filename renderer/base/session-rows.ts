// How sessions and tasks nest. The sidebar, the row of tabs and the keys that step through them all take their order from here.
import type { AppState, Tab } from '@shared/app-state';
import type { TaskView } from '@shared/task';

/** A session; a task, with its lead; or a task that has no lead. */
export interface Row {
  /** Its session's id, or else its task's. */
  key: string;
  tab?: Tab;
  task?: TaskView;
  parentKey?: string;
  depth: number;
  /** Its own session and all beneath it, in the order of their tabs. They move together. */
  sessionIds: string[];
}

type Listed = Pick<AppState, 'tabs' | 'tasks'>;

/** A row stands where the first of its sessions does, so that a new lead does not move it. Rows with no session come last. */
export function rowsIn({ tabs, tasks }: Listed, workspace: string | undefined): Row[] {
  const own = tabs.filter((tab) => tab.workspace === workspace);
  const rows = new Map(own.map((tab): [string, Row] => [tab.id, { key: tab.id, tab, depth: 0, sessionIds: [] }]));
  const taskRows = new Map<string | undefined, Row>();
  for (const task of tasks) {
    const lead = tabs.find(({ id }) => id === task.leadId);
    if ((lead ?? task).workspace !== workspace) continue;
    const row = { key: lead?.id ?? task.id, tab: lead, task, depth: 0, sessionIds: [] };
    rows.set(row.key, row);
    taskRows.set(task.dir, row);
  }
  const lineOf = (row: Row | undefined): Row[] => (row ? [row, ...lineOf(rows.get(row.parentKey ?? ''))] : []);
  for (const row of rows.values()) {
    const [starter, taskRow] = [rows.get(row.tab?.parentId ?? ''), taskRows.get(row.tab?.task)];
    const isOfSameTask = taskRow !== undefined && starter?.tab?.task === row.tab?.task;
    // A task is never under one of its own sessions, and those are never outside it.
    const parents = row.task ? [!isOfSameTask && starter] : [(isOfSameTask || !taskRow) && starter, taskRow];
    row.parentKey = parents
      .filter((parent) => typeof parent === 'object')
      .find((parent) => !lineOf(parent).includes(row))?.key;
  }
  const inOrder = new Set<Row>();
  for (const { id } of own)
    for (const row of lineOf(rows.get(id))) {
      row.sessionIds.push(id);
      inOrder.add(row);
    }
  const beneath = Map.groupBy(new Set([...inOrder, ...rows.values()]), ({ parentKey }) => parentKey);
  const flatten = (parentKey: string | undefined, depth: number): Row[] =>
    (beneath.get(parentKey) ?? []).flatMap((row) => [{ ...row, depth }, ...flatten(row.key, depth + 1)]);
  return flatten(undefined, 0);
}

export function tabsOf(rows: Row[]): Tab[] {
  return rows.flatMap(({ tab }) => tab ?? []);
}
