import { sep } from 'node:path';
import type { Workspace } from '@shared/app-state';

/** Each folder's own name, with as many parents as it takes to tell it from the others. */
export function nameWorkspaces(dirs: readonly string[]): Workspace[] {
  const ending = (dir: string, parts: number): string => dir.split(sep).slice(-parts).join(sep) || dir;
  return dirs.map((dir) => {
    let parts = 1;
    while (dirs.some((other) => other !== dir && ending(other, parts) === ending(dir, parts))) parts++;
    return { dir, name: ending(dir, parts) };
  });
}
