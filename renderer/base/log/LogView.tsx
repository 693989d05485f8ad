import './log.css';
import { styledRuns, withoutStyles } from '@shared/log-lines';
import { pathsIn, type WrittenPath } from '@shared/path-links';
import { type CSSProperties, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../../ui/Button';
import { closeDialog } from '../../ui/Dialog';
import { useApp } from '../app-store';
import { request } from '../bridge';
import { act, showFailure } from '../failures';
import { openFile } from '../file-links';
import { LogLine } from './LogLine';
import { styleAt, useLog } from './use-log';

const ROW_PIXELS = 18;
/** Rows are drawn in blocks, so that a selection outlasts a little scrolling. */
const BLOCK_ROWS = 100;
const PATHS_ASKED = 200;
const SETTLE_MS = 100;
const HEADLINE_COMPARED = 80;
const ROWS_ABOVE_HEADLINE = 4;

/** Finds out which of the paths in these lines are files of the checkouts. The first that has one counts. */
function useFiles(dirs: string[], lines: string[]): ReadonlyMap<string, string | null> {
  const [files, setFiles] = useState<ReadonlyMap<string, string | null>>(new Map());
  const written = new Set(lines.flatMap((line) => pathsIn(withoutStyles(line)).map(({ path }) => path)));
  const asked = JSON.stringify([dirs, [...written].filter((path) => !files.has(path)).slice(0, PATHS_ASKED)]);
  useEffect(() => {
    const [checkouts, paths]: [string[], string[]] = JSON.parse(asked);
    if (paths.length === 0) return;
    const ask = async (): Promise<void> => {
      const lists = await Promise.all(
        checkouts.map((dir) => request('checks.findFiles', { dir, paths }).catch(() => [])),
      );
      const found = paths.map((_, at) => lists.map((list) => list[at]).find(Boolean));
      setFiles((known) => new Map([...known, ...paths.map((path, at) => [path, found[at] ?? null] as const)]));
    };
    const timer = setTimeout(() => void ask(), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  return files;
}

async function open(dir: string, file: WrittenPath, prefersEditor: boolean): Promise<void> {
  const { id } =
    useApp.getState().tabs.find(({ checkout }) => checkout === dir) ?? (await request('tasks.open', { dir }));
  // Files, or an editor that needs a terminal, would open behind the dialog.
  closeDialog();
  openFile(id, file, prefersEditor);
}

function useColors(): CSSProperties {
  const { light, dark } = useApp((state) => state.terminalTheme);
  return Object.fromEntries([
    ['--log-ink', `light-dark(${light.foreground}, ${dark.foreground})`],
    ['--log-ground', `light-dark(${light.background}, ${dark.background})`],
    ...light.ansi.map((color, at) => [`--ansi-${at}`, `light-dark(${color}, ${dark.ansi[at]})`]),
  ]);
}

/** The row of the line that a headline was made from, or -1. */
function rowOf(headline: string, lines: string[]): number {
  const opening = headline.replace(/…$/, '').slice(0, HEADLINE_COMPARED);
  return lines.findIndex((line) => {
    const plain = withoutStyles(line).replace(/\s+/g, ' ').trim();
    // After a colon, a headline goes on with the next line.
    return plain.startsWith(opening) || (plain.endsWith(':') && headline.startsWith(plain));
  });
}

interface Props {
  /** Its paths lead into this checkout, or else into `otherDirs`. */
  dir: string;
  otherDirs?: string[];
  checkId: string;
  headline?: string;
}

/** A check's output, as it comes. Until the user scrolls, it stays at its end, or at the `headline` once there is one. */
export function LogView({ dir, otherDirs = [], checkId, headline }: Props): ReactElement {
  const log = useLog(dir, checkId);
  const { lines, isLive, failure } = log;
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const [block, setBlock] = useState(0);
  const noteScroll = (): void => {
    const { scrollTop = 0, clientHeight = 0, scrollHeight = 0 } = box.current ?? {};
    isAtEnd.current = scrollTop + clientHeight >= scrollHeight - ROW_PIXELS;
    setBlock(Math.floor(scrollTop / ROW_PIXELS / BLOCK_ROWS));
  };
  useLayoutEffect(() => {
    if (!log.lines.length || !isAtEnd.current) return;
    const row = headline ? rowOf(headline, log.lines) : -1;
    box.current?.scrollTo({ top: row < 0 ? box.current.scrollHeight : (row - ROWS_ABOVE_HEADLINE) * ROW_PIXELS });
    noteScroll();
  }, [log, headline]);
  const first = Math.max(0, block - 1) * BLOCK_ROWS;
  const drawn = lines.slice(first, (block + 2) * BLOCK_ROWS);
  const files = useFiles([dir, ...otherDirs], drawn);
  const onOpen = (file: WrittenPath, prefersEditor: boolean): void =>
    void open(dir, file, prefersEditor).catch(showFailure);
  let style = styleAt(lines, first);
  const rows = drawn.map((line, at) => {
    const before = style;
    style = styledRuns(line, before).after;
    return { line, before, row: first + at };
  });
  const isEmpty = lines.length < 2 && !lines[0];
  return (
    <div className="log" style={useColors()}>
      <div
        ref={box}
        role="log"
        aria-label="Log"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        className="selectable"
        onScroll={noteScroll}
      >
        <div style={{ height: lines.length * ROW_PIXELS, paddingTop: first * ROW_PIXELS }}>
          {rows.map(({ line, before, row }) => (
            <LogLine key={row} line={line} before={before} files={files} onOpen={onOpen} />
          ))}
        </div>
      </div>
      {isEmpty ? (
        <p className="dim">{failure ?? (isLive ? '' : 'It printed nothing.')}</p>
      ) : (
        <Button label="Copy" onClick={() => act('clipboard.write', { text: lines.map(withoutStyles).join('\n') })} />
      )}
    </div>
  );
}
