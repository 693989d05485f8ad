// What a pull request has to tell the inbox.
import type { PullRequest } from '@shared/pull-request';
import { nameFiles } from '@shared/task';
import { News } from './known';

function kindsOf({ state, checks, review }: PullRequest): News['kind'][] {
  if (state !== 'open') return state === 'merged' ? ['merged'] : [];
  return [
    ...(checks.state === 'failed' ? (['failed'] as const) : []),
    ...(review === 'changes-requested' ? (['changes-requested'] as const) : []),
  ];
}

/** `before` is the same pull request at the last look, which had `told` to tell. */
export function newsAfter(told: News[], before: PullRequest, now: PullRequest): News[] {
  const hasNewFailure = now.checks.failed.some(({ id }) => !before.checks.failed.some((each) => each.id === id));
  return kindsOf(now).map((kind) => {
    const same = told.find((each) => each.kind === kind);
    if (!same || (kind === 'failed' && hasNewFailure)) return News.parse({ kind, since: new Date().toISOString() });
    // A request for changes stands on the forge until the next review, but a new commit is the reply to it.
    return kind === 'changes-requested' && now.commit !== before.commit ? { ...same, isDismissed: true } : same;
  });
}

export function describeNews({ kind }: News, { number, checks, base }: PullRequest): string {
  const names = nameFiles(checks.failed.map(({ name }) => name)) || 'a check';
  return {
    failed: `#${number}: ${names} failed`,
    'changes-requested': `#${number}: changes requested`,
    merged: `#${number} was merged into ${base}`,
  }[kind];
}
