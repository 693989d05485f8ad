// Reads and restores the user's place in a list of diffs, by a line and not by pixels, since the files above it may change.
import type { CodeViewHandle } from '@pierre/diffs/react';
import type { AtLine } from './diff-items';
import type { TopLine } from './kept-reading';

type View = CodeViewHandle<AtLine, undefined>;

/** A file's heading sticks to the top, and covers the lines under it. */
const HEADING_PIXELS = 34;

/** Undefined at the very top. */
export function topLineIn(view: View, list: HTMLElement): TopLine | undefined {
  if (list.scrollTop === 0) return undefined;
  const edge = list.getBoundingClientRect().top;
  const offsetOf = (element: Element): number => element.getBoundingClientRect().top - edge;
  const items = view.getInstance()?.getRenderedItems() ?? [];
  const item = items.find(({ element }) => element.getBoundingClientRect().bottom > edge + HEADING_PIXELS);
  if (!item) return undefined;
  const rows = [...(item.element.shadowRoot?.querySelectorAll<HTMLElement>('[data-line]') ?? [])];
  const [row] = rows.filter((each) => offsetOf(each) >= HEADING_PIXELS).sort((a, b) => offsetOf(a) - offsetOf(b));
  if (!row || offsetOf(item.element) >= 0) return { path: item.id, offset: offsetOf(item.element) };
  const isOld = row.matches('[data-line-type="change-deletion"], [data-deletions] *');
  return {
    path: item.id,
    line: Number(row.dataset.line),
    side: isOld ? 'deletions' : 'additions',
    offset: offsetOf(row),
  };
}

export function goToTopLine(view: View, { path: id, line, side, offset }: TopLine): void {
  const how = { id, align: 'start', behavior: 'instant' } as const;
  // The library leaves room for the heading above a line by itself.
  if (line) view.scrollTo({ type: 'line', ...how, lineNumber: line, side, offset: offset - HEADING_PIXELS });
  else view.scrollTo({ type: 'item', ...how, offset });
}
