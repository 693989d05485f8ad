import { nameWithAccount } from '@shared/accounts';
import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { joinFacts } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { markOf, StateMark } from '../ui/StateMark';
import { Age, Branch, Memory, Ports, Unread, useIsNews } from './RowParts';
import { alarmOf, type Line, progressOf, useWaitingPage } from './session-words';

function Under({ text, tone }: Line): ReactElement | null {
  return text ? <span className={`under small clip ${tone}`}>{inPlainSight(text)}</span> : null;
}

/** In the row of tabs. */
export function ChipContents({ tab, title }: { tab: Tab; title: string }): ReactElement {
  return (
    <>
      <StateMark state={markOf(tab)} />
      <span className="tab-label">
        <span className="clip">{title}</span>
        {!tab.commandLine && <span className="dim">{tab.agent}</span>}
      </span>
      <Ports {...tab} />
      <Unread unreadPages={tab.unreadPages} />
    </>
  );
}

/** In the sidebar, under a task or the agent that started it. It has a second line only for an alarm. */
export function NestedContents({ tab }: { tab: Tab }): ReactElement {
  const isNews = useIsNews(tab.id);
  const alarm = alarmOf(tab, useWaitingPage(tab.id));
  return (
    <>
      <span className="row">
        <StateMark state={markOf(tab)} />
        <span className="row-title grow clip" data-is-news={isNews}>
          {tab.title}
        </span>
        <Unread unreadPages={tab.unreadPages} />
        <span className="nested-facts row small dim">
          <Ports {...tab} />
          <Memory {...tab} />
          {tab.hasTurns && <span>{nameWithAccount(tab.agent, tab.account)}</span>}
        </span>
      </span>
      {alarm && <Under {...alarm} />}
    </>
  );
}

/** In the sidebar, for a session that stands by itself. */
export function RowContents({ tab }: { tab: Tab }): ReactElement {
  const { id, title, since, branch, changes, conflicts, hasTurns, commandLine } = tab;
  const isNews = useIsNews(id);
  const line = alarmOf(tab, useWaitingPage(id)) ?? progressOf(tab);
  const counts = changes && changes.added + changes.removed > 0 && changes;
  const facts = (
    <>
      <Ports {...tab} />
      <Memory {...tab} />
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
          <Age since={since} />
        </span>
      </span>
      <Under {...line} />
      {hasFactsLine && (
        <span className="under row small dim">
          <Branch name={joinFacts(branch, hasTurns && nameWithAccount(tab.agent, tab.account))} conflicts={conflicts} />
          {counts && (
            <span>
              +{counts.added} −{counts.removed}
            </span>
          )}
          {facts}
        </span>
      )}
    </>
  );
}
