import './inbox.css';
import { nameWithAccount } from '@shared/accounts';
import type { InboxItem, Tab } from '@shared/app-state';
import { hasFailed } from '@shared/check';
import { isLive, type SessionState } from '@shared/session';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { hasCommand, runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { outcomesAt } from '../base/outcomes';
import { showInChanges } from '../base/spot-in-changes';
import { showCheckoutView } from '../base/view';
import { Button } from '../ui/Button';
import { formatAge, lastSegment } from '../ui/format';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { lookUp } from '../ui/look-up';
import { inPlainSight } from '../ui/plain-sight';
import { StageMark, StateMark } from '../ui/StateMark';
import { useNow } from '../ui/use-now';
import { LimitChoices } from './LimitChoices';
import { QuickReply } from './QuickReply';
import { withoutMarks } from './without-marks';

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

interface Props {
  /** Draws what a blocked tab asks, to be answered right here. */
  askOf(tab: Tab): ReactElement;
  /** The user has pressed something that leads out of the inbox. */
  onLeave?(): void;
}

/** Gives a click's handler that runs `go` and leaves the inbox. */
type Leaving = (go: () => void) => () => void;

/** What the agent last said and changed, and a line to answer it. */
function CatchUp({ tab, leaving }: { tab: Tab; leaving: Leaving }): ReactElement {
  const { said, turnFiles } = tab;
  const more = (turnFiles?.count ?? 0) - (turnFiles?.paths.length ?? 0);
  const review = leaving(() => showCheckoutView('changes', tab.id));
  return (
    <>
      {said && <p className="inbox-said selectable">{withoutMarks(said)}</p>}
      {turnFiles && (
        <button type="button" className="link clip" title="Review changes" onClick={review}>
          {turnFiles.isShared ? 'Changed in this folder:' : 'Changed'}{' '}
          {inPlainSight(turnFiles.paths.map(lastSegment).join(', '))}
          {more > 0 && ` and ${more} more`}
        </button>
      )}
      {isLive(tab.state) && <QuickReply tab={tab} />}
    </>
  );
}

/** The one click that takes a checkout's item further. */
function Remedy({
  item: { kind, news },
  dir,
  leaving,
}: {
  item: InboxItem;
  dir: string;
  leaving: Leaving;
}): ReactElement | null {
  const isFailing = useApp((state) => hasFailed(outcomesAt(state, dir).check));
  const isTask = useApp((state) => taskAt(state, dir) !== undefined);
  if (kind === 'check' && isFailing)
    return <Button label="Send failures" onClick={() => runCommand('send-failures', dir)} />;
  if (news === 'failed' && hasCommand('send-forge-failures'))
    return <Button label="Send the log" onClick={() => runCommand('send-forge-failures', dir)} />;
  if (news === 'changes-requested')
    return (
      <Button
        label="Read the comments"
        onClick={leaving(() => void showInChanges({ checkout: dir }).catch(showFailure))}
      />
    );
  if (news !== 'merged' || !isTask || !hasCommand('archive-task')) return null;
  return <Button label="Archive" onClick={leaving(() => runCommand('archive-task', dir))} />;
}

function MarkOf({ item: { kind, news } }: { item: InboxItem }): ReactElement {
  if (news === 'merged') return <StageMark stage="landed" />;
  return <StateMark state={news === 'changes-requested' ? 'needs-you' : (lookUp(KINDS, kind) ?? KINDS.error).mark} />;
}

function Item({ item, now, askOf, onLeave }: Props & { item: InboxItem; now: number }): ReactElement {
  const { kind } = item;
  const leaving: Leaving = (go) => () => {
    go();
    onLeave?.();
  };
  const tab = useApp(({ tabs }) => tabs.find(({ id }) => id === item.sessionId));
  const workspace = useApp(({ workspaces }) => workspaces.find(({ dir }) => dir === tab?.workspace));
  const task = useApp((state) => taskAt(state, item.checkout));
  const isOfSeveral = (item.limited?.length ?? 0) > 1;
  const facts = tab
    ? [nameWithAccount(tab.agent, tab.account), workspace?.name]
    : task
      ? [task.branch, lastSegment(task.repository)]
      : [item.runFacts];
  const { label } = lookUp(KINDS, kind) ?? KINDS.error;
  const hasAsks = kind === 'blocked' && Boolean(tab?.asks.length);
  const hasEnded = tab?.hasTurns && (kind === 'finished' || kind === 'error');
  const isTold = hasAsks || (kind === 'finished' && tab?.state === 'idle' && tab.said);
  return (
    <>
      <button type="button" onClick={leaving(() => runCommand('reveal', item))}>
        <MarkOf item={item} />
        <span className="clip">
          {item.title} <span className="dim">{!isOfSeveral && facts.join(' · ')}</span>
        </span>
        <span className="dim">{formatAge(item.since, now)}</span>
        <span className={isTold ? 'unseen' : 'inbox-text dim clip'} title={item.text}>
          {item.sessionId ? `${label}: ${item.text}` : inPlainSight(item.text)}
        </span>
      </button>
      <IconButton
        label="Dismiss"
        icon={X}
        disabled={kind === 'blocked'}
        onClick={() => act('inbox.dismiss', { key: item.key })}
      />
      {tab && hasAsks && askOf(tab)}
      <div className="inbox-more">
        {tab && hasEnded && <CatchUp tab={tab} leaving={leaving} />}
        {item.limited && <LimitChoices item={item} now={now} />}
        {item.checkout && <Remedy item={item} dir={item.checkout} leaving={leaving} />}
      </div>
    </>
  );
}

export function InboxItems(props: Props): ReactElement {
  const inbox = useApp((state) => state.inbox);
  const now = useNow();
  if (inbox.length === 0)
    return <p className="inbox-empty dim">Nobody needs you. Questions, pages and finished turns gather here.</p>;
  return (
    <ul>
      {inbox.slice(0, SHOWN).map((item) => (
        <li key={item.key} className="inbox-item" data-key={item.key}>
          <Guard name="This item" shows={item}>
            <Item item={item} now={now} {...props} />
          </Guard>
        </li>
      ))}
      {inbox.length > SHOWN && <li className="inbox-empty dim">And {inbox.length - SHOWN} more</li>}
    </ul>
  );
}
