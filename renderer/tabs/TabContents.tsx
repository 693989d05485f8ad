import type { Tab } from '@shared/app-state';
import { isBusy } from '@shared/session';
import { describeConflict } from '@shared/task';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { openAddress } from '../base/previews';
import { formatAge, formatMemory, joinFacts } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { markOf, StateMark } from '../ui/StateMark';
import { useNow } from '../ui/use-now';

/** More would crowd out the title. The tab's menu lists them all. */
const PORTS_SHOWN = 3;

function Ports({ id, ports }: Pick<Tab, 'id' | 'ports'>): ReactElement[] {
  return ports.slice(0, PORTS_SHOWN).map((port) => (
    // biome-ignore lint/a11y: a tab can hold no control. The keyboard has "Preview a port or address".
    <span
      key={port}
      className="link tab-port"
      title={`Preview localhost:${port}`}
      onClick={(event) => {
        event.stopPropagation();
        openAddress(id, `http://localhost:${port}/`, event.altKey);
      }}
    >
      :{port}
    </span>
  ));
}

function Unread({ unreadPages }: Pick<Tab, 'unreadPages'>): ReactElement | null {
  return unreadPages > 0 ? <span className="count">{unreadPages}</span> : null;
}

/** In the row of tabs. */
export function ChipContents({ tab }: { tab: Tab }): ReactElement {
  return (
    <>
      <StateMark state={markOf(tab)} />
      <span className="tab-label">
        <span className="clip">{tab.title}</span>
        {!tab.commandLine && <span className="dim">{tab.agent}</span>}
      </span>
      <Ports {...tab} />
      <Unread unreadPages={tab.unreadPages} />
    </>
  );
}

/** The line under the title, and its colour. */
function lineOf(tab: Tab, waitingPage: string | undefined): [text: string, tone: string] {
  const { state, activity, todos, queue, exit, problem } = tab;
  if (tab.unreachable) return [tab.host ? `${tab.host} is not reachable` : 'Not answering', 'bad'];
  if (tab.paused) return ['Paused', 'dim'];
  if (state === 'needs-you') return [activity ?? 'Needs you', 'needs'];
  if (waitingPage) return [`Answer: ${waitingPage}`, 'needs'];
  if (problem || state === 'error') return [problem ?? activity ?? 'The turn failed', 'bad'];
  if (exit?.code) return [`Exited with code ${exit.code}`, 'bad'];
  const progress = todos && (isBusy(state) || todos.done < todos.total) && `${todos.done} of ${todos.total}`;
  const queued =
    queue.length > 0 && `${queue.length} ${queue.some(({ obstacle }) => obstacle) ? 'not sent' : 'queued'}`;
  return [joinFacts(queued, progress, activity ?? (state === 'working' && tab.hasTurns && 'Working')), 'dim'];
}

/** In the sidebar. */
export function RowContents({ tab }: { tab: Tab }): ReactElement {
  const { id, title, since, branch, changes, conflicts, memoryBytes, hasTurns, commandLine } = tab;
  const now = useNow();
  const isNews = useApp(({ inbox }) => inbox.some(({ sessionId }) => sessionId === id));
  const waitingPage = useApp(
    ({ inbox }) => inbox.find(({ sessionId, kind }) => sessionId === id && kind === 'page')?.text,
  );
  const [line, tone] = lineOf(tab, waitingPage);
  const counts = changes && changes.added + changes.removed > 0 && changes;
  const facts = (
    <>
      <Ports {...tab} />
      {memoryBytes ? <span className={tab.memoryWarning ? 'bad' : 'dim'}>{formatMemory(memoryBytes)}</span> : null}
    </>
  );
  const hasFactsLine = hasTurns || Boolean(branch || counts);
  return (
    <>
      <span className="row">
        <StateMark state={markOf(tab)} />
        <span className="grow clip" data-is-news={isNews}>
          {title}
          {!hasTurns && !commandLine && <span className="small dim"> {tab.agent}</span>}
        </span>
        <Unread unreadPages={tab.unreadPages} />
        <span className="row small">
          {!hasFactsLine && facts}
          <span className="age dim">{since && formatAge(since, now)}</span>
        </span>
      </span>
      {line && <span className={`under small clip ${tone}`}>{inPlainSight(line)}</span>}
      {hasFactsLine && (
        <span className="under row small dim">
          <span className="grow clip" title={conflicts.map(describeConflict).join('\n') || undefined}>
            {conflicts[0] && (
              <span className="bad">
                {conflicts[0].isMerging ? describeConflict(conflicts[0]) : `conflicts with ${conflicts[0].other}`} ·{' '}
              </span>
            )}
            {inPlainSight(joinFacts(branch, hasTurns && tab.agent))}
          </span>
          {counts && (
            <span>
              <span className="ok">+{counts.added}</span> <span className="bad">−{counts.removed}</span>
            </span>
          )}
          {facts}
        </span>
      )}
    </>
  );
}
