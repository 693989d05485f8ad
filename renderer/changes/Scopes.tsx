import type { Scope } from '@shared/review';
import { cleanTitle } from '@shared/titles';
import { ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { isPhone, mayAsk, request } from '../base/bridge';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatTime } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { Picker, type PickerItem } from '../ui/Picker';
import { useLoaded } from '../ui/use-loaded';
import type { DiffReader } from './diff-reader';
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

function nameOfTurn({ number, prompt }: { number: number; prompt?: string }): string {
  return cleanTitle(prompt ?? '') || `Turn ${number}`;
}

interface ItemsProps {
  controller: ReviewController;
  show(scope: Scope): void;
}

/** It is drawn only while its menu is open, and reads the commits then. */
function TurnsAndCommits({ controller, show }: ItemsProps): ReactElement {
  const { turns = [] } = useStore(controller.store, (state) => state.changes) ?? {};
  const { value: commits, failure } = useLoaded(() => request('review.commits', { id: controller.id }), [controller]);
  return (
    <>
      {turns.toReversed().map((turn) => (
        <MenuItem
          key={turn.number}
          hint={`turn ${turn.number} · ${turn.agentName}${turn.isUnderWay ? ' is at work' : `, ${formatTime(Date.parse(turn.startedAt))}`}`}
          onSelect={() => show({ since: 'turn', turn: turn.number })}
        >
          <span className="scope-name clip">{nameOfTurn(turn)}</span>
        </MenuItem>
      ))}
      {turns.length > 0 && <MenuSeparator />}
      {commits?.map(({ id, subject, at }) => (
        <MenuItem
          key={id}
          hint={`${id.slice(0, 7)} · ${formatTime(Date.parse(at))}`}
          onSelect={() => show({ since: 'commit', commit: id })}
        >
          <span className="scope-name clip">{cleanTitle(subject)}</span>
        </MenuItem>
      ))}
      {!commits?.length && (
        <MenuItem disabled onSelect={() => {}}>
          {failure ?? (commits ? 'This branch has no commit of its own' : 'Reading the commits…')}
        </MenuItem>
      )}
    </>
  );
}

export function Scopes({ reader }: { reader: DiffReader }): ReactElement {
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
  const turn = scope?.turn && (turns.find(({ number }) => number === scope.turn) ?? { number: scope.turn });
  return (
    <fieldset className="scopes" aria-label="Scope">
      {chip('review', isPhone ? 'Since review' : 'Since my last review')}
      {scope?.commit ? (
        <span className="chip is-chosen">
          <span className="clip">{scope.commit.slice(0, 7)}</span>
        </span>
      ) : (
        chip('turn', turn ? nameOfTurn(isPhone ? { number: turn.number } : turn) : 'Last turn')
      )}
      <Menu trigger={<IconButton label="Choose a turn or a commit" icon={ChevronDown} className="narrow" />}>
        <TurnsAndCommits controller={controller} show={show} />
      </Menu>
      {chip('base', base && !isPhone ? `All, against ${base}` : 'All')}
      {mayAsk('review.setBase') && (
        <IconButton
          label="Change the base"
          icon={ChevronDown}
          className="narrow"
          onClick={() => showDialog(<BaseDialog controller={controller} />)}
        />
      )}
    </fieldset>
  );
}
