import { pathsIn, type WrittenPath } from '@shared/path-links';
import { listen, tell } from './channel';
import { closest } from './dom';
import { TextIndex } from './text-index';

/** How much of a long text is read on each side of the pointer. */
const AROUND = 1000;
const BLOCKS = '.diff-code, summary, pre, code, td, th, li, p, h1, h2, h3, h4, h5, h6';

type Pointed = WrittenPath & { range: Range };

function isUnder(range: Range, { clientX: x, clientY: y }: MouseEvent): boolean {
  return [...range.getClientRects()].some(
    ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
  );
}

function pathsUnder(event: MouseEvent): Pointed[] {
  const { offsetNode: node, offset = 0 } = document.caretPositionFromPoint(event.clientX, event.clientY) ?? {};
  const parent = node instanceof Text ? node.parentElement : null;
  if (!node || !parent || closest(parent, 'a[href], button, label, textarea, select')) return [];
  const index = new TextIndex(closest(parent, BLOCKS) ?? parent);
  const caret = new Range();
  caret.setStart(node, offset);
  caret.collapse(true);
  const at = index.offsetOf(caret);
  const from = Math.max(0, at - AROUND);
  return pathsIn(index.text.slice(from, at + AROUND))
    .filter(({ start, end }) => from + start <= at && at <= from + end)
    .map((found) => ({ ...found, range: index.range(from + found.start, from + found.end) }))
    .filter(({ range }) => isUnder(range, event));
}

/** A path under the pointer is a link once the window has said that there is such a file. */
export function watchPathLinks(): void {
  const queried = new Set<string>();
  const files = new Set<string>();
  let pointer: MouseEvent | undefined;
  let link: Pointed | undefined;
  const show = (): void => {
    const candidates = pointer && pointer.buttons === 0 ? pathsUnder(pointer) : [];
    for (const { path } of candidates.filter((each) => !queried.has(each.path))) {
      queried.add(path);
      tell({ type: 'path', path });
    }
    const before = link;
    link = candidates.find(({ path }) => files.has(path));
    if (!link && !before) return;
    CSS.highlights.set('recto-path', new Highlight(...(link ? [link.range] : [])));
    document.documentElement.toggleAttribute('data-recto-on-path', link !== undefined);
  };
  window.addEventListener('mousemove', (event) => {
    pointer = event;
    if (event.buttons === 0) show();
  });
  listen('file', ({ path, exists }) => {
    // A missing file may be there by the next look.
    if (exists) files.add(path);
    else setTimeout(() => queried.delete(path), 2000);
    show();
  });
  window.addEventListener('click', (event) => {
    if (
      !link ||
      !event.isTrusted ||
      event.defaultPrevented ||
      !isUnder(link.range, event) ||
      !getSelection()?.isCollapsed
    )
      return;
    event.preventDefault();
    tell({ type: 'open-file', path: link.path, line: link.line, column: link.column });
  });
}
