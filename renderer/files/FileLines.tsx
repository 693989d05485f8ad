// The open file's lines. It brings the diff library with it, and so is loaded on first use.
import type { CodeViewFileItem, LineAnnotation } from '@pierre/diffs';
import { CodeView, type CodeViewReactOptions } from '@pierre/diffs/react';
import { Plus } from 'lucide-react';
import { type ComponentProps, type ReactElement, useEffect, useLayoutEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import { optionsOfEveryDiff } from '../base/diff/library';
import { useSpotIn } from '../base/spot-in-files';
import { CommentCard } from '../changes/CommentCard';
import { IconButton } from '../ui/IconButton';
import type { AtLine, FileReader } from './file-reader';

/** A longer line is minified code or data, and wrapping it takes seconds. */
const LINE_CHARACTERS = 5000;
/** After a long jump, the line at the top is known only once it has been drawn. */
const SETTLE_MS = 100;

let versions = 0;

function shortened(line: string): string {
  if (line.length <= LINE_CHARACTERS) return line;
  const left = (line.length - LINE_CHARACTERS).toLocaleString('en');
  return `${line.slice(0, LINE_CHARACTERS)}… (${left} more characters are not shown)\n`;
}

function annotationsOf(comments: [string, number][]): LineAnnotation<AtLine>[] {
  return [...Map.groupBy(comments, ([, line]) => line)].map(([lineNumber, atLine]) => ({
    lineNumber,
    metadata: { ids: atLine.map(([id]) => id) },
  }));
}

function optionsFor(reader: FileReader): CodeViewReactOptions<AtLine, undefined> {
  return {
    ...optionsOfEveryDiff<AtLine>(false),
    disableFileHeader: true,
    layout: { paddingTop: 0, paddingBottom: 120, gap: 0 },
    enableLineSelection: true,
    enableGutterUtility: true,
    onLineSelectionEnd: (range) => range && reader.comment({ start: range.start, end: range.end }),
    onLineClick({ lineNumber, numberColumn }) {
      if (!numberColumn) reader.change({ selected: { start: lineNumber, end: lineNumber } });
    },
  };
}

/** The library draws the file again when one of these is a new function. */
function partsFor(reader: FileReader): Omit<ComponentProps<typeof CodeView<AtLine>>, 'items' | 'initialItems'> {
  let settling: number | undefined;
  return {
    options: optionsFor(reader),
    ref: (view) => void Object.assign(reader, { view }),
    containerRef: reader.attach,
    onScroll() {
      reader.controller.scrolledAt = performance.now();
      reader.notePlace();
      clearTimeout(settling);
      settling = window.setTimeout(() => reader.notePlace(), SETTLE_MS);
    },
    onSelectedLinesChange(selection) {
      reader.change({ selected: selection ? { start: selection.range.start, end: selection.range.end } : undefined });
    },
    renderGutterUtility(hovered: () => { lineNumber: number } | undefined) {
      const comment = (): void => {
        const line = hovered()?.lineNumber;
        if (line) reader.comment({ start: line, end: line });
      };
      return (
        <span className="line-buttons">
          <IconButton label="Comment on this line" icon={Plus} tabIndex={-1} onClick={comment} />
        </span>
      );
    },
    renderAnnotation: (...[{ metadata }]) => (
      <div className="at-line">
        {metadata.ids.map((id) => (
          <CommentCard key={id} reader={reader} id={id} />
        ))}
      </div>
    ),
  };
}

interface Props {
  reader: FileReader;
  path: string;
  lines: string[];
  comments: [id: string, line: number][];
}

export function FileLines({ reader, path, lines, comments }: Props): ReactElement {
  const jumpCount = useStore(reader.openFile.store, (state) => state.jumpCount);
  useSpotIn(reader.controller.checkout, (spot) => spot.selected);
  const { start, end } = reader.selected ?? {};
  const selection = useMemo(() => (start && end ? { id: path, range: { start, end } } : null), [path, start, end]);
  const parts = useMemo(() => partsFor(reader), [reader]);
  const file = useMemo(() => {
    const contents = lines
      .map(shortened)
      .join('')
      .replace(/\r?\n$/, '');
    return { name: path, contents, cacheKey: `file ${++versions}` };
  }, [path, lines]);
  const items = useMemo(
    (): CodeViewFileItem<AtLine>[] => [
      { type: 'file', id: path, version: ++versions, file, annotations: annotationsOf(comments) },
    ],
    [path, file, comments],
  );
  useLayoutEffect(() => reader.restorePlace(), [reader, file, jumpCount]);
  useEffect(() => {
    if (reader.wantsFind) reader.find();
  }, [reader]);
  return <CodeView<AtLine> className="diff-list" items={items} selectedLines={selection} {...parts} />;
}
