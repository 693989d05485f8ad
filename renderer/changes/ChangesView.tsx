import './changes.css';
import type { Tab } from '@shared/app-state';
import { type Changes, describeUnfetched } from '@shared/review';
import { type ReactElement, use, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { isPhone, mayAsk } from '../base/bridge';
import { CheckoutFrame, IsOnShowContext } from '../base/CheckoutFrame';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { useWidth } from '../ui/use-width';
import { DiffList } from './DiffList';
import { DiffReader } from './diff-reader';
import { FileList } from './FileList';
import { handleKey } from './keys';
import { OtherTaskOffer } from './OtherTask';
import { ReviewBar, takesImagesFor } from './ReviewBar';
import { ReviewersTrouble } from './ReviewerWords';
import type { ReviewController } from './review-controller';
import { positionsOf } from './review-state';
import { ScopeBar } from './ScopeBar';
import { SummaryCard } from './SummaryCard';
import { shownChanges } from './shown-changes';
import { useWantedSpot } from './use-wanted-spot';

/** Any narrower, and the list of files starts folded. */
const WIDTH_FOR_LIST = 720;
const LIST_WIDTH = 230;
/** For about 50 characters a side. */
const WIDTH_FOR_TWO = 860;

interface Room {
  showsList: boolean;
  hasRoomForTwo: boolean;
}

function nothingIn({ scope, rounds, base }: Omit<Changes, 'diff'>): string {
  if (scope.since === 'turn' || scope.since === 'commit') return `This ${scope.since} changed no file`;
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
      {mayAsk('review.fetch') && (
        <Button
          kind="link"
          label={isFetching ? 'Fetching…' : 'Fetch what is missing'}
          disabled={isFetching}
          onClick={() => void controller.fetch()}
        />
      )}
    </p>
  );
}

function Body({ reader, showsList, hasRoomForTwo }: Room & { reader: DiffReader }): ReactElement | null {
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
  // The last snapshot may be from before any of the changes.
  if (!changes || (changes.isEarly && !hasFiles)) return <Empty title="Looking…" />;
  const notes = [...changes.notes, ...(!hasFiles && hasComments && !changes.problem ? [`${nothingIn(changes)}.`] : [])];
  return (
    <>
      {!changes.problem && showsList && <FileList reader={reader} />}
      <div className="column grow">
        {notes.map((note) => (
          <p key={note} className="view-note dim selectable">
            {note}
          </p>
        ))}
        {changes.scope.since === 'base' && !isPhone && (
          <OtherTaskOffer checkout={reader.controller.checkout} base={changes.base} />
        )}
        <FetchOffer controller={reader.controller} />
        <ReviewersTrouble controller={reader.controller} />
        {changes.problem ? (
          <Empty title="This cannot be shown">{changes.problem}</Empty>
        ) : hasFiles || hasComments ? (
          <DiffList reader={reader} hasRoomForTwo={hasRoomForTwo} />
        ) : (
          <>
            <SummaryCard controller={reader.controller} />
            <Empty title={nothingIn(changes)} />
          </>
        )}
      </div>
    </>
  );
}

export function ChangesView({ tab, controller }: { tab: Tab; controller: ReviewController }): ReactElement {
  const [reader] = useState(() => new DiffReader(controller));
  const body = useRef<HTMLDivElement>(null);
  const width = useWidth(body);
  const showsList =
    useStore(controller.store, (state) => state.showsList) ?? (!isPhone && (width ?? 0) >= WIDTH_FOR_LIST);
  const room = { showsList, hasRoomForTwo: !isPhone && (width ?? 0) - (showsList ? LIST_WIDTH : 0) >= WIDTH_FOR_TWO };
  const isOnShow = use(IsOnShowContext);
  useWantedSpot(reader, isOnShow);
  useEffect(() => {
    if (!isOnShow) return;
    shownChanges.reader = reader;
    return () => {
      shownChanges.reader = undefined;
    };
  }, [reader, isOnShow]);
  return (
    <CheckoutFrame
      view="changes"
      bar={<ReviewBar tab={tab} controller={controller} />}
      keyboardHome={() => reader.element}
      onKeyDown={(event) => isPhone || handleKey(reader, event)}
      onPointerDown={({ target }) => target === document.activeElement || controller.set({ replying: undefined })}
      {...takesImagesFor(controller)}
    >
      <ScopeBar tab={tab} reader={reader} {...room} />
      <div ref={body} className="changes-body">
        {width !== undefined && <Body reader={reader} {...room} />}
      </div>
    </CheckoutFrame>
  );
}
