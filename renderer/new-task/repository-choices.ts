import { splitPlace, withHost } from '@shared/places';
import type { WindowState } from '../base/app-store';
import { lastSegment, shortenPath } from '../ui/format';

/** The folders in which a task might be started, the likeliest first. A task's own folder is not among them. */
export function foldersForTasks(state: WindowState): string[] {
  const { activeWorkspace, repositories, workspaces, settings, hosts, tasks } = state;
  const all = [
    ...(activeWorkspace ? [activeWorkspace] : []),
    ...[...workspaces, ...repositories].map(({ dir }) => dir),
    ...settings.recentFolders,
    ...hosts.flatMap(({ state: link, recentFolders }) => (link === 'connected' ? recentFolders : [])),
  ];
  return [...new Set(all)].filter((dir) => !tasks.some((task) => task.dir === dir));
}

/** As in "till on buildbox". Where two would read alike, each has its path. */
export function labelFolders(dirs: string[], homeFolder: string): [dir: string, label: string][] {
  const labelOf = (dir: string, isWhole = false): string => {
    const { host, path } = splitPlace(dir);
    const name = !isWhole ? lastSegment(path) : host ? path : shortenPath(path, homeFolder);
    return withHost(name, dir);
  };
  return dirs.map((dir) => [
    dir,
    labelOf(
      dir,
      dirs.some((other) => other !== dir && labelOf(other) === labelOf(dir)),
    ),
  ]);
}
