import { Guard } from '../ui/Guard';
import { lookUp } from '../ui/look-up';
import './inbox.css';
import type { InboxItem, Tab } from '@shared/app-state';
import { isLive, type SessionState } from '@shared/session';
import { Bell, BellOff, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { keysOf } from '../base/commands';
import { act } from '../base/failures';
import { activateTab, showView } from '../base/view';
import { formatAge, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { inPlainSight } from '../ui/plain-sight';
import { StateMark } from '../ui/StateMark';
import { useNow } from '../ui/use-now';
import { QuickChoice, QuickReply } from './QuickAnswers';
import { reveal } from './reveal';

const KINDS: Record<InboxItem['kind'], { label: string; mark: SessionState }> = {
  memory: { label: 'Memory', mark: 'error' },
  blocked: { label: 'Blocked', mark: 'needs-you' },
  limit: { label: 'Limit', mark: 'error' },
  error: { label: 'Error', mark: 'error' },
  page: { label: 'Page', mark: 'needs-you' },
  finished: { label: 'Done', mark: 'idle' },
};
const SHOWN = 100;

const useIsOpen = create<boolean>()(() => false);

export function toggleInbox(): void {
  useIsOpen.setState((isOpen) => !isOpen, true);
}

interface Props {
  /** Draws what a blocked tab asks, to be answered right here. */
  askOf(tab: Tab): ReactElement;
}

/** What the agent last said and changed, and a line to answer it. */
function CatchUp({ tab, takesReply }: { tab: Tab; takesReply: boolean }): ReactElement {
  const { said, turnFiles } = tab;
  const more = (turnFiles?.count ?? 0) - (turnFiles?.paths.length ?? 0);
  const review = (): void => {
    activateTab(tab.id);
    showView('changes');
  };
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

function Item({ item, now, askOf }: Props & { item: InboxItem; now: number }): ReactElement {
  const { kind } = item;
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === item.sessionId));
  const workspace = useApp(({ workspaces }) => workspaces.find(({ dir }) => dir === tab?.workspace));
  const { label, mark } = lookUp(KINDS, kind) ?? KINDS.error;
  const asks = kind === 'blocked' ? (tab?.asks.filter(({ answerable }) => answerable) ?? []) : [];
  const isPermission = asks.some(({ shownAs }) => !shownAs);
  const question = asks.find(({ short }) => short);
  const hasEnded = tab?.hasTurns && (kind === 'finished' || kind === 'error');
  const isTold = isPermission || (kind === 'finished' && tab?.state === 'idle' && tab.said);
  return (
    <>
      <Popover.Close onClick={() => reveal(item)}>
        <StateMark state={mark} />
        <span className="clip">
          {item.title} <span className="dim">{tab ? [tab.agent, workspace?.name].join(' · ') : 'run'}</span>
        </span>
        <span className="dim">{formatAge(item.since, now)}</span>
        <span className={isTold ? 'unseen' : `inbox-text ${question ? '' : 'dim clip'}`} title={item.text}>
          {label}: {question?.title ?? item.text}
        </span>
      </Popover.Close>
      <IconButton
        label="Dismiss"
        icon={X}
        disabled={kind === 'blocked'}
        onClick={() => act('inbox.dismiss', { key: item.key })}
      />
      {tab && isPermission && askOf(tab)}
      <div className="inbox-more">
        {question?.short && <QuickChoice key={question.id} ask={question} short={question.short} />}
        {tab && hasEnded && <CatchUp tab={tab} takesReply={isLive(tab.state)} />}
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
      <Popover.Trigger className="chip">
        Inbox {count > 0 && <span className="count needs">{count}</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu inbox"
          aria-label="Inbox"
          align="end"
          collisionPadding={8}
          sideOffset={4}
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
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
