// A file that cannot be read stands in a tree as a submodule entry, whose id git never looks up.
// The id holds the file's size and time, so that it differs whenever the file does.

export const SUBMODULE_MODE = '160000';
export const LINK_MODE = '120000';
export const PROGRAM_MODE = '100755';
const MARK = '00000000ffff';
const UNFETCHED_MARK = '00000000eeee';
const SIZE_DIGITS = 12;

/** For a file that is too large. `length` is that of the repository's object ids. */
export function standInFor({ size, mtimeMs }: { size: number; mtimeMs: number }, length: number): string {
  const start = MARK + size.toString(16).padStart(SIZE_DIGITS, '0');
  return (
    start +
    Math.abs(Math.round(mtimeMs * 1000))
      .toString(16)
      .padStart(length - start.length, '0')
  );
}

/** Undefined for any other id. */
export function sizeOfStandIn(id: string): number | undefined {
  return id.startsWith(MARK) ? Number.parseInt(id.slice(MARK.length, MARK.length + SIZE_DIGITS), 16) : undefined;
}

/** For a version of a file that a partial clone has not downloaded. */
export function standInForUnfetched(id: string): string {
  return UNFETCHED_MARK + id.slice(UNFETCHED_MARK.length);
}

export function isUnfetched(id: string): boolean {
  return id.startsWith(UNFETCHED_MARK);
}
