import { formatBytes, LIMITS } from '@shared/limits';
import type { ChangedFile } from '@shared/review';
import { ChevronDown, ChevronRight, MessageSquarePlus, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { StoredImage } from '../answering/Picture';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { inPlainSight } from '../ui/plain-sight';
import type { DiffItem } from './diff-items';
import type { DiffReader } from './diff-reader';
import type { ReviewController } from './review-controller';
import { isViewed } from './review-state';

const MODES: Record<string, string> = { 100644: 'a plain file', 100755: 'executable', 120000: 'a link' };

export function Counts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): ReactElement {
  return (
    <span className="counts">
      {added > 0 && <span className="ok">+{added}</span>} {removed > 0 && <span className="bad">−{removed}</span>}
    </span>
  );
}

function factsOf({ status, kind, before, after, isGenerated }: ChangedFile): string {
  // What stands in for a version that was not read has no mode of its own.
  const mode = kind !== 'unread' && after && after.mode !== (before?.mode ?? '100644') && MODES[after.mode];
  const facts = [
    { added: 'new', deleted: 'deleted' }[status as string],
    mode && (before ? `now ${mode}` : mode),
    isGenerated && 'generated',
  ];
  return facts.filter(Boolean).join(' · ');
}

export function FileHeading({ reader, item }: { reader: DiffReader; item: DiffItem }): ReactElement {
  const { file, collapsed, isExcerpt } = item;
  const { path, oldPath, status } = file;
  const wasViewed = useStore(reader.controller.store, ({ changes }) => isViewed(changes?.viewed, file));
  const isCurrent = useStore(reader.controller.store, ({ current }) => current === path);
  return (
    <header className="file-heading row" data-current={isCurrent}>
      <IconButton
        label={`${collapsed ? 'Unfold' : 'Fold'} ${path}`}
        icon={collapsed ? ChevronRight : ChevronDown}
        onClick={() => reader.toggleFold(item)}
      />
      <h3 className="clip selectable" title={path}>
        {oldPath && <span className="dim">{inPlainSight(oldPath)} → </span>}
        {inPlainSight(path)}
      </h3>
      <Counts {...file} />
      <span className="grow dim clip">{isExcerpt ? 'not changed here' : factsOf(file)}</span>
      <IconButton label={`Comment on ${path}`} icon={MessageSquarePlus} onClick={() => reader.comment(item)} />
      {!isExcerpt && <IconButton label={`Revert ${path}`} icon={Undo2} onClick={() => reader.revertFile(item)} />}
      {status !== 'deleted' && (
        <button type="button" className="chip" onClick={() => reader.openInEditor(item)}>
          {file.kind === 'image' ? 'Open in the pane' : 'Open in editor'}
        </button>
      )}
      {!isExcerpt && (
        <label className="chip">
          <input type="checkbox" checked={wasViewed} onChange={() => reader.toggleViewed(item, false)} />
          Viewed
        </label>
      )}
    </header>
  );
}

function describeSizes({ before, after }: ChangedFile): string {
  return [before, after]
    .flatMap((version) => (version?.bytes === undefined ? [] : formatBytes(version.bytes)))
    .join(' → ');
}

function whyNoLines(file: ChangedFile): string {
  const { kind, before, after, status } = file;
  if (file.isUnfetched) return 'Its earlier version has not been fetched.';
  if (kind === 'binary') return `A binary file, ${describeSizes(file)}.`;
  if (kind === 'unread') {
    const isLarge = [before, after].some((version) => (version?.bytes ?? 0) > LIMITS.reviewFileBytes);
    const why = isLarge ? `it is over ${formatBytes(LIMITS.reviewFileBytes)}` : 'you have no permission to';
    return `${describeSizes(file)}. It was not read: ${why}.`;
  }
  if (kind === 'repository')
    return `A repository of its own, at ${[before, after].flatMap((each) => each?.id.slice(0, 8) ?? []).join(' → ')}.`;
  if (!before || !after) return 'An empty file.';
  return before.id !== after.id
    ? 'Only whitespace has changed.'
    : status === 'renamed'
      ? 'Renamed, with no edit.'
      : 'Only its mode has changed.';
}

/** Stands in for the lines of a file that has none to show. */
export function FileNote({ controller, file }: { controller: ReviewController; file: ChangedFile }): ReactElement {
  const blobs = {
    readImage: (blob: string): Promise<Uint8Array> => request('review.blob', { id: controller.id, blob }),
  };
  if (file.kind === 'image')
    return (
      <div className="file-images">
        {Object.entries({ Before: file.before, After: file.after }).map(
          ([name, version]) =>
            version && (
              <figure key={name}>
                <StoredImage controller={blobs} path={version.id} name={name} />
                <figcaption className="dim">
                  {name} · {formatBytes(version.bytes ?? 0)}
                </figcaption>
              </figure>
            ),
        )}
      </div>
    );
  return (
    <p className="file-note dim">
      {file.hunks === undefined ? (
        <Button kind="link" label="Show its changes" onClick={() => void controller.loadHunks(file)} />
      ) : (
        whyNoLines(file)
      )}
    </p>
  );
}
