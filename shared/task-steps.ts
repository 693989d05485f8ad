// What a viewer says of a task, and the one thing that it offers to do next.
import type { Tab } from './app-state';
import type { AskKind } from './ask';
import { checkWords, hasFailed } from './check';
import { pullRequestWords } from './pull-request';
import { isAgentTab, isLive } from './session';
import type { Stage, TabConflict, TaskView } from './task';
import { waitWords } from './task-wait';

export const STAGE_NAMES: Record<Stage, string> = {
  'needs-you': 'Needs you',
  failing: 'Failing',
  'to-review': 'To review',
  ready: 'Ready to land',
  'with-reviewers': 'With reviewers',
  working: 'Working',
  waiting: 'Waiting',
  empty: 'No changes',
  landed: 'Landed',
  archived: 'Archived',
};

const ASKS: Record<AskKind, { words: string; step: string }> = {
  plan: { words: 'Plan awaits approval', step: 'Read the plan' },
  question: { words: 'Asks a question', step: 'Answer' },
  permission: { words: 'Asks for permission', step: 'Allow or deny' },
};

/** `answer` and `inspect` go to the session that asks or has failed. */
export interface Step {
  kind:
    | 'answer'
    | 'inspect'
    | 'send-failures'
    | 'send-forge-failures'
    | 'check'
    | 'review'
    | 'update'
    | 'land'
    | 'archive'
    | 'resume'
    | 'start-now'
    | 'bring-back';
  label: string;
}

/** The session that explains a task's stage: one that waits for the user, or else its lead. */
export function speakerOf({ sessions, leadId, stage }: TaskView, tabs: Tab[]): Tab | undefined {
  const lead = tabs.find(({ id }) => id === leadId);
  const isAsking = (tab: Tab): boolean =>
    isAgentTab(tab) && (tab.state === 'needs-you' || tab.awaitsAnswer) && sessions.includes(tab.id);
  return stage !== 'needs-you' || (lead && isAsking(lead)) ? lead : (tabs.find(isAsking) ?? lead);
}

export function isBehind({ latest, isLanded, stage, wait }: TaskView): boolean {
  // A waiting task is brought up to date when it starts.
  return latest !== undefined && !wait && !isLanded && stage !== 'archived';
}

export function canUpdate(task: TaskView): boolean {
  return isBehind(task) && !task.isBusy;
}

/** All of its work is in an open pull request. */
function isOnForge({ pullRequest }: TaskView): boolean {
  return pullRequest?.state === 'open' && pullRequest.hasAllWork;
}

function stepAfterFailure({ problem, check }: TaskView, speaker?: Tab): Step {
  if (problem) return speaker ? { kind: 'inspect', label: 'See why' } : { kind: 'resume', label: 'Resume' };
  if (!hasFailed(check)) return { kind: 'send-forge-failures', label: 'Send the log' };
  return check?.isSent ? { kind: 'check', label: 'Show the log' } : { kind: 'send-failures', label: 'Send failures' };
}

/** There is none while the next move is not the user's. */
export function nextStep(task: TaskView, speaker?: Tab): Step | undefined {
  if (task.wait) return { kind: 'start-now', label: task.problem ? 'Try again' : 'Start now' };
  switch (task.stage) {
    case 'needs-you':
      return { kind: 'answer', label: speaker?.asks[0] ? ASKS[speaker.asks[0].kind].step : 'Answer' };
    case 'failing':
      return stepAfterFailure(task, speaker);
    case 'to-review': {
      if (isOnForge(task)) return { kind: 'review', label: 'Read the comments' };
      const count = task.unread || task.files;
      return { kind: 'review', label: `Review ${count} ${count === 1 ? 'file' : 'files'}` };
    }
    case 'ready':
      return canUpdate(task) && !isOnForge(task)
        ? { kind: 'update', label: 'Update' }
        : { kind: 'land', label: 'Land…' };
    case 'empty':
      return { kind: 'resume', label: speaker && isLive(speaker.state) ? 'Go to it' : 'Resume' };
    case 'landed':
      return { kind: 'archive', label: 'Archive' };
    case 'archived':
      return { kind: 'bring-back', label: 'Bring back' };
    case 'with-reviewers':
    case 'working':
    case 'waiting':
      return undefined;
  }
}

/** What the stage alone does not say: what is asked, what has failed, or how far the work is. */
export function stageDetail({ stage, problem, leftOut, wait }: TaskView, speaker?: Tab): string | undefined {
  const { asks: [ask] = [], activity, todos, isSetUp, awaitsAnswer } = speaker ?? {};
  if (stage === 'needs-you' && !ask && awaitsAnswer) return 'A page awaits your answer';
  if (stage === 'needs-you')
    return ask && (ask.kind === 'plan' || !activity) ? ASKS[ask.kind].words : (activity ?? undefined);
  if (stage === 'failing') return problem;
  if (stage === 'landed' && leftOut) return `Landed, with ${leftOut} ${leftOut === 1 ? 'file' : 'files'} left out`;
  if (stage !== 'working' && stage !== 'waiting') return undefined;
  if (wait) return waitWords(wait);
  if (isSetUp) return 'Setting up';
  return [todos && `${todos.done} of ${todos.total}`, activity].filter(Boolean).join(' · ') || undefined;
}

/** What the check or the pull request says, where that is the reason for the stage. */
function outcomeWords(task: TaskView): string | undefined {
  const { stage, check, pullRequest } = task;
  if (stage === 'failing' && check && hasFailed(check)) return checkWords(check);
  const isItsReason = isOnForge(task) && ['failing', 'to-review', 'ready', 'with-reviewers'].includes(stage);
  return pullRequest && isItsReason ? `#${pullRequest.number} ${pullRequestWords(pullRequest)}` : undefined;
}

/** As in "Plan awaits approval", "#108 awaits review" or "Ready to land · 3 behind". */
export function statusWords(task: TaskView, speaker?: Tab): string {
  const { stage, pullRequest, behind, isBusy } = task;
  const words = stageDetail(task, speaker) ?? outcomeWords(task) ?? STAGE_NAMES[stage];
  const isPast = pullRequest && pullRequest.state !== 'open' && stage !== 'landed';
  const name = pullRequest && `#${pullRequest.number}`;
  const number = name && !words.startsWith(`${name} `) && (isPast ? `${name} ${pullRequest.state}` : name);
  return [words, isBehind(task) && !isBusy && `${behind} behind`, number].filter(Boolean).join(' · ');
}

/** A conflict with the base comes before an overlap with another task, which may never land. */
export function firstConflict(conflicts: TabConflict[]): TabConflict | undefined {
  return conflicts.find(({ isMerging }) => isMerging) ?? conflicts.find(({ overlaps }) => !overlaps) ?? conflicts[0];
}

/** As in "Conflicts with main" or "Overlaps Round VAT last and 2 more". */
export function conflictWords(conflicts: TabConflict[]): string | undefined {
  const first = firstConflict(conflicts);
  if (!first) return undefined;
  if (first.isMerging) return `Merging ${first.other}`;
  const more = conflicts.length - 1;
  if (first.overlaps) return `Overlaps ${first.overlaps}${more > 0 ? ` and ${more} more` : ''}`;
  return `Conflicts with ${first.other}${more > 0 ? ` · overlaps ${more}` : ''}`;
}
