import { hasFailed } from '@shared/check';
import { isMergeable, type PullRequestView } from '@shared/pull-request';
import type { SessionState } from '@shared/session';
import type { Stage, TaskFigures, TaskView } from '@shared/task';

export interface StageFacts extends Pick<TaskView, 'check' | 'pullRequest'> {
  isArchived: boolean;
  /** Its agent has yet to start. */
  isSettingUp: boolean;
  /** The states of its agents' sessions. One that waits for the answer to a page counts as needing the user. */
  agents: SessionState[];
  /** Its set-up or its agent's last turn has failed, or its folder cannot be read. */
  hasProblem: boolean;
  figures: Pick<TaskFigures, 'files' | 'unread' | 'isLanded'>;
}

/** The forge knows of a merge before the next fetch does. */
export function hasLanded({ figures, pullRequest }: Pick<StageFacts, 'figures' | 'pullRequest'>): boolean {
  return figures.isLanded || (pullRequest?.state === 'merged' && pullRequest.hasAllWork);
}

function stageOnForge(pullRequest: PullRequestView): Stage {
  if (pullRequest.checks.state === 'failed') return 'failing';
  if (pullRequest.review === 'changes-requested') return 'to-review';
  return isMergeable(pullRequest) ? 'ready' : 'with-reviewers';
}

/** What an agent is doing now comes first, then what has gone wrong, and then how far the work has come. */
export function stageOf(facts: StageFacts): Stage {
  const { isArchived, isSettingUp, agents, hasProblem, figures, check, pullRequest } = facts;
  if (isArchived) return 'archived';
  if (agents.includes('needs-you')) return 'needs-you';
  if (agents.includes('working')) return 'working';
  if (hasLanded(facts)) return 'landed';
  if (hasProblem || hasFailed(check)) return 'failing';
  if (isSettingUp) return 'waiting';
  if (pullRequest?.state === 'open' && pullRequest.hasAllWork) return stageOnForge(pullRequest);
  if (figures.files === 0) return 'empty';
  return figures.unread > 0 ? 'to-review' : 'ready';
}
