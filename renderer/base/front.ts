import type { AppState } from '@shared/app-state';
import type { Front } from '@shared/viewers';

type Tabs = Pick<AppState, 'tabs' | 'workspaces' | 'splits'>;

/**
 * What is in front once the tabs have changed from `before` to `now`. A tab that closes gives way to one in its split, or
 * to its neighbour, and a workspace that closes to the last one. `used` has the ids that were in front, the latest first.
 */
export function frontAfter(front: Front, before: Partial<Tabs>, now: Tabs, used: string[]): Front {
  const dirs = now.workspaces.map(({ dir }) => dir);
  const open = now.tabs.filter(
    ({ isClosing, unreachable, workspace }) => (!isClosing || unreachable) && dirs.includes(workspace),
  );
  const own = open.find(({ id }) => id === front.id);
  if (own) return { id: own.id, workspace: own.workspace };
  const workspace = dirs.find((dir) => dir === front.workspace) ?? dirs.at(-1);
  const row = (before.tabs ?? []).flatMap((tab) => (tab.workspace === workspace ? tab.id : []));
  const at = row.indexOf(front.id ?? '');
  const { ids: beside = [] } = before.splits?.find(({ ids }) => ids.includes(front.id ?? '')) ?? {};
  const neighbours = at < 0 ? [] : [...beside, ...row.slice(at), ...row.slice(0, at).reverse()];
  const there = open.flatMap((tab) => (tab.workspace === workspace ? tab.id : []));
  return { id: [...neighbours, ...used, ...there].find((id) => there.includes(id)), workspace };
}
