import { expect, test } from 'vitest';
import { stageOf } from './stage';

const reviewed = { agents: ['idle'], figures: { files: 2, unread: 0, isLanded: false } };
const unread = { figures: { files: 2, unread: 1, isLanded: false } };
const check = (state, isStale = false) => ({ check: { state, isStale } });
const pull = (more = {}) => ({
  pullRequest: {
    state: 'open',
    hasAllWork: true,
    checks: { state: 'passed' },
    review: 'awaited',
    merge: 'ready',
    ...more,
  },
});

test.each([
  [check('failed'), 'failing'],
  [{ ...check('failed'), agents: ['working'] }, 'working'],
  [check('failed', true), 'ready'],
  [check('timed-out'), 'ready'],
  [check('not-started'), 'ready'],
  [{ ...pull(), ...unread }, 'with-reviewers'],
  [pull({ review: 'approved' }), 'ready'],
  [pull({ review: 'approved', isDraft: true }), 'with-reviewers'],
  [pull({ review: 'approved', checks: { state: 'pending' } }), 'with-reviewers'],
  [pull({ review: 'changes-requested' }), 'to-review'],
  [pull({ checks: { state: 'failed' } }), 'failing'],
  [{ ...pull({ checks: { state: 'failed' }, hasAllWork: false }), ...unread }, 'to-review'],
  [{ ...pull({ state: 'merged' }), ...check('failed') }, 'landed'],
  [{ ...pull({ state: 'merged', hasAllWork: false }), ...unread }, 'to-review'],
  [pull({ state: 'closed' }), 'ready'],
])('%j is %s', (facts, stage) => {
  expect(stageOf({ ...reviewed, ...facts })).toBe(stage);
});
