// A long page is cut into parts, and the browser lays out only those that are near the screen.

/** A page of fewer lines is laid out whole, so that its height is exact. */
export const LONG_PAGE_LINES = 2000;
export const PART_LINES = 200;

/** `lines` is a guess at its height, for the scroll bar. */
export function asPart(html: string, lines: number): string {
  return `<div class="recto-part" style="--lines:${lines}">${html}</div>`;
}

/** Joins the HTML of some lines. */
export function inParts(lines: string[]): string {
  const parts: string[] = [];
  for (let at = 0; at < lines.length; at += PART_LINES) {
    const own = lines.slice(at, at + PART_LINES);
    parts.push(asPart(own.join(''), own.length));
  }
  return parts.join('');
}
