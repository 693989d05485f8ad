import { dirname, join } from 'node:path';
import { exists } from '../../system/files/files';

export interface WorkspacePaths {
  root: string;
  /** Either may be missing. */
  shared: string;
  local: string;
}

/** The folders from `dir` up to the top of its checkout, or with no git, of the disk. */
async function foldersAbove(dir: string): Promise<string[]> {
  return dirname(dir) === dir || (await exists(join(dir, '.git')))
    ? [dir]
    : [dir, ...(await foldersAbove(dirname(dir)))];
}

/** `name.yml`, or `name.yaml` if only that is there. */
export async function yamlPath(folder: string, name: string): Promise<string> {
  const [usual, other] = [join(folder, `${name}.yml`), join(folder, `${name}.yaml`)];
  return !(await exists(usual)) && (await exists(other)) ? other : usual;
}

export async function pathsIn(root: string): Promise<WorkspacePaths> {
  const folder = join(root, '.recto');
  return { root, shared: await yamlPath(folder, 'workspace'), local: await yamlPath(folder, 'workspace.local') };
}

export async function findWorkspaceFiles(dir: string): Promise<WorkspacePaths | undefined> {
  for (const root of await foldersAbove(dir)) {
    const paths = await pathsIn(root);
    if ((await exists(paths.shared)) || (await exists(paths.local))) return paths;
  }
  return undefined;
}

/** tmux-ide's own look-up: the nearest folder, and there its newer file before its older. */
export async function findTmuxIde(dir: string): Promise<{ root: string; source: string } | undefined> {
  for (const root of await foldersAbove(dir))
    for (const source of [await yamlPath(join(root, '.tmux-ide'), 'workspace'), await yamlPath(root, 'ide')])
      if (await exists(source)) return { root, source };
  return undefined;
}
