// A comment's selector counts a table's rows as the page has them written, however the user has sorted them since.

const POSITION = 'data-written-position';

/** To be called before rows are moved. */
export function noteWrittenOrder(rows: Element[]): void {
  for (const [at, row] of rows.entries()) row.setAttribute(POSITION, String(at + 1));
}

/** An element's number for `:nth-of-type()`. */
export function writtenPositionOf(element: Element, alike: Element[]): number {
  return Number(element.getAttribute(POSITION)) || alike.indexOf(element) + 1;
}

/** The selector that finds, as the rows stand now, what this one finds in the page as written. */
export function asSorted(selector: string): string {
  return selector.replace(
    / tr:nth-of-type\((\d+)\)/g,
    ` tr:is([${POSITION}="$1"], :nth-of-type($1):not([${POSITION}]))`,
  );
}
