import type { LandingFile } from '@shared/landing';
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/Button';
import { inPlainSight } from '../ui/plain-sight';
import { itemAfterKey } from '../ui/RowList';

const ROW_PIXELS = 24;
/** More than the list can show at once. */
const ROWS_DRAWN = 30;
const ROWS_ABOVE = 10;

function nameOf({ path, oldPath, status }: LandingFile): string {
  const name = {
    added: `${path} (new)`,
    deleted: `${path} (deleted)`,
    renamed: `${oldPath} → ${path}`,
    modified: path,
  };
  return inPlainSight(name[status].replaceAll('\n', '\\n'));
}

interface Props {
  label: string;
  files: LandingFile[];
  unread: ReadonlySet<string>;
  /** Without it the files have no tick boxes. */
  ticks?: { unticked: ReadonlySet<string>; toggle(path: string): void };
  onShow(path: string): void;
}

/** There may be thousands, so only the rows in sight are drawn. Tab stops at one row, and the arrows go to the others. */
export function FileRows({ label, files, unread, ticks, onShow }: Props): ReactElement {
  const list = useRef<HTMLUListElement>(null);
  const [first, setFirst] = useState(0);
  const [currentPath, setCurrentPath] = useState<string>();
  const current = files.find(({ path }) => path === currentPath) ?? files[0];
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = itemAfterKey(files, current, event.key);
    if (!next) return;
    event.preventDefault();
    flushSync(() => setCurrentPath(next.path));
    list.current?.querySelector<HTMLElement>(`${(event.target as Element).tagName}[tabindex="0"]`)?.focus();
  };
  const rows = files.map((file, at) => {
    if (file !== current && (at < first - ROWS_ABOVE || at >= first - ROWS_ABOVE + ROWS_DRAWN)) return null;
    const { path, added, removed } = file;
    const tabIndex = file === current ? 0 : -1;
    const name = (
      <span className="clip" title={nameOf(file)}>
        <bdi>{nameOf(file)}</bdi>
      </span>
    );
    return (
      <li
        key={path}
        className="row"
        aria-posinset={at + 1}
        aria-setsize={files.length}
        style={{ top: at * ROW_PIXELS, height: ROW_PIXELS }}
        onFocus={() => setCurrentPath(path)}
      >
        {ticks ? (
          <label className="row grow">
            <input
              type="checkbox"
              tabIndex={tabIndex}
              checked={!ticks.unticked.has(path)}
              onChange={() => ticks.toggle(path)}
            />
            {name}
          </label>
        ) : (
          <span className="row grow">{name}</span>
        )}
        <span className="dim figures">
          {added > 0 && `+${added}`} {removed > 0 && `−${removed}`}
        </span>
        <Button
          kind="link"
          label={unread.has(path) ? 'not viewed' : 'reviewed'}
          title="Show it in Changes"
          data-is-unread={unread.has(path)}
          tabIndex={tabIndex}
          onClick={() => onShow(path)}
        />
      </li>
    );
  });
  return (
    <div
      className="landing-files"
      onScroll={({ currentTarget }) => setFirst(Math.floor(currentTarget.scrollTop / ROW_PIXELS))}
    >
      <ul ref={list} aria-label={label} style={{ height: files.length * ROW_PIXELS }} onKeyDown={onKeyDown}>
        {rows}
      </ul>
    </div>
  );
}
