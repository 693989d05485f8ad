import type { CodeViewItem, DiffLineAnnotation, GetHoveredLineResult } from '@pierre/diffs';
import { CodeView, type CodeViewReactOptions } from '@pierre/diffs/react';
import { CircleHelp, Plus, Undo2 } from 'lucide-react';
import { createContext, type ReactElement, use, useCallback, useLayoutEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { isPhone } from '../base/bridge';
import { optionsOfEveryDiff } from '../base/diff/library';
import { useDiffLook } from '../base/diff/look';
import { IconButton } from '../ui/IconButton';
import { useIsPainted } from '../ui/use-is-painted';
import { CommentCard } from './CommentCard';
import type { AtLine, DiffItem } from './diff-items';
import type { DiffReader } from './diff-reader';
import { FileHeading, ReviewedFileNote } from './FileParts';
import { positionsOf } from './review-state';
import { SummaryCard } from './SummaryCard';

type Options = CodeViewReactOptions<AtLine, undefined>;

/** Enough to fill a screen even if they are folded. The others come once that is on show. */
const FILES_AT_FIRST = 40;

const IsSplitContext = createContext(false);

function optionsFor(reader: DiffReader, isSplit: boolean): Options {
  const { controller } = reader;
  return {
    ...optionsOfEveryDiff<AtLine>(isSplit),
    enableLineSelection: true,
    enableGutterUtility: !isPhone,
    loadDiffFiles: (diff) => reader.loadWhole(diff),
    onLineSelectionEnd: (range, { item }) => range && reader.comment(reader.itemAt(item.id), range),
    onLineClick(clicked, { item: { id } }) {
      const [line, side] = [clicked.lineNumber, 'annotationSide' in clicked ? clicked.annotationSide : undefined];
      const range = { start: line, end: line, side, endSide: side };
      if (clicked.numberColumn) return;
      controller.set({ current: id, selection: { id, range } });
      // A finger cannot hover, so there is no button beside the line.
      if (isPhone) reader.comment(reader.itemAt(id), range);
    },
    onItemCollapsedChange(_item, { id, collapsed = false }) {
      const item = reader.itemAt(id);
      if (item) controller.fold(item.file, collapsed);
    },
  };
}

/** The agent's summary and the comments that have no file, above the first. */
function OnTheWhole({ reader }: { reader: DiffReader }): ReactElement {
  const ids = useStore(
    reader.controller.store,
    useShallow((state) => positionsOf(state).flatMap(([id, position]) => (position ? [] : id))),
  );
  return (
    <div className="on-the-whole">
      <SummaryCard controller={reader.controller} />
      {ids.map((id) => (
        <CommentCard key={id} reader={reader} id={id} />
      ))}
    </div>
  );
}

function LineButtons({
  reader,
  item,
  hovered,
}: {
  reader: DiffReader;
  item: DiffItem;
  hovered(): GetHoveredLineResult<'diff'> | undefined;
}): ReactElement {
  const isHalf = use(IsSplitContext) && item.fileDiff.type === 'change';
  const atLine = (act: (line: number, side: 'additions' | 'deletions') => void) => (): void => {
    const position = hovered();
    if (position) act(position.lineNumber, position.side);
  };
  return (
    <span className="line-buttons" data-is-half={isHalf}>
      <IconButton
        label="Comment on this line"
        icon={Plus}
        tabIndex={-1}
        onClick={atLine((line, side) => reader.comment(item, { start: line, end: line, side }))}
      />
      <span>
        <IconButton
          label="Why is this line here?"
          icon={CircleHelp}
          tabIndex={-1}
          onClick={atLine((line, side) => reader.askWhy(item, line, side))}
        />
        {!item.isExcerpt && (
          <IconButton
            label="Revert this hunk"
            icon={Undo2}
            tabIndex={-1}
            onClick={atLine((line, side) => reader.revertHunk(item, line, side))}
          />
        )}
      </span>
    </span>
  );
}

export function DiffList({ reader, hasRoomForTwo }: { reader: DiffReader; hasRoomForTwo: boolean }): ReactElement {
  const { controller } = reader;
  const all = useStore(controller.store, () => reader.items);
  const isPainted = useIsPainted();
  const [first] = useState(() =>
    Math.max(
      0,
      all.findIndex(({ id }) => id === controller.top?.path),
    ),
  );
  const items = useMemo(() => (isPainted ? all : all.slice(first, first + FILES_AT_FIRST)), [isPainted, all, first]);
  const selection = useStore(controller.store, (state) => state.selection);
  const isSplit = useDiffLook((look) => look.isSplit) && hasRoomForTwo;
  const scope = useStore(controller.store, ({ changes }) => JSON.stringify(changes?.scope));
  useLayoutEffect(() => void (scope && reader.returnToTop(isPainted)), [reader, scope, isPainted]);
  useLayoutEffect(() => () => reader.noteTop(), [reader]);
  const options = useMemo(() => optionsFor(reader, isSplit), [reader, isSplit]);
  // The library draws every file again when one of these is a new function.
  const parts = useMemo(
    () => ({
      ref: (view: DiffReader['view']): void => void Object.assign(reader, { view }),
      containerRef: (element: HTMLElement | null): void => reader.attach(element),
      onScroll: (scrollTop: number): void => reader.noteScroll(scrollTop),
      renderCodeViewHeader: (): ReactElement => <OnTheWhole reader={reader} />,
      renderCustomHeader: (item: CodeViewItem<AtLine>): ReactElement => (
        <FileHeading reader={reader} item={item as DiffItem} />
      ),
      renderGutterUtility: (hovered: () => unknown, item: CodeViewItem<AtLine>): ReactElement => (
        <LineButtons reader={reader} item={item as DiffItem} hovered={hovered as () => GetHoveredLineResult<'diff'>} />
      ),
      renderAnnotation(
        { lineNumber, metadata }: Omit<DiffLineAnnotation<AtLine>, 'side'>,
        _shown: unknown,
        item: CodeViewItem<AtLine>,
      ): ReactElement {
        const { file, isExcerpt } = item as DiffItem;
        return (
          <div className="at-line">
            {lineNumber === 0 && !isExcerpt && !file.hunks && (
              <ReviewedFileNote controller={reader.controller} file={file} />
            )}
            {metadata.ids.map((id) => (
              <CommentCard key={id} reader={reader} id={id} />
            ))}
          </div>
        );
      },
    }),
    [reader],
  );
  const select = useCallback(
    (next: typeof selection) => controller.set({ selection: next, ...(next && { current: next.id }) }),
    [controller],
  );
  return (
    <IsSplitContext value={isSplit}>
      <CodeView<AtLine>
        className="diff-list"
        items={items}
        options={options}
        selectedLines={selection}
        onSelectedLinesChange={select}
        {...parts}
      />
    </IsSplitContext>
  );
}
