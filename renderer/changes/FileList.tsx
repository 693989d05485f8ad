import { commentsOn, hasText } from '@shared/answering';
import type { ChangedFile } from '@shared/review';
import { Reply } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { Counts } from '../base/diff/FileFacts';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { previewOf } from '../ui/text-size';
import { describeFate, isAwaitingAgent } from './CommentCard';
import type { DiffReader } from './diff-reader';
import { FileTree } from './FileTree';
import { filterFiles } from './file-tree';
import { isViewed, positionsOf } from './review-state';
import { shownText } from './reviewer-threads';

/** A group whose rows are drawn only while it is open. */
function Folded({
  count,
  label,
  children,
}: {
  count: number;
  label: string;
  children(): ReactNode;
}): ReactElement | null {
  const [isOpen, setOpen] = useState(false);
  if (count === 0) return null;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="dim">
        {count} {label}
      </summary>
      {isOpen && children()}
    </details>
  );
}

function CommentRows({ reader }: { reader: DiffReader }): ReactElement {
  const { controller } = reader;
  const { threads = [], findings = [] } = useStore(controller.store, (state) => state.changes) ?? {};
  const drafts = commentsOn(
    useStore(controller.store, (state) => state.draft),
    'changes',
  ).filter(hasText);
  const isAwaiting = useStore(controller.store, isAwaitingAgent);
  const rowFor = (
    id: string,
    text: string,
    mark: ReactElement,
    onClick = (): void => reader.goToComment(id),
  ): ReactElement => (
    <button key={id} type="button" className="side-row" onClick={onClick}>
      {mark}
      <span className="grow clip">{previewOf(text) || 'Suggested code'}</span>
    </button>
  );
  const [open, resolved] = [threads.filter((each) => !each.isResolved), threads.filter((each) => each.isResolved)];
  const answered = open.filter(({ messages }) => messages.at(-1)?.isReply).length;
  const rounds = new Set(open.map(({ messages }) => messages.at(-1)?.round));
  return (
    <>
      {open.length > 0 && (
        <h3 className="dim">
          Your comments from {rounds.size > 1 ? 'earlier rounds' : `round ${[...rounds]}`}
          {answered > 0 && ` · ${answered} answered`}
        </h3>
      )}
      {open.map((thread) => {
        const { words, tone } = describeFate(thread, isAwaiting);
        return rowFor(
          thread.id,
          thread.messages[0]?.text ?? '',
          <>
            <i className={`dot ${tone}`} role="img" aria-label={words} title={words} />
            {thread.messages.at(-1)?.isReply && <Reply size={12} role="img" aria-label="answered" />}
          </>,
        );
      })}
      {findings.length > 0 && (
        <h3 className="dim">From {[...new Set(findings.map(({ by }) => by))].join(' and ')}, to keep or drop</h3>
      )}
      {findings.map(({ id = '', text }) => rowFor(id, text, <i className="dot work" />))}
      {drafts.length > 0 && <h3 className="dim">Not sent yet</h3>}
      {drafts.map(({ id, threadId = id, text }) =>
        rowFor(id, text, <i className="dot note" />, () => reader.goToComment(threadId)),
      )}
      <Folded count={resolved.length} label="resolved">
        {() =>
          resolved.map(({ id, messages }) => (
            <p key={id} className="side-row">
              <span className="grow clip dim">{previewOf(messages[0]?.text ?? '')}</span>
              <Button
                kind="link"
                label="Reopen"
                onClick={() => void controller.act('review.resolve', { threadId: id, isResolved: false })}
              />
            </p>
          ))
        }
      </Folded>
    </>
  );
}

function ReviewerRows({ reader }: { reader: DiffReader }): ReactElement {
  const { controller } = reader;
  const { number, threads = [] } = useStore(controller.store, (state) => state.onForge) ?? {};
  const [open, resolved] = [threads.filter((each) => !each.isResolved), threads.filter((each) => each.isResolved)];
  const show = (id: string): void => {
    controller.reviewers.unfold(id);
    reader.goToComment(id);
    controller.set({ visited: id });
  };
  const rowsOf = (some: typeof threads): ReactNode =>
    some.map(({ id, messages: [first] }) => (
      <button key={id} type="button" className="side-row" onClick={() => show(id)}>
        <i className="dot reviewer" />
        <span className="grow clip">
          <span className="dim">{inPlainSight(first?.author ?? '')}</span> {shownText(previewOf(first?.text ?? ''))}
        </span>
      </button>
    ));
  return (
    <>
      {open.length > 0 && <h3 className="dim">From reviewers of #{number}</h3>}
      {rowsOf(open)}
      <Folded count={resolved.length} label={`resolved on #${number}`}>
        {() => rowsOf(resolved)}
      </Folded>
    </>
  );
}

export function FileList({ reader }: { reader: DiffReader }): ReactElement {
  const { store, set } = reader.controller;
  const diff = useStore(store, (state) => state.diff);
  const changes = useStore(store, (state) => state.changes);
  useStore(store, ({ draft }) => draft.comments.length);
  useStore(store, (state) => state.onForge);
  useStore(store, (state) => state.unfolded);
  const { files = [], againstBase = [] } = diff ?? {};
  const comments = Map.groupBy(positionsOf(store.getState()), ([, position]) => position?.file);
  const filter = useStore(store, (state) => state.filter);
  const rowsOf = (some: ChangedFile[]): ReactNode => (
    <FileTree reader={reader} files={filterFiles(some, filter)} comments={comments} />
  );
  const found = filterFiles(files, filter);
  const [firstFound] = found;
  const onFilterKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && firstFound) void reader.showFile(firstFound.path);
    if (event.key === 'Escape') set({ filter: '' });
  };
  const isNextRound = changes?.scope.since === 'review' && changes.rounds > 0;
  const shown = new Set(files.map(({ path }) => path));
  const rest = isNextRound ? againstBase.filter(({ path }) => !shown.has(path)) : [];
  const generated = [...files, ...rest].filter(({ isGenerated }) => isGenerated);
  const [viewed = [], unviewed = []] = [true, false].map((wanted) =>
    rest.filter((file) => !file.isGenerated && isViewed(changes?.viewed, file) === wanted),
  );
  const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0);
  return (
    <nav className="file-list" aria-label="Files and comments">
      <h3 className="row dim">
        <span className="grow">
          {formatCount(files.length, 'file')} changed{isNextRound && ' since'}
        </span>
        <Counts added={sum('added')} removed={sum('removed')} />
      </h3>
      <input
        type="search"
        className="field"
        aria-label="Filter files"
        placeholder="Filter files"
        spellCheck={false}
        value={filter}
        onChange={({ target }) => set({ filter: target.value })}
        onKeyDown={onFilterKey}
      />
      {found.length < files.length && (
        <p className="side-row">
          <span className="grow dim">
            {found.length} of {files.length} listed
          </span>
          <Button kind="link" label="List all" onClick={() => set({ filter: '' })} />
        </p>
      )}
      {rowsOf(files.filter(({ isGenerated }) => !isGenerated))}
      <ReviewerRows reader={reader} />
      <CommentRows reader={reader} />
      <Folded count={unviewed.length} label="not viewed, unchanged">
        {() => rowsOf(unviewed)}
      </Folded>
      <Folded count={viewed.length} label="viewed, unchanged">
        {() => rowsOf(viewed)}
      </Folded>
      <Folded count={generated.length} label="generated">
        {() => rowsOf(generated)}
      </Folded>
    </nav>
  );
}
