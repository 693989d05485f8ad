import type { CodeViewDiffItem, CodeViewItem, FileDiffLoadedFiles, FileDiffMetadata } from '@pierre/diffs';
import { CodeView } from '@pierre/diffs/react';
import type { TreeComparison } from '@shared/attempts';
import type { ChangedFile } from '@shared/review';
import { type ReactElement, useMemo, useState } from 'react';
import { request } from '../bridge';
import { showFailure } from '../failures';
import { FileNote, FileTitle, type ImageView } from './FileFacts';
import { isHeavyFile, optionsOfEveryDiff, parseHunks } from './library';
import { useDiffLook } from './look';

interface Item extends CodeViewDiffItem<undefined> {
  file: ChangedFile;
  version: number;
}

function itemOf(file: ChangedFile, version = 0): Item[] {
  const fileDiff = parseHunks(file, file.hunks ?? '');
  const side = file.status === 'deleted' ? 'deletions' : 'additions';
  const annotations: Item['annotations'] = file.hunks ? [] : [{ side, lineNumber: 0 }];
  const collapsed = isHeavyFile(file);
  return fileDiff ? [{ type: 'diff', id: file.path, version, fileDiff, annotations, collapsed, file }] : [];
}

async function loadWhole(
  dir: string,
  { from, to }: TreeComparison,
  { name, prevName = name }: FileDiffMetadata,
): Promise<FileDiffLoadedFiles> {
  const [before, after] = await Promise.all([
    request('attempts.text', { dir, tree: from, path: prevName }),
    request('attempts.text', { dir, tree: to, path: name }),
  ]);
  return { oldFile: { name, contents: before }, newFile: { name, contents: after } };
}

interface Props {
  dir: string;
  comparison: TreeComparison;
  Image: ImageView;
}

export function ComparedFiles({ dir, comparison, Image }: Props): ReactElement {
  const [items, setItems] = useState(() =>
    comparison.files.toSorted((a, b) => Number(a.isGenerated) - Number(b.isGenerated)).flatMap((file) => itemOf(file)),
  );
  const isSplit = useDiffLook((look) => look.isSplit);
  // The library draws every file again when one of these is new.
  const parts = useMemo(() => {
    const replace = (path: string, next: (item: Item) => Item | Item[]): void =>
      setItems((all) => all.flatMap((item) => (item.id === path ? next(item) : item)));
    const fold = (path: string, collapsed: boolean): void =>
      replace(path, (item) => ({ ...item, collapsed, version: item.version + 1 }));
    const loadHunks = async (file: ChangedFile): Promise<void> => {
      const hunks = await request('attempts.hunks', { dir, before: file.before, after: file.after });
      replace(file.path, ({ version }) => itemOf({ ...file, hunks }, version + 1));
    };
    return {
      options: {
        ...optionsOfEveryDiff<undefined>(isSplit),
        loadDiffFiles: (diff: FileDiffMetadata) => loadWhole(dir, comparison, diff),
      },
      renderCustomHeader: (item: CodeViewItem<undefined>): ReactElement => (
        <header className="file-heading row">
          <FileTitle
            file={(item as Item).file}
            isFolded={item.collapsed}
            onFold={() => fold(item.id, !item.collapsed)}
          />
        </header>
      ),
      renderAnnotation: (_annotation: unknown, _shown: unknown, item: CodeViewItem<undefined>): ReactElement => (
        <div className="at-line">
          <FileNote
            file={(item as Item).file}
            Image={Image}
            readBlob={(blob) => request('attempts.blob', { dir, blob })}
            loadHunks={() => void loadHunks((item as Item).file).catch(showFailure)}
          />
        </div>
      ),
    };
  }, [dir, comparison, isSplit, Image]);
  return <CodeView<undefined> className="diff-list" items={items} {...parts} />;
}
