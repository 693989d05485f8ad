import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface WorkspacePaths {
  root: string;
  /** Either may be missing. */
  shared: string;
  local: string;
}

/** The folders from `dir` up to the top of its checkout, or with no git, of the disk. */
function foldersAbove(dir: string): string[] {
  return dirname(dir) === dir || existsSync(join(dir, '.git')) ? [dir] : [dir, ...foldersAbove(dirname(dir))];
}

/** `name.yml`, or `name.yaml` if only that is there. */
export function yamlPath(folder: string, name: string): string {
  const [usual, other] = [join(folder, `${name}.yml`), join(folder, `${name}.yaml`)];
  return !existsSync(usual) && existsSync(other) ? other : usual;
}

export function pathsIn(root: string): WorkspacePaths {
  return {
    root,
    shared: yamlPath(join(root, '.recto'), 'workspace'),
    local: yamlPath(join(root, '.recto'), 'workspace.local'),
  };
}

export function findWorkspaceFiles(dir: string): WorkspacePaths | undefined {
  return foldersAbove(dir)
    .map(pathsIn)
    .find(({ shared, local }) => existsSync(shared) || existsSync(local));
}

/** tmux-ide's own look-up: the nearest folder, and there its newer file before its older. */
export function findTmuxIde(dir: string): { root: string; source: string } | undefined {
  return foldersAbove(dir)
    .flatMap((root) =>
      [yamlPath(join(root, '.tmux-ide'), 'workspace'), yamlPath(root, 'ide')].map((source) => ({ root, source })),
    )
    .find(({ source }) => existsSync(source));
}
