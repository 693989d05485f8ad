import { sortedOrder } from './cell-order';
import { closest, findAll } from './dom';
import { TextIndex } from './text-index';
import { noteWrittenOrder } from './written-order';

/** Raised on the window when rows have moved, which empties any range that was in them. */
export const ROWS_MOVED = 'recto-rows-moved';

const CONTROLS = 'a, button, input, select, textarea, label';

/** Forms, and fields that share a name, are told apart by their order, so moving them would give one's value to another. */
function answerDependsOnOrder(table: Element): boolean {
  const fields = table.querySelectorAll<HTMLInputElement>('input:not([type=radio], [type=checkbox]), select, textarea');
  const names = [...fields].map(({ name }) => name).filter(Boolean);
  return table.querySelector('form') !== null || new Set(names).size < names.length;
}

/** A row of headings over a plain grid. */
interface Grid {
  header: HTMLTableRowElement;
  body: HTMLTableSectionElement;
  /** In the order in which they were written. */
  rows: HTMLTableRowElement[];
}

function gridOf(table: HTMLTableElement): Grid | undefined {
  const [header, ...rows] = [...table.rows].filter((row) => row.parentElement !== table.tFoot);
  const body = rows[1]?.parentElement;
  if (!header || !(body instanceof HTMLTableSectionElement) || answerDependsOnOrder(table)) return undefined;
  const isGrid =
    [...header.cells].every(({ localName }) => localName === 'th') &&
    rows.every((row) => row.parentElement === body) &&
    !table.querySelector(':scope > :not(tfoot) > tr > :is([rowspan], [colspan])');
  return isGrid ? { header, body, rows } : undefined;
}

/** Each press goes on to the next of: ascending, descending, as written. */
function sortBy(heading: HTMLTableCellElement, { header, body, rows: written }: Grid): void {
  const next = heading.ariaSort === 'none' ? 'ascending' : heading.ariaSort === 'ascending' ? 'descending' : 'none';
  for (const each of header.cells) each.ariaSort = each === heading ? next : 'none';
  // The page's script may have added rows, or taken some away.
  const rows = [...new Set([...written, ...body.rows])].filter((row) => row !== header && row.parentElement === body);
  const column = rows.map((row) => row.cells[heading.cellIndex]).map((cell) => (cell ? new TextIndex(cell).text : ''));
  const order = next === 'none' ? [...rows.keys()] : sortedOrder(column, next === 'ascending' ? 1 : -1);
  const above = header.parentElement === body ? [header] : [];
  noteWrittenOrder([...above, ...rows]);
  // Emptied first: moving rows out one at a time takes seconds in a long table.
  body.replaceChildren(...above);
  body.append(...order.flatMap((at) => rows[at] ?? []));
  window.dispatchEvent(new Event(ROWS_MOVED));
}

function offerSorting(heading: HTMLTableCellElement, grid: Grid): void {
  Object.assign(heading, { ariaSort: 'none', tabIndex: 0 });
  heading.addEventListener('click', ({ target }) => {
    const selection = getSelection();
    const isSelecting = selection?.type === 'Range' && selection.containsNode(heading, true);
    if (!isSelecting && !closest(target as Element, CONTROLS)) sortBy(heading, grid);
  });
  // Or a second click would select the heading's word.
  heading.addEventListener('mousedown', (event) => event.detail > 1 && event.preventDefault());
  heading.addEventListener('keydown', (event) => {
    if (event.target !== heading || !['Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    sortBy(heading, grid);
  });
}

/** Lets the user sort each table by its headings, unless the page's own script sorts. */
export function makeTablesSortable(): void {
  if (findAll('script:not([data-lines])').some(({ textContent }) => /sort/i.test(textContent))) return;
  for (const table of findAll<HTMLTableElement>('table')) {
    const grid = gridOf(table);
    if (!grid) continue;
    for (const heading of grid.header.cells) offerSorting(heading, grid);
  }
}
