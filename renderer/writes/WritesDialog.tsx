import './writes.css';
import { messageOf } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { splitPlace } from '@shared/places';
import { describeWrite, type Write } from '@shared/writes';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';
import { RunningWriteView, useRunningWrites } from '../base/running-writes';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { formatCount, formatTime, joinFacts, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { PathList } from '../ui/PathList';
import { inPlainSight } from '../ui/plain-sight';
import { useLoaded } from '../ui/use-loaded';

const ROWS_AT_FIRST = 50;

function stateOf({ kind, state, isInTrash }: Write): string | false {
  if (state === 'cut-short') return 'cut short';
  if (state === 'undone') return kind === 'removal' ? 'brought back' : 'undone';
  return isInTrash && 'in the trash';
}

function Details({ write, run }: { write: Write; run(work: () => Promise<string | undefined>): void }): ReactElement {
  const { id: writeId, root: dir, paths, fileCount, hasOldFiles, keptBytes } = write;
  const [isDeleting, setDeleting] = useState(false);
  const showOldFiles = async (): Promise<string> =>
    `The files as they were are in ${splitPlace(await request('writes.oldFiles', { dir, writeId })).path}`;
  const forget = async (): Promise<undefined> => void (await request('writes.forget', { dir, writeId }));
  const more = fileCount - paths.length;
  return (
    <>
      <p className="dim selectable">In {dir}</p>
      {fileCount > 0 && <PathList label="Its files" paths={more > 0 ? [...paths, `and ${more} more`] : paths} />}
      <p className="row kept">
        <span className="grow dim">
          {isDeleting
            ? `It can then no longer be undone${hasOldFiles ? ', and the folder with its old files goes too' : ''}.`
            : keptBytes > 0 && `${formatBytes(keptBytes)} kept`}
        </span>
        {hasOldFiles && !isDeleting && (
          <Button kind="link" label="Get the old files" onClick={() => run(showOldFiles)} />
        )}
        <Button
          kind="link"
          label={isDeleting ? 'Keep it' : 'Delete what is kept…'}
          onClick={() => setDeleting(!isDeleting)}
        />
        {isDeleting && <Button label="Delete for good" onClick={() => run(forget)} />}
      </p>
    </>
  );
}

function Row({ write, onChanged }: { write: Write; onChanged(): void }): ReactElement {
  const { id: writeId, root: dir, kind, state, at, fileCount } = write;
  const [isOpen, setOpen] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const [said, setSaid] = useState<{ text?: string; isFailure?: boolean }>({});
  const run = (work: () => Promise<string | undefined>): void => {
    if (isBusy) return;
    setBusy(true);
    setSaid({});
    void work()
      .then(
        (text) => setSaid({ text }),
        (error: unknown) => {
          setSaid({ text: messageOf(error), isFailure: true });
          setOpen(true);
        },
      )
      .finally(() => {
        setBusy(false);
        onChanged();
      });
  };
  const isUndone = state === 'undone';
  const reverse = async (): Promise<undefined> =>
    void (await request(isUndone ? 'writes.redo' : 'writes.undo', { dir, writeId }));
  const title = inPlainSight(describeWrite(write));
  const facts = [lastSegment(dir), formatTime(at), fileCount > 0 && formatCount(fileCount, 'file'), stateOf(write)];
  return (
    <li aria-label={title}>
      <div className="row">
        <IconButton
          label="Details"
          aria-expanded={isOpen}
          icon={isOpen ? ChevronDown : ChevronRight}
          onClick={() => setOpen(!isOpen)}
        />
        <span className="grow what">
          <span className={isUndone ? 'clip dim is-undone' : 'clip'} title={title}>
            {title}
          </span>
          <span className="clip dim">{joinFacts(...facts)}</span>
        </span>
        {!(isUndone && kind === 'removal') && (
          // The second click of a double click would redo what the first has undone.
          <Button
            label={isUndone ? 'Redo' : 'Undo'}
            aria-busy={isBusy}
            onClick={({ detail }) => detail < 2 && run(reverse)}
          />
        )}
      </div>
      {said.text && (
        <p className={`selectable ${said.isFailure ? 'warn' : 'ok'}`} role={said.isFailure ? 'alert' : 'status'}>
          {said.text}
        </p>
      )}
      {isOpen && <Details write={write} run={run} />}
    </li>
  );
}

/** All that Recto has written on the machine of `dir`, with the way to take each back. */
export function WritesDialog({ dir }: { dir?: string }): ReactElement {
  const [edition, setEdition] = useState(0);
  const [rows, setRows] = useState(ROWS_AT_FIRST);
  const running = useRunningWrites(dir);
  const { value: writes, failure } = useLoaded(() => request('writes.list', { dir }), [dir, edition, running.length]);
  return (
    <Dialog title="Undo history" className="wide">
      <p className={failure ? 'warn' : 'dim'}>
        {failure ??
          `What Recto has reverted, committed, merged, updated, saved or removed. What each overwrote is kept for ${LIMITS.keptDays} days.`}
      </p>
      {running.map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      {writes?.length === 0 && running.length === 0 && <p className="dim">There is nothing yet.</p>}
      <ul className="writes" hidden={!writes?.length}>
        {writes?.slice(0, rows).map((write) => (
          <Row key={write.id} write={write} onChanged={() => setEdition((count) => count + 1)} />
        ))}
      </ul>
      <footer>
        {writes && writes.length > rows && (
          <Button label="Show older ones" onClick={() => setRows(rows + ROWS_AT_FIRST)} />
        )}
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}
