import type { CodeViewDiffItem, DiffLineAnnotation, FileDiffMetadata } from '@pierre/diffs';
import { type ChangedFile, type Position, viewedKey } from '@shared/review';
import { isHeavyFile, parseHunks } from '../base/diff/library';
import { withExcerpts } from './excerpts';
import { isViewed, positionsOf, type ReviewState } from './review-state';

/** The ids of the comments at one line. */
export type AtLine = { ids: string[] };

/** A file as the diff library takes it. Its `id` is its path. */
export interface DiffItem extends CodeViewDiffItem<AtLine> {
  file: ChangedFile;
  /** The file has not changed in this scope, and is there for its comments. */
  isExcerpt: boolean;
}

interface Built {
  item: DiffItem;
  text: string;
  marks: string;
  isHeavy: boolean;
}

let versions = 0;

function annotationsOf(
  comments: [string, Position][],
  hasNote: boolean,
  isGone: boolean,
): DiffLineAnnotation<AtLine>[] {
  const byLine = new Map<string, DiffLineAnnotation<AtLine>>();
  const at = (lineNumber: number, isOld: boolean): AtLine => {
    const side = isOld ? 'deletions' : 'additions';
    const annotation = byLine.get(side + lineNumber) ?? { side, lineNumber, metadata: { ids: [] } };
    byLine.set(side + lineNumber, annotation);
    return annotation.metadata;
  };
  if (hasNote) at(0, isGone);
  for (const [id, { line = 0, side }] of comments) at(line, isGone || (line > 0 && side === 'old')).ids.push(id);
  return [...byLine.values()];
}

function unchanged(path: string): ChangedFile {
  return { path, status: 'modified', added: 0, removed: 0, kind: 'text', hunks: '' };
}

/** Keeps each item for as long as it is the same, so that the library neither redraws nor moves it. */
export class DiffItems {
  private built = new Map<string, Built>();
  /** Comments that were made on lines which the user had opened up, with that showing of the file. */
  private readonly madeOn = new Map<string, FileDiffMetadata>();

  noteMade(id: string, { fileDiff }: DiffItem): void {
    this.madeOn.set(id, fileDiff);
  }

  of(state: ReviewState): DiffItem[] {
    const { changes, diff, folds } = state;
    const placed = positionsOf(state).filter((entry): entry is [string, Position] => entry[1] !== undefined);
    const byFile = Map.groupBy(placed, ([, { file }]) => file);
    const changed = new Set(diff?.files.map(({ path }) => path));
    const files = [
      ...(diff?.files ?? []).toSorted((a, b) => Number(a.isGenerated) - Number(b.isGenerated)),
      ...[...byFile.keys()].filter((path) => !changed.has(path)).map(unchanged),
    ];
    const built = files.flatMap((file) => {
      const comments = byFile.get(file.path) ?? [];
      const isRead = comments.length === 0 && isViewed(changes?.viewed, file);
      return (
        this.build(
          file,
          comments,
          !changed.has(file.path),
          (isHeavy) => folds[viewedKey(file)] ?? (isRead || (isHeavy && comments.length === 0)),
        ) ?? []
      );
    });
    this.built = new Map(built.map((each) => [each.item.id, each]));
    return built.map(({ item }) => item);
  }

  private build(
    file: ChangedFile,
    comments: [string, Position][],
    isExcerpt: boolean,
    isFolded: (isHeavy: boolean) => boolean,
  ): Built | undefined {
    const old = this.built.get(file.path);
    const { hunks = '' } = file;
    const isSameFile =
      old &&
      viewedKey(old.item.file) === viewedKey(file) &&
      old.item.file.before?.id === file.before?.id &&
      old.item.file.hunks === file.hunks;
    const hidden = comments.filter(
      ([id, { excerpt }]) => excerpt.length > 0 && !(isSameFile && this.madeOn.get(id) === old.item.fileDiff),
    );
    const text =
      hidden.length > 0 && file.hunks !== undefined
        ? withExcerpts(
            hunks,
            hidden.map(([, position]) => position),
          )
        : hunks;
    const fileDiff = isSameFile && old.text === text ? old.item.fileDiff : parseHunks(file, text);
    if (!fileDiff) return undefined;
    const isHeavy = isSameFile ? old.isHeavy : isHeavyFile(file);
    const shown = text
      ? comments
      : comments.map(([id, position]): [string, Position] => [id, { ...position, line: 0 }]);
    const annotations = annotationsOf(shown, !isExcerpt && hunks === '', file.status === 'deleted');
    const collapsed = isFolded(isHeavy);
    const marks = JSON.stringify([annotations, collapsed, isExcerpt]);
    if (old?.item.fileDiff === fileDiff && old.marks === marks) return old;
    const item: DiffItem = {
      type: 'diff',
      id: file.path,
      version: ++versions,
      fileDiff,
      annotations,
      collapsed,
      file,
      isExcerpt,
    };
    return { item, text, marks, isHeavy };
  }
}
