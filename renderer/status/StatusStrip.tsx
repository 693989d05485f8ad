import { levelOfQuota, Meter } from './Meter';
import { SoundStatus } from './sound-status';
import './status.css';
import type { Tab } from '@shared/app-state';
import { currentStatus, isLive, type Quota, type Status } from '@shared/session';
import { describeConflict } from '@shared/task';
import { firstConflict } from '@shared/task-steps';
import { GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import { useIsFolded } from '../base/sidebar-view';
import { formatCost, formatDuration, formatTokens, formatWindow, lastSegment } from '../ui/format';
import { useNow } from '../ui/use-now';
import { SessionNote } from './SessionNote';

/** Other sessions spend the same quota, and this one reports only when it speaks. */
const OLD_AFTER_MS = 10 * 60_000;

function Context({ usedTokens, windowTokens, usedPercent }: NonNullable<Status['context']>): ReactElement {
  const percent = usedPercent ?? 0;
  const level = percent >= 90 ? 'urgent' : percent >= 70 ? 'low' : 'ok';
  // Some agents measure against less than the window, and "50k of 1M · 13%" would not add up.
  const isOfWindow = usedPercent === undefined || Math.abs((100 * usedTokens) / (windowTokens ?? 0) - percent) <= 1;
  const explanation = [
    `${usedTokens.toLocaleString()} tokens${windowTokens ? `, in a window of ${windowTokens.toLocaleString()}` : ''}.`,
    !isOfWindow && `The agent counts that as ${Math.round(percent)}% of the room that it has for the conversation.`,
  ];
  return (
    <span className="gauge" data-level={level} title={explanation.filter(Boolean).join('\n')}>
      <span className="dim">Context </span>
      {usedPercent !== undefined && <Meter percent={percent} level={level} />}
      <span>
        <span className={usedPercent === undefined ? '' : 'tokens'}>
          {formatTokens(usedTokens)}
          {windowTokens && isOfWindow ? <span className="dim"> of {formatTokens(windowTokens)}</span> : null}
          {usedPercent !== undefined && ' · '}
        </span>
        {usedPercent !== undefined && `${Math.round(percent)}%`}
      </span>
    </span>
  );
}

function QuotaWindow({
  quota: { windowMinutes, leftPercent, resetsAt },
  now,
}: {
  quota: Quota;
  now: number;
}): ReactElement {
  const level = levelOfQuota(leftPercent);
  return (
    <span className="gauge" data-level={level} title={resetsAt && `Resets ${new Date(resetsAt).toLocaleString()}`}>
      <span className="dim">{formatWindow(windowMinutes)} </span>
      <Meter percent={leftPercent} level={level} />
      <span>
        {Math.floor(leftPercent)}% left
        {resetsAt && <span className="reset dim"> · {formatDuration(Date.parse(resetsAt) - now)}</span>}
      </span>
    </span>
  );
}

export function StatusStrip({ tab }: { tab: Tab }): ReactElement {
  const now = useNow();
  const { model, effort, context, quotas, costUsd, updatedAt } = currentStatus(SoundStatus.parse(tab.status), now);
  const { branch } = tab;
  const conflict = firstConflict(tab.conflicts);
  // Otherwise the session's heading has these.
  const showsFolder = useIsFolded();
  const isOld = Boolean(context || quotas) && (!isLive(tab.state) || now - Date.parse(updatedAt ?? '') > OLD_AFTER_MS);
  return (
    <fieldset className="strip status" aria-label="Session status" data-old={isOld}>
      <SessionNote tab={tab} now={now} />
      <span className="model clip">
        {model ?? tab.agentName}
        {effort && <span className="dim"> · {effort}</span>}
        {tab.account && (
          <span className="dim" title="Account">
            {' '}
            · {tab.account}
          </span>
        )}
      </span>
      {context && <Context {...context} />}
      {quotas?.map((quota) => (
        <QuotaWindow key={quota.windowMinutes} quota={quota} now={now} />
      ))}
      {costUsd !== undefined && (
        <span className="cost" title="Cost so far">
          {formatCost(costUsd)}
        </span>
      )}
      {isOld && updatedAt && (
        <span className="dim" title={`Reported ${new Date(updatedAt).toLocaleString()}`}>
          {formatDuration(now - Date.parse(updatedAt))} old
        </span>
      )}
      {showsFolder && (
        <span className="status-folder row dim" title={tab.dir}>
          <span className="clip">{lastSegment(tab.dir)}</span>
          {branch && <GitBranch size={12} role="img" aria-label="on branch" />}
          {branch && <span className="clip">{branch}</span>}
          {conflict && (
            <span className={conflict.overlaps ? 'clip' : 'clip caution'}>{describeConflict(conflict)}</span>
          )}
        </span>
      )}
    </fieldset>
  );
}
