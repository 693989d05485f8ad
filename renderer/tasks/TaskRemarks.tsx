import { describeConflict, type TaskView } from '@shared/task';
import { conflictWords, firstConflict } from '@shared/task-steps';
import type { ReactElement } from 'react';
import { CheckWords, PullRequestWords } from '../base/outcomes';
import { formatCount, formatTime } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';

/** What a row says after a task's stage: its check, its pull request, its conflicts. */
export function TaskRemarks({ task, detail }: { task: TaskView; detail?: string }): ReactElement {
  const { stage, keptUntil, openComments, check, pullRequest } = task;
  if (stage === 'archived') {
    const until = keptUntil && `Can be brought back until ${formatTime(Date.parse(keptUntil))}`;
    return <span title={until}>{until}</span>;
  }
  const conflicts = task.isLanded ? [] : task.conflicts;
  const tone = stage === 'failing' ? 'bad' : stage === 'needs-you' ? 'needs' : '';
  const comments = openComments > 0 && `${formatCount(openComments, 'comment')} of yours open`;
  return (
    <span
      className="task-remarks"
      title={[detail, ...conflicts.map(describeConflict), comments].filter(Boolean).join('\n')}
    >
      {detail && <span className={tone}>{inPlainSight(detail)}</span>}
      {check && !task.isLanded && <CheckWords check={check} />}
      {pullRequest && <PullRequestWords pullRequest={pullRequest} />}
      {conflicts.length > 0 && (
        <span className={firstConflict(conflicts)?.overlaps ? '' : 'caution'}>{conflictWords(conflicts)}</span>
      )}
      {comments && <span>{comments}</span>}
    </span>
  );
}
