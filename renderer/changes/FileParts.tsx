import type { ChangedFile } from '@shared/review';
import { FileText, MessageSquarePlus, SquarePen, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { StoredImage } from '../answering/Picture';
import { mayAsk, request } from '../base/bridge';
import { FileNote, FileTitle } from '../base/diff/FileFacts';
import { IconButton } from '../ui/IconButton';
import type { DiffItem } from './diff-items';
import type { DiffReader } from './diff-reader';
import type { ReviewController } from './review-controller';
import { isViewed } from './review-state';

export function FileHeading({ reader, item }: { reader: DiffReader; item: DiffItem }): ReactElement {
  const { file, collapsed, isExcerpt } = item;
  const { path, status } = file;
  const wasViewed = useStore(reader.controller.store, ({ changes }) => isViewed(changes?.viewed, file));
  const isCurrent = useStore(reader.controller.store, ({ current }) => current === path);
  return (
    <header className="file-heading row" data-current={isCurrent}>
      <FileTitle
        file={file}
        isFolded={collapsed}
        facts={isExcerpt ? 'not changed here' : undefined}
        onFold={() => reader.toggleFold(item)}
      />
      <IconButton label={`Comment on ${path}`} icon={MessageSquarePlus} onClick={() => reader.comment(item)} />
      {!isExcerpt && mayAsk('review.revert') && (
        <IconButton label={`Revert ${path}`} icon={Undo2} onClick={() => reader.revertFile(item)} />
      )}
      {status !== 'deleted' && mayAsk('browsing.find') && (
        <IconButton label={`Open ${path} in Files`} icon={FileText} onClick={() => reader.open(item, 'files')} />
      )}
      {status !== 'deleted' && file.kind !== 'image' && mayAsk('files.open') && (
        <IconButton label="Open in editor" icon={SquarePen} onClick={() => reader.open(item, 'editor')} />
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

export function ReviewedFileNote({
  controller,
  file,
}: {
  controller: ReviewController;
  file: ChangedFile;
}): ReactElement {
  return (
    <FileNote
      file={file}
      Image={StoredImage}
      readBlob={(blob) => request('review.blob', { id: controller.id, blob })}
      loadHunks={() => void controller.loadHunks(file)}
    />
  );
}
