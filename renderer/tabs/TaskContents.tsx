import { nameWithAccount } from '@shared/accounts';
import type { Tab } from '@shared/app-state';
import { isAgentTab } from '@shared/session';
import { describeConflict, type TaskView } from '@shared/task';
import { canUpdate, speakerOf, statusWords } from '@shared/task-steps';
import type { ReactElement } from 'react';
import { absenceOf, useApp } from '../base/app-store';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { CheckSign } from '../base/outcomes';
import { inPlainSight } from '../ui/plain-sight';
import type { MenuAction } from '../ui/RightClickMenu';
import { markOf, StageMark, StateMark } from '../ui/StateMark';
import { Age, Branch, Memory, Ports, Unread, useIsNews } from './RowParts';
import { alarmOf, queueWords, troubleOf, useWaitingPage } from './session-words';

const TONES: Partial<Record<TaskView['stage'], string>> = { 'needs-you': 'needs', failing: 'bad' };

/** The lines that a task adds to its row's tooltip. */
export function describeTask({ branch, base, added, removed, conflicts }: TaskView): string[] {
  return [`${branch}, from ${base} · +${added} −${removed}`, ...conflicts.map(describeConflict)];
}

export function taskActionsFor(task: TaskView): MenuAction[] {
  const { dir, group, isLanded } = task;
  if (task.wait)
    return [
      { label: 'Start now', run: () => act('tasks.startNow', { dir }) },
      { label: 'Archive', run: () => runCommand('archive-task', dir) },
    ];
  return [
    ...(canUpdate(task) ? [{ label: 'Update', run: () => runCommand('update', dir) }] : []),
    { label: 'Check…', run: () => runCommand('check', dir) },
    ...(isLanded ? [] : [{ label: 'Land…', run: () => runCommand('land', dir) }]),
    ...(group ? [{ label: 'Compare attempts', run: () => runCommand('compare-attempts', group) }] : []),
    { label: 'Archive', run: () => runCommand('archive-task', dir) },
  ];
}

/** A task's row in the sidebar. */
export function TaskContents({ task, lead }: { task: TaskView; lead?: Tab }): ReactElement {
  const { title, stage, since, branch, conflicts, isLanded, check } = task;
  const absence = useApp((state) => absenceOf(state, task));
  const status = useApp(({ tabs }) => statusWords(task, speakerOf(task, tabs)));
  const isNews = useIsNews(lead?.id);
  const waitingPage = useWaitingPage(lead?.id);
  // The stage speaks only for agents and set-ups, and not for a shell or a command that leads a task.
  const isInStage = lead && (isAgentTab(lead) || lead.isSetUp);
  const trouble = absence
    ? { text: absence, tone: 'bad' }
    : lead && (isInStage ? troubleOf : alarmOf)(lead, waitingPage);
  const queued = lead && queueWords(lead);
  const { text, tone } = trouble ?? { text: queued ? `${queued} · ${status}` : status, tone: TONES[stage] ?? 'dim' };
  const ownMark = absence
    ? 'unreachable'
    : lead && (lead.unreachable || lead.paused || (!isInStage && trouble)) && markOf(lead);
  return (
    <>
      <span className="row">
        {ownMark ? <StateMark state={ownMark} /> : <StageMark stage={stage} />}
        <span className="row-title grow clip" data-is-news={isNews}>
          {title}
        </span>
        {lead && <Unread unreadPages={lead.unreadPages} />}
        <Age since={since} />
      </span>
      <span className="under row small dim">
        <span className={`grow clip ${tone}`}>{inPlainSight(text)}</span>
        {check && !isLanded && !(stage === 'failing' && check.state === 'failed') && <CheckSign check={check} />}
        {lead && <Ports {...lead} />}
        {lead && <Memory {...lead} />}
        <span>{task.agent && nameWithAccount(task.agent, task.wait?.account ?? lead?.account)}</span>
      </span>
      {conflicts.length > 0 && !isLanded && (
        <span className="under row small dim">
          <Branch name={branch} conflicts={conflicts} />
        </span>
      )}
    </>
  );
}
