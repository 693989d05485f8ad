import './changes.css';
import type { Tab } from '@shared/app-state';
import { type Changes, describeUnfetched } from '@shared/review';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { DiffList } from './DiffList';
import { DiffReader } from './diff-reader';
import { FileList } from './FileList';
import { handleKey } from './keys';
import { OtherTaskOffer } from './OtherTask';
import { ReviewBar } from './ReviewBar';
import { ReviewersTrouble } from './ReviewerWords';
import type { ReviewController } from './review-controller';
import { positionsOf } from './review-state';
import { ScopeBar } from './ScopeBar';
import { shownChanges } from './shown-changes';
import { useWantedSpot } from './use-wanted-spot';

function nothingIn({ scope, rounds, base }: Omit<Changes, 'diff'>): string {
  if (scope.since === 'turn') return 'This turn changed no file';
  return scope.since === 'review' && rounds > 0
    ? 'Nothing has changed since your last review'
    : `No changes against ${base}`;
}

function FetchOffer({ controller }: { controller: ReviewController }): ReactElement | null {
  const isFetching = useStore(controller.store, (state) => state.isFetching);
  const lack = useStore(controller.store, ({ changes, diff }) =>
    changes?.needsFetch ? 'This is a partial clone.' : describeUnfetched(diff?.files ?? []),
  );
  if (!lack) return null;
  return (
    <p className="view-note dim">
      {lack}{' '}
      <Button
        kind="link"
        label={isFetching ? 'Fetching…' : 'Fetch what is missing'}
        disabled={isFetching}
        onClick={() => void controller.fetch()}
      />
    </p>
  );
}

function Body({ reader }: { reader: DiffReader }): ReactElement | null {
  const { store } = reader.controller;
  const failure = useStore(store, (state) => state.failure);
  const changes = useStore(store, (state) => state.changes);
  const hasFiles = useStore(store, ({ diff }) => Boolean(diff?.files.length));
  const hasComments = useStore(store, (state) => positionsOf(state).length > 0);
  if (failure)
    return (
      <Empty title="The changes cannot be shown" isFailure>
        {failure}
      </Empty>
    );
  if (!changes) return <Empty title="Looking…" />;
  const notes = [...changes.notes, ...(!hasFiles && hasComments && !changes.problem ? [`${nothingIn(changes)}.`] : [])];
  return (
    <>
      {!changes.problem && <FileList reader={reader} />}
      <div className="column grow">
        {notes.map((note) => (
          <p key={note} className="view-note dim selectable">
            {note}
          </p>
        ))}
        {changes.scope.since === 'base' && <OtherTaskOffer checkout={reader.controller.checkout} base={changes.base} />}
        <FetchOffer controller={reader.controller} />
        <ReviewersTrouble controller={reader.controller} />
        {changes.problem ? (
          <Empty title="This cannot be shown">{changes.problem}</Empty>
        ) : hasFiles || hasComments ? (
          <DiffList reader={reader} />
        ) : (
          <Empty title={nothingIn(changes)} />
        )}
      </div>
    </>
  );
}

export function ChangesView({ tab, controller }: { tab: Tab; controller: ReviewController }): ReactElement {
  const [reader] = useState(() => new DiffReader(controller));
  const element = useRef<HTMLElement>(null);
  useWantedSpot(reader);
  useEffect(() => {
    shownChanges.reader = reader;
    // Whenever what had the keyboard has gone, as a comment's card or the whole list does.
    const keepKeyboard = (): void =>
      void (
        document.activeElement === document.body && (reader.element ?? element.current)?.focus({ preventScroll: true })
      );
    const removals = new MutationObserver(keepKeyboard);
    if (element.current) removals.observe(element.current, { childList: true, subtree: true });
    element.current?.focus();
    return () => {
      shownChanges.reader = undefined;
      removals.disconnect();
    };
  }, [reader]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, nativeEvent, currentTarget, target } = event;
    handleKey(reader, event);
    if (
      key !== 'Escape' ||
      event.isDefaultPrevented() ||
      nativeEvent.isComposing ||
      !currentTarget.contains(target as Node)
    )
      return;
    if (target instanceof HTMLTextAreaElement) (reader.element ?? element.current)?.focus();
    else showView('tabs');
  };
  return (
    <section
      ref={element}
      className="changes column"
      aria-label="Changes"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onPointerDown={({ target }) => target === document.activeElement || controller.set({ replying: undefined })}
      onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        void controller.attach([...event.dataTransfer.files]);
      }}
    >
      <ScopeBar tab={tab} reader={reader} />
      <div className="changes-body">
        <Body reader={reader} />
      </div>
      <ReviewBar tab={tab} controller={controller} />
    </section>
  );
}
