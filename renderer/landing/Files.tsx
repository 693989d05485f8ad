import type { Landing } from '@shared/landing';
import { type ReactElement, useMemo } from 'react';
import { formatCount } from '../ui/format';
import { FileRows } from './FileRows';

interface Props {
  landing: Landing;
  unticked: ReadonlySet<string>;
  /** Without it there is nothing to choose. */
  onUntick?(paths: ReadonlySet<string>): void;
  onShow(path: string): void;
}

/** All of the work's files: those that wait for a commit, and those that have had one. */
export function Files({ landing, unticked, onUntick, onShow }: Props): ReactElement {
  const { uncommitted, committed } = landing;
  const unread = useMemo(() => new Set(landing.unread), [landing]);
  const ticked = uncommitted.filter(({ path }) => !unticked.has(path)).length;
  const isAll = ticked === uncommitted.length;
  const ticks = onUntick && {
    unticked,
    toggle: (path: string): void =>
      onUntick(new Set(unticked.has(path) ? [...unticked].filter((each) => each !== path) : [...unticked, path])),
  };
  return (
    <>
      {uncommitted.length > 0 && (
        <section className="part">
          {onUntick ? (
            <label className="row caption">
              <input
                ref={(box) => void (box && Object.assign(box, { indeterminate: ticked > 0 && !isAll }))}
                type="checkbox"
                aria-label="All files"
                checked={isAll}
                onChange={() => onUntick(new Set(isAll ? uncommitted.map(({ path }) => path) : []))}
              />
              {isAll
                ? `${formatCount(ticked, 'file')} to commit`
                : `${ticked} of ${formatCount(uncommitted.length, 'file')} to commit. The unticked stay here, and do not land.`}
            </label>
          ) : (
            <h3 className="caption">{formatCount(uncommitted.length, 'file')} not committed here</h3>
          )}
          <FileRows label="Files to commit" files={uncommitted} unread={unread} ticks={ticks} onShow={onShow} />
        </section>
      )}
      {committed.length > 0 && (
        <section className="part">
          <h3 className="caption">{formatCount(committed.length, 'file')} committed</h3>
          <FileRows label="Committed files" files={committed} unread={unread} onShow={onShow} />
        </section>
      )}
    </>
  );
}
