import { Guard } from '../ui/Guard';
import { lookUp } from '../ui/look-up';
import './inbox.css';
import type { InboxItem, Tab } from '@shared/app-state';
import { shortcutOf } from '@shared/commands';
import type { SessionState } from '@shared/session';
import { Bell, BellOff, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { act } from '../base/failures';
import { formatAge } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { StateMark } from '../ui/StateMark';
import { useNow } from '../ui/use-now';
import { reveal } from './reveal';

const KINDS: Record<InboxItem['kind'], { label: string; mark: SessionState }> = {
  blocked: { label: 'Blocked', mark: 'needs-you' },
  limit: { label: 'Limit', mark: 'error' },
  error: { label: 'Error', mark: 'error' },
  page: { label: 'Page', mark: 'needs-you' },
  finished: { label: 'Done', mark: 'idle' },
};
const SHOWN = 100;

interface Props {
  /** Draws what a blocked tab asks, to be answered right here. */
  askOf(tab: Tab): ReactElement;
}

function Item({ item, now, askOf }: Props & { item: InboxItem; now: number }): ReactElement {
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === item.sessionId));
  const workspace = useApp(({ workspaces }) => workspaces.find(({ dir }) => dir === tab?.workspace));
  const { label, mark } = lookUp(KINDS, item.kind) ?? KINDS.error;
  const isAnswerable = item.kind === 'blocked' && tab?.asks.some(({ shownAs, answerable }) => answerable && !shownAs);
  return (
    <>
      <Popover.Close onClick={() => reveal(item)}>
        <StateMark state={mark} />
        <span className="clip">
          {item.title} <span className="dim">{tab ? [tab.agent, workspace?.name].join(' · ') : 'run'}</span>
        </span>
        <span className="dim">{formatAge(item.since, now)}</span>
        <span className={isAnswerable ? 'unseen' : 'inbox-text dim clip'} title={item.text}>
          {label}: {item.text}
        </span>
      </Popover.Close>
      <IconButton
        label="Dismiss"
        icon={X}
        disabled={item.kind === 'blocked'}
        onClick={() => act('inbox.dismiss', { key: item.key })}
      />
      {tab && isAnswerable && askOf(tab)}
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
  const notifications = useApp((state) => state.settings.notifications);
  return (
    <Popover.Root>
      <Popover.Trigger className="chip">Inbox {count > 0 && <span className="count">{count}</span>}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu inbox"
          aria-label="Inbox"
          align="end"
          sideOffset={4}
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
        >
          <Items askOf={askOf} />
          <footer className="row dim">
            <span className="grow">{shortcutOf('next-in-inbox', isMac)} goes to the next</span>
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
