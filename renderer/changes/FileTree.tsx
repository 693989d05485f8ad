import type { ChangedFile } from '@shared/review';
import { Check, ChevronDown, ChevronRight } from 'lucide-react';
import { memo, type ReactElement, useEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { isPhone } from '../base/bridge';
import { Counts } from '../base/diff/FileFacts';
import { inPlainSight } from '../ui/plain-sight';
import { useIsPainted } from '../ui/use-is-painted';
import type { DiffReader } from './diff-reader';
import { type TreeRow, treeRowsOf } from './file-tree';
import { isViewed } from './review-state';

const INDENT_PIXELS = 10;
/** The browser skips a block that is out of sight. The stylesheets must agree with the height. */
const ROWS_IN_BLOCK = 50;
const ROW_PIXELS = isPhone ? 44 : 26;
const DEEPEST_INDENT = 6;

function indentOf(depth: number): { paddingLeft: number } {
  return { paddingLeft: 8 + Math.min(depth, DEEPEST_INDENT) * INDENT_PIXELS };
}

interface FileProps extends Pick<TreeRow, 'name' | 'depth'> {
  reader: DiffReader;
  file: ChangedFile;
  comments?: number;
}

const FileRow = memo(function FileRow({ reader, file, name, depth, comments = 0 }: FileProps): ReactElement {
  const { controller } = reader;
  const isCurrent = useStore(controller.store, ({ current }) => current === file.path);
  const wasViewed = useStore(controller.store, ({ changes }) => isViewed(changes?.viewed, file));
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => void (isCurrent && row.current?.scrollIntoView({ block: 'nearest' })), [isCurrent]);
  return (
    <button
      ref={row}
      type="button"
      className="side-row"
      style={indentOf(depth)}
      tabIndex={-1}
      title={inPlainSight(file.path)}
      aria-current={isCurrent}
      data-status={file.status}
      onClick={() => void reader.showFile(file.path)}
    >
      {wasViewed ? <Check size={12} className="ok" role="img" aria-label="viewed" /> : <i className="dot" />}
      <span className="name grow clip">{inPlainSight(name)}</span>
      {comments > 0 && <span className="count">{comments}</span>}
      <Counts {...file} />
    </button>
  );
});

interface Props {
  reader: DiffReader;
  files: ChangedFile[];
  /** By path. */
  comments: ReadonlyMap<string | undefined, unknown[]>;
}

/** While there is a filter, every folder is open. */
export function FileTree({ reader, files, comments }: Props): ReactElement[] {
  const { store, set } = reader.controller;
  const closedFolders = useStore(store, (state) => state.closedFolders);
  const isFiltered = useStore(store, ({ filter }) => filter.trim() !== '');
  const closed = useMemo(() => new Set(isFiltered ? [] : closedFolders), [isFiltered, closedFolders]);
  const toggle = (path: string): void =>
    set({ closedFolders: closed.has(path) ? closedFolders.filter((each) => each !== path) : [...closedFolders, path] });
  const rows = treeRowsOf(files, closed).slice(0, useIsPainted() ? undefined : ROWS_IN_BLOCK);
  const drawn = rows.map(({ path, name, depth, file }) => {
    if (file) return <FileRow key={path} {...{ reader, file, name, depth }} comments={comments.get(path)?.length} />;
    const Arrow = closed.has(path) ? ChevronRight : ChevronDown;
    return (
      <button
        key={path}
        type="button"
        className="side-row folder dim"
        style={indentOf(depth)}
        tabIndex={-1}
        title={inPlainSight(path)}
        aria-expanded={!closed.has(path)}
        onClick={() => isFiltered || toggle(path)}
      >
        <Arrow size={12} aria-hidden />
        <span className="clip">
          <bdi>{inPlainSight(name)}</bdi>
        </span>
      </button>
    );
  });
  return [...Map.groupBy(drawn, (_, at) => Math.floor(at / ROWS_IN_BLOCK))].map(([key, block]) => (
    <div key={key} className="row-block" style={{ height: block.length * ROW_PIXELS }}>
      {block}
    </div>
  ));
}
