// What every diff says of a file, apart from its lines.
import { formatBytes, LIMITS } from '@shared/limits';
import type { ChangedFile } from '@shared/review';
import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ComponentType, ReactElement } from 'react';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { inPlainSight } from '../../ui/plain-sight';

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

interface TitleProps {
  file: ChangedFile;
  isFolded?: boolean;
  /** In place of the file's own. */
  facts?: string;
  onFold(): void;
}

export function FileTitle({ file, isFolded, facts, onFold }: TitleProps): ReactElement {
  const { path, oldPath } = file;
  return (
    <>
      <IconButton
        label={`${isFolded ? 'Unfold' : 'Fold'} ${path}`}
        icon={isFolded ? ChevronRight : ChevronDown}
        onClick={onFold}
      />
      <h3 className="clip selectable" title={path}>
        {oldPath && <span className="dim">{inPlainSight(oldPath)} → </span>}
        {inPlainSight(path)}
      </h3>
      <Counts {...file} />
      <span className="grow dim clip">{facts ?? factsOf(file)}</span>
    </>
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

/** This is `StoredImage`, which lies in a layer above this one. */
export type ImageView = ComponentType<{
  controller: { readImage(blob: string): Promise<Uint8Array> };
  path: string;
  name: string;
}>;

interface NoteProps {
  file: ChangedFile;
  Image: ImageView;
  readBlob(blob: string): Promise<Uint8Array>;
  loadHunks(): void;
}

/** Stands in for the lines of a file that has none to show. */
export function FileNote({ file, Image, readBlob, loadHunks }: NoteProps): ReactElement {
  if (file.kind === 'image')
    return (
      <div className="file-images">
        {Object.entries({ Before: file.before, After: file.after }).map(
          ([name, version]) =>
            version && (
              <figure key={name}>
                <Image controller={{ readImage: readBlob }} path={version.id} name={name} />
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
        <Button kind="link" label="Show its changes" onClick={loadHunks} />
      ) : (
        whyNoLines(file)
      )}
    </p>
  );
}
