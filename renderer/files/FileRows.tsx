import type { Search } from '@shared/browsing';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useLayoutEffect, useRef, useState } from 'react';
import { changeSpot, spotIn } from '../base/spot-in-files';
import { lastSegment } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import type { Row } from './rows';

/** `files.css` must agree. */
const ROW_PIXELS = 24;
const INDENT_PIXELS = 12;
/** Drawn above and below those in sight. */
const SPARE_ROWS = 4;

function Words({ row: { kind, path, isOpen, match }, search }: { row: Row; search?: Search }): ReactElement {
  if (match) {
    // Git says where a match begins, and not where it ends.
    const length = search && !search.isRegex ? search.text.length : 0;
    return (
      <>
        <span className="dim line-number">{match.line}</span>{' '}
        <code className="clip before">
          {/* The mark keeps a last space at the right, though the text is cut at the left. */}
          <bdi>{match.before}&lrm;</bdi>
        </code>
        <code className="clip grow">
          <mark>{match.after.slice(0, length)}</mark>
          {match.after.slice(length)}
        </code>
      </>
    );
  }
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const isInTree = kind === 'folder' || kind === 'file';
  const name = lastSegment(path.replace(/\/$/, ''));
  return (
    <>
      {isInTree && <Chevron size={12} aria-hidden visibility={kind === 'file' ? 'hidden' : undefined} />}
      <span className="clip name">{inPlainSight(name)}</span>{' '}
      {!isInTree && <span className="clip dim grow">{inPlainSight(path.slice(0, -name.length - 1))}</span>}
    </>
  );
}

interface Props {
  id: string;
  checkout: string;
  label: string;
  isTree: boolean;
  rows: Row[];
  /** The index of the row that Enter opens. */
  marked: number;
  search?: Search;
  onOpen(row: Row): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** Draws only the rows in sight, since one folder may hold thousands of files. */
export function FileRows({
  id,
  checkout,
  label,
  isTree,
  rows,
  marked,
  search,
  onOpen,
  onKeyDown,
}: Props): ReactElement {
  const list = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(() => spotIn(checkout).listTop);
  const markedKey = rows[marked]?.key;
  const shownKey = useRef<string>(undefined);
  useLayoutEffect(() => {
    const element = list.current;
    if (!element || markedKey === undefined || markedKey === shownKey.current) return;
    const { listTop } = spotIn(checkout);
    const isAsLeft = shownKey.current === undefined && listTop > 0;
    shownKey.current = markedKey;
    // With the row above it, which for a match is its file's name.
    const [highest, lowest] = [(marked - 1) * ROW_PIXELS, (marked + 1) * ROW_PIXELS];
    if (isAsLeft) element.scrollTop = listTop;
    // Reading the list's height lays it out, which a key in Go to file has no time for.
    else if (highest < top) element.scrollTop = Math.max(0, highest);
    else if (marked > 1 && lowest > top + element.clientHeight) element.scrollTop = lowest - element.clientHeight;
  });
  const inSight = Math.ceil(window.innerHeight / ROW_PIXELS);
  const first = Math.max(0, Math.min(Math.floor(top / ROW_PIXELS), rows.length - inSight) - SPARE_ROWS);
  const drawn = rows.slice(first, first + inSight + 2 * SPARE_ROWS);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useAriaPropsSupportedByRole: it is a tree or a listbox.
    <div
      ref={list}
      id={id}
      className="file-rows scroller"
      role={isTree ? 'tree' : 'listbox'}
      aria-label={label}
      aria-activedescendant={marked >= first && marked < first + drawn.length ? `${id}-${marked}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onClick={({ target }) => {
        const row = rows[Number((target as Element).closest<HTMLElement>('[data-row]')?.dataset.row)];
        if (row) onOpen(row);
      }}
      onScroll={({ currentTarget: { scrollTop } }) => {
        setTop(scrollTop);
        changeSpot(checkout, { listTop: scrollTop });
      }}
    >
      <div role="none" style={{ height: rows.length * ROW_PIXELS, paddingTop: first * ROW_PIXELS }}>
        {drawn.map((row, offset) => {
          const at = first + offset;
          const state = isTree
            ? { role: 'treeitem', 'aria-level': (row.depth ?? 0) + 1, 'aria-expanded': row.isOpen }
            : { role: 'option' };
          return (
            <div
              // By its place, so that a key in Go to file changes the rows' words and makes no new rows.
              key={at}
              id={`${id}-${at}`}
              {...{ ...state, 'aria-selected': at === marked }}
              data-row={at}
              data-kind={row.kind}
              title={row.path}
              style={{ marginLeft: (row.depth ?? 0) * INDENT_PIXELS }}
            >
              <Words row={row} search={search} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
