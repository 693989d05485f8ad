import type { Tab } from '@shared/app-state';
import type { Scope } from '@shared/review';
import { ChevronDown, Columns2, Keyboard, Pilcrow, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { toggleLook, useDiffLook } from '../base/diff/look';
import { activateTab } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, DialogButtons, showDialog } from '../ui/Dialog';
import { formatCount, formatTime } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import { PathList } from '../ui/PathList';
import { Picker, type PickerItem } from '../ui/Picker';
import { StateMark } from '../ui/StateMark';
import { useLoaded } from '../ui/use-loaded';
import type { DiffReader } from './diff-reader';
import { showKeys } from './keys';
import { useOtherTasks } from './OtherTask';
import type { ReviewController } from './review-controller';

function BaseDialog({ controller }: { controller: ReviewController }): ReactElement {
  const { value: branches = [] } = useLoaded(() => request('review.branches', { id: controller.id }), [controller]);
  const others = useOtherTasks(controller.checkout);
  const hintFor = (name: string): string | undefined =>
    others.some(({ branch }) => branch === name) ? 'another task: from where the two parted' : undefined;
  const items = [
    { id: '', label: 'The usual base' },
    { id: 'HEAD', label: 'HEAD', hint: 'only what is not committed' },
    ...branches.map((id) => ({ id, label: id, hint: hintFor(id) })),
  ];
  const withTyped = (found: PickerItem[], typed: string): PickerItem[] => {
    const exact = found.find(({ id }) => id === typed);
    return exact
      ? [exact, ...found.filter((item) => item !== exact)]
      : [...found, { id: typed, label: typed, hint: 'a tag or commit' }];
  };
  const pick = (name: string): void => {
    closeDialog();
    controller.set({ scope: { since: 'base' } });
    void controller.act('review.setBase', { name: name || undefined });
  };
  return (
    <Dialog title="Base" isBare>
      <Picker label="Compare with a branch, tag or commit" items={items} withTyped={withTyped} onPick={pick} />
    </Dialog>
  );
}

function Scopes({ reader }: { reader: DiffReader }): ReactElement {
  const { controller } = reader;
  const scope = useStore(controller.store, (state) => state.scope);
  const { base, turns = [] } = useStore(controller.store, (state) => state.changes) ?? {};
  const show = (next: Scope): void => {
    void controller.showScope(next);
    reader.focus();
  };
  const chip = (since: Scope['since'], label: string): ReactElement => (
    <button type="button" className="chip" aria-pressed={scope?.since === since} onClick={() => show({ since })}>
      <span className="clip">{label}</span>
    </button>
  );
  return (
    <fieldset className="scopes" aria-label="Scope">
      {chip('review', 'Since my last review')}
      {chip('turn', scope?.turn ? `Turn ${scope.turn}` : 'Last turn')}
      {turns.length > 1 && (
        <Menu trigger={<IconButton label="Choose a turn" icon={ChevronDown} className="narrow" />}>
          {turns.toReversed().map(({ number, agentName, startedAt, isUnderWay }) => (
            <MenuItem
              key={number}
              hint={isUnderWay ? `${agentName} is at work` : `${agentName}, ${formatTime(Date.parse(startedAt))}`}
              onSelect={() => show({ since: 'turn', turn: number })}
            >
              Turn {number}
            </MenuItem>
          ))}
        </Menu>
      )}
      {chip('base', base ? `All, against ${base}` : 'All')}
      <IconButton
        label="Change the base"
        icon={ChevronDown}
        className="narrow"
        onClick={() => showDialog(<BaseDialog controller={controller} />)}
      />
    </fieldset>
  );
}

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
    <button type="button" className="button" disabled={isAsking} onClick={ask}>
      Ask {other.name} to review
    </button>
  );
}

export function ScopeBar({ tab, reader }: { tab: Tab; reader: DiffReader }): ReactElement {
  const { controller } = reader;
  const { isSplit, ignoresWhitespace } = useDiffLook();
  const isTurn = useStore(
    controller.store,
    ({ changes, diff }) => changes?.scope.since === 'turn' && Boolean(diff?.files.length),
  );
  const isRepository = useStore(controller.store, ({ changes, failure }) => changes !== undefined && !failure);
  return (
    <header className="scope-bar">
      {isRepository && <Scopes reader={reader} />}
      <span className="grow" />
      {isRepository && (
        <div className="row">
          <span className="looks">
            <IconButton
              label="Side by side"
              icon={Columns2}
              aria-pressed={isSplit}
              onClick={() => toggleLook('isSplit')}
            />
            <IconButton
              label="Ignore whitespace"
              icon={Pilcrow}
              aria-pressed={ignoresWhitespace}
              onClick={() => toggleLook('ignoresWhitespace')}
            />
            <IconButton label="Find in the changes" icon={Search} onClick={() => runCommand('find')} />
          </span>
          {isTurn && <Button label="Revert turn…" onClick={() => confirmRevertOfTurn(controller)} />}
          <SecondOpinion tab={tab} controller={controller} />
          <IconButton label="Keys" icon={Keyboard} onClick={showKeys} />
        </div>
      )}
    </header>
  );
}
