// A file that is too large to read stands in a snapshot as a submodule entry, whose id git never looks up.
// The id holds the file's size and time, so that it differs whenever the file does.

export const SUBMODULE_MODE = '160000';
const MARK = '00000000ffff';
const SIZE_DIGITS = 12;

/** `length` is that of the repository's object ids. */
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
