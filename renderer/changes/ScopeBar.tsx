import type { Tab } from '@shared/app-state';
import { Columns2, Keyboard, ListTree, Pilcrow, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { useApp } from '../base/app-store';
import { isPhone, mayAsk } from '../base/bridge';
import { toggleLook, useDiffLook } from '../base/diff/look';
import { activateTab } from '../base/view';
import { Button } from '../ui/Button';
import { Dialog, DialogButtons, showDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { PathList } from '../ui/PathList';
import { StateMark } from '../ui/StateMark';
import type { DiffReader } from './diff-reader';
import { showKeys } from './keys';
import type { ReviewController } from './review-controller';
import { Scopes } from './Scopes';

function confirmRevertOfTurn(controller: ReviewController): void {
  const { diff } = controller.state;
  const label = `turn ${diff?.turn}`;
  if (!diff) return;
  const paths = diff.files.map(({ path, oldPath, status }) => {
    const effect = { added: 'is deleted', deleted: 'comes back', renamed: `is ${oldPath} again`, modified: '' }[status];
    return effect ? `${path} ${effect}` : path;
  });
  showDialog(
    <Dialog title={`Revert ${label}?`}>
      <p className="dim">
        The changes to {formatCount(paths.length, 'file')} are taken back. Later edits are kept, and you can undo this.
        What the turn did to files that git ignores is not known, and stays.
      </p>
      <PathList label="Files to revert" paths={paths} />
      {diff.isShared && (
        <p className="caution">
          Another session shares this checkout. What it changed during the turn is in this list, and is reverted too.
        </p>
      )}
      <DialogButtons choices={[{ label: 'Revert', run: () => controller.revert(label, undefined, undefined, diff) }]} />
    </Dialog>,
  );
}

/** Asks the first other agent that is installed, and then says how it is getting on. */
function SecondOpinion({ tab, controller }: { tab: Tab; controller: ReviewController }): ReactElement | null {
  const reviewerId = useStore(controller.store, ({ changes }) => changes?.reviewers[0]);
  const reviewer = useApp(({ tabs }) => tabs.find(({ id }) => id === reviewerId));
  const other = useApp(({ agents }) =>
    agents?.find(({ id, installed, takesPrompt }) => installed && takesPrompt && id !== tab.agent),
  );
  const [isAsking, setAsking] = useState(false);
  if (reviewer) {
    const isStuck = reviewer.state === 'needs-you' || reviewer.state === 'error';
    return (
      <button type="button" className="button row" title="Go to its tab" onClick={() => activateTab(reviewer.id)}>
        <StateMark state={isStuck ? 'needs-you' : 'working'} />
        {reviewer.agentName} {isStuck ? 'needs you' : 'is reviewing'}
      </button>
    );
  }
  if (!other) return null;
  const ask = (): void => {
    setAsking(true);
    void controller
      .act('review.handOff', { to: other.id, isReview: true, isBehind: true })
      .then(() => setAsking(false));
  };
  return (
    <button type="button" className="button may-go" disabled={isAsking} onClick={ask}>
      Ask {other.name} to review
    </button>
  );
}

interface Props {
  tab: Tab;
  reader: DiffReader;
  showsList: boolean;
  hasRoomForTwo: boolean;
}

export function ScopeBar({ tab, reader, showsList, hasRoomForTwo }: Props): ReactElement | null {
  const { controller } = reader;
  const { isSplit, ignoresWhitespace } = useDiffLook();
  const isTurn = useStore(
    controller.store,
    ({ changes, diff }) => changes?.scope.since === 'turn' && Boolean(diff?.files.length),
  );
  const isRepository = useStore(controller.store, ({ changes, failure }) => changes !== undefined && !failure);
  if (!isRepository) return null;
  return (
    <div className="scope-bar">
      <IconButton
        label="The list of files"
        icon={ListTree}
        aria-pressed={showsList}
        onClick={() => controller.set({ showsList: !showsList })}
      />
      <Scopes reader={reader} />
      <span className="grow" />
      {isTurn && mayAsk('review.revert') && (
        <Button label="Revert turn…" onClick={() => confirmRevertOfTurn(controller)} />
      )}
      {mayAsk('review.handOff') && <SecondOpinion tab={tab} controller={controller} />}
      {!isPhone && (
        <span className="looks">
          {hasRoomForTwo && (
            <IconButton
              label="Side by side"
              icon={Columns2}
              aria-pressed={isSplit}
              onClick={() => toggleLook('isSplit')}
            />
          )}
          <IconButton
            label="Ignore whitespace"
            icon={Pilcrow}
            aria-pressed={ignoresWhitespace}
            onClick={() => toggleLook('ignoresWhitespace')}
          />
          <IconButton label="Find in the changes" icon={Search} onClick={() => reader.find()} />
          <IconButton label="Keys" icon={Keyboard} onClick={showKeys} />
        </span>
      )}
    </div>
  );
}
