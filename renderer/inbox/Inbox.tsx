import { Guard } from '../ui/Guard';
import { lookUp } from '../ui/look-up';
import './inbox.css';
import type { InboxItem, Tab } from '@shared/app-state';
import { hasFailed } from '@shared/check';
import { isLive, type SessionState } from '@shared/session';
import { Bell, BellOff, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { taskAt, useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { outcomesAt } from '../base/outcomes';
import { showInChanges } from '../base/spot-in-changes';
import { onVisit, showCheckoutView } from '../base/view';
import { Button } from '../ui/Button';
import { formatAge, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { inPlainSight } from '../ui/plain-sight';
import { StageMark, StateMark } from '../ui/StateMark';
import { useNow } from '../ui/use-now';
import { keepKeyboardIn, stepThroughInbox } from './inbox-keys';
import { QuickReply } from './QuickReply';
import { reveal } from './reveal';

const KINDS: Record<InboxItem['kind'], { label: string; mark: SessionState }> = {
  memory: { label: 'Memory', mark: 'needs-you' },
  blocked: { label: 'Blocked', mark: 'needs-you' },
  limit: { label: 'Limit', mark: 'error' },
  error: { label: 'Error', mark: 'error' },
  page: { label: 'Page', mark: 'needs-you' },
  finished: { label: 'Done', mark: 'idle' },
  check: { label: 'Check', mark: 'error' },
  together: { label: 'Together', mark: 'error' },
  'pull-request': { label: 'Pull request', mark: 'error' },
};
const SHOWN = 100;

const useIsOpen = create<boolean>()(() => false);
/** What had the keyboard before the inbox, or its button, took it. */
let keyboardWasIn: HTMLElement | undefined;
document.addEventListener('focusin', ({ target }) => {
  if (target instanceof HTMLElement && !target.closest('.inbox, .inbox-button, .dialog')) keyboardWasIn = target;
});

// Going to a tab, as a card's buttons do, leaves the inbox.
onVisit(() => useIsOpen.setState(false, true));

export function toggleInbox(): void {
  useIsOpen.setState((isOpen) => !isOpen, true);
}

function giveKeyboardBack(event: Event): void {
  event.preventDefault();
  if (!document.activeElement?.matches('body, .inbox-button')) return;
  if (keyboardWasIn?.checkVisibility()) keyboardWasIn.focus();
  else runCommand('focus-terminal');
}

interface Props {
  /** Draws what a blocked tab asks, to be answered right here. */
  askOf(tab: Tab): ReactElement;
}

/** What the agent last said and changed, and a line to answer it. */
function CatchUp({ tab, takesReply }: { tab: Tab; takesReply: boolean }): ReactElement {
  const { said, turnFiles } = tab;
  const more = (turnFiles?.count ?? 0) - (turnFiles?.paths.length ?? 0);
  const review = (): void => showCheckoutView('changes', tab.id);
  return (
    <>
      {said && <p className="inbox-said selectable">{said.replace(/\n\s*\n/g, '\n')}</p>}
      {turnFiles && (
        <Popover.Close className="link clip" title="Review changes" onClick={review}>
          {turnFiles.isShared ? 'Changed in this folder:' : 'Changed'}{' '}
          {inPlainSight(turnFiles.paths.map(lastSegment).join(', '))}
          {more > 0 && ` and ${more} more`}
        </Popover.Close>
      )}
      {takesReply && <QuickReply tab={tab} />}
    </>
  );
}

/** The one click that takes a checkout's item further. */
function Remedy({ item: { kind, news }, dir }: { item: InboxItem; dir: string }): ReactElement | null {
  const isFailing = useApp((state) => hasFailed(outcomesAt(state, dir).check));
  const isTask = useApp((state) => taskAt(state, dir) !== undefined);
  const leaving = (label: string, run: () => void): ReactElement => (
    <Popover.Close asChild>
      <Button label={label} onClick={run} />
    </Popover.Close>
  );
  if (kind === 'check' && isFailing)
    return <Button label="Send failures" onClick={() => runCommand('send-failures', dir)} />;
  if (news === 'failed') return <Button label="Send the log" onClick={() => runCommand('send-forge-failures', dir)} />;
  if (news === 'changes-requested')
    return leaving('Read the comments', () => void showInChanges({ checkout: dir }).catch(showFailure));
  return news === 'merged' && isTask ? leaving('Archive', () => runCommand('archive-task', dir)) : null;
}

function MarkOf({ item: { kind, news } }: { item: InboxItem }): ReactElement {
  if (news === 'merged') return <StageMark stage="landed" />;
  return <StateMark state={news === 'changes-requested' ? 'needs-you' : (lookUp(KINDS, kind) ?? KINDS.error).mark} />;
}

function Item({ item, now, askOf }: Props & { item: InboxItem; now: number }): ReactElement {
  const { kind } = item;
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === item.sessionId));
  const workspace = useApp(({ workspaces }) => workspaces.find(({ dir }) => dir === tab?.workspace));
  const task = useApp((state) => taskAt(state, item.checkout));
  const facts = tab
    ? [tab.agent, workspace?.name]
    : task
      ? [task.branch, lastSegment(task.repository)]
      : [item.runFacts];
  const { label } = lookUp(KINDS, kind) ?? KINDS.error;
  const hasAsks = kind === 'blocked' && Boolean(tab?.asks.length);
  const hasEnded = tab?.hasTurns && (kind === 'finished' || kind === 'error');
  const isTold = hasAsks || (kind === 'finished' && tab?.state === 'idle' && tab.said);
  return (
    <>
      <Popover.Close onClick={() => reveal(item)}>
        <MarkOf item={item} />
        <span className="clip">
          {item.title} <span className="dim">{facts.join(' · ')}</span>
        </span>
        <span className="dim">{formatAge(item.since, now)}</span>
        <span className={isTold ? 'unseen' : 'inbox-text dim clip'} title={item.text}>
          {item.sessionId ? `${label}: ${item.text}` : inPlainSight(item.text)}
        </span>
      </Popover.Close>
      <IconButton
        label="Dismiss"
        icon={X}
        disabled={kind === 'blocked'}
        onClick={() => act('inbox.dismiss', { key: item.key })}
      />
      {tab && hasAsks && askOf(tab)}
      <div className="inbox-more">
        {tab && hasEnded && <CatchUp tab={tab} takesReply={isLive(tab.state)} />}
        {item.checkout && <Remedy item={item} dir={item.checkout} />}
      </div>
    </>
  );
}

function Items({ askOf }: Props): ReactElement {
  const inbox = useApp((state) => state.inbox);
  const now = useNow();
  if (inbox.length === 0)
    return <p className="inbox-empty dim">Nobody needs you. Questions, pages and finished turns gather here.</p>;
  return (
    <ul>
      {inbox.slice(0, SHOWN).map((item) => (
        <li key={item.key} className="inbox-item">
          <Guard name="This item" shows={item}>
            <Item item={item} now={now} askOf={askOf} />
          </Guard>
        </li>
      ))}
      {inbox.length > SHOWN && <li className="inbox-empty dim">And {inbox.length - SHOWN} more</li>}
    </ul>
  );
}

export function Inbox({ askOf }: Props): ReactElement {
  const count = useApp((state) => state.inbox.length);
  const isOpen = useIsOpen();
  const notifications = useApp((state) => state.settings.notifications);
  return (
    <Popover.Root open={isOpen} onOpenChange={(next) => useIsOpen.setState(next, true)}>
      <Popover.Trigger className="chip inbox-button">
        Inbox {count > 0 && <span className="count needs">{count}</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu inbox"
          aria-label="Inbox"
          align="end"
          collisionPadding={8}
          sideOffset={4}
          ref={keepKeyboardIn}
          onKeyDown={stepThroughInbox}
          onCloseAutoFocus={giveKeyboardBack}
        >
          <Items askOf={askOf} />
          <footer className="row dim">
            <span className="grow">{keysOf('next-in-inbox') && `${keysOf('next-in-inbox')} goes to the next`}</span>
            <IconButton
              label={notifications ? 'Mute notifications' : 'Unmute notifications'}
              icon={notifications ? Bell : BellOff}
              onClick={() => act('settings.change', { notifications: !notifications })}
            />
          </footer>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
