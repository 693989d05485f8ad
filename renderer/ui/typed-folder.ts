import { placeOn, splitPlace } from '@shared/places';

const ABSOLUTE = /^([\\/]|\w:)/;
const IN_HOME = /^~(?=[\\/]|$)/;

/** File managers copy a path with quotes around it. */
function bare(typed: string): string {
  return typed.trim().replace(/^(["'])(.*)\1$/, '$2');
}

/** Whether this can only be a path, and is no search for a name. */
export function isPath(typed: string): boolean {
  return [ABSOLUTE, IN_HOME, /^\.\.?([\\/]|$)/].some((start) => start.test(bare(typed)));
}

/** The folder that the user means: "~" is their home, and a relative path starts at `base`, on its machine. */
export function typedFolder(typed: string, base: string, homeFolder: string): string {
  const { host } = splitPlace(base);
  if (host && splitPlace(bare(typed)).host) return bare(typed);
  if (host) return /^(\/|~(\/|$))/.test(bare(typed)) ? placeOn(host, bare(typed)) : `${base}/${bare(typed)}`;
  const path = bare(typed).replace(IN_HOME, () => homeFolder);
  return ABSOLUTE.test(path) ? path : `${base}/${path}`;
}
