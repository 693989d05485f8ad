import { expect, test } from 'vitest';
import { conflictWords, nextStep, speakerOf, statusWords } from './task-steps';

const behind = { behind: 3, latest: { name: 'origin/main', commit: 'c' } };
const failed = { state: 'failed', isStale: false };
const pull = (more = {}) => ({
  pullRequest: {
    number: 41,
    state: 'open',
    hasAllWork: true,
    checks: { state: 'passed' },
    review: 'awaited',
    merge: 'ready',
    ...more,
  },
});
const agent = (more = {}) => ({ id: 'lead', hasTurns: true, state: 'idle', asks: [], activity: null, ...more });

test.each([
  [{ stage: 'needs-you' }, agent({ asks: [{ kind: 'plan' }], activity: 'x' }), 'Plan awaits approval', 'Read the plan'],
  [
    { stage: 'needs-you' },
    agent({ asks: [{ kind: 'permission' }], activity: 'Run make' }),
    'Run make',
    'Allow or deny',
  ],
  [{ stage: 'needs-you' }, agent({ awaitsAnswer: true, activity: 'x' }), 'A page awaits your answer', 'Answer'],
  [{ stage: 'failing', problem: 'Its set-up failed.' }, agent(), 'Its set-up failed.', 'See why'],
  [{ stage: 'to-review', files: 5, unread: 1 }, agent(), 'To review', 'Review 1 file'],
  [{ stage: 'to-review', files: 5, unread: 2, ...behind }, undefined, 'To review · 3 behind', 'Review 2 files'],
  [{ stage: 'failing', check: failed }, undefined, 'Check failed', 'Send failures'],
  [{ stage: 'failing', check: { ...failed, isSent: true } }, agent(), 'Check failed', 'Show the log'],
  [
    { stage: 'failing', ...pull({ checks: { state: 'failed', failed: [{}] } }) },
    agent(),
    '#41 check failed',
    'Send the log',
  ],
  [{ stage: 'with-reviewers', ...pull() }, agent(), '#41 awaits review', undefined],
  [
    { stage: 'to-review', ...pull({ review: 'changes-requested' }) },
    agent(),
    '#41 changes requested',
    'Read the comments',
  ],
  [{ stage: 'to-review', unread: 1, ...pull({ hasAllWork: false }) }, agent(), 'To review · #41', 'Review 1 file'],
  [{ stage: 'ready', ...pull({ review: 'approved' }), ...behind }, agent(), '#41 approved · 3 behind', 'Land…'],
  [{ stage: 'landed', leftOut: 1 }, agent(), 'Landed, with 1 file left out', 'Archive'],
  [{ stage: 'ready' }, agent(), 'Ready to land', 'Land…'],
  [{ stage: 'ready', ...behind }, agent(), 'Ready to land · 3 behind', 'Update'],
  [{ stage: 'ready', isBusy: true, ...behind }, agent(), 'Ready to land', 'Land…'],
  [
    { stage: 'working' },
    agent({ todos: { done: 2, total: 5 }, activity: 'Editing a' }),
    '2 of 5 · Editing a',
    undefined,
  ],
  [{ stage: 'waiting' }, agent({ isSetUp: true }), 'Setting up', undefined],
  [{ stage: 'empty' }, undefined, 'No changes', 'Resume'],
  [{ stage: 'landed', isLanded: true, problem: 'An old error', ...behind }, agent(), 'Landed', 'Archive'],
  [{ stage: 'archived', ...behind }, undefined, 'Archived', 'Bring back'],
])('%j has its words and its step', (task, speaker, words, step) => {
  expect([statusWords(task, speaker), nextStep(task, speaker)?.label]).toEqual([words, step]);
});

test('a helper that asks speaks for its task, and neither a shell nor another task’s agent does', () => {
  const tabs = [
    agent(),
    agent({ id: 'stranger', state: 'needs-you' }),
    agent({ id: 'shell', agent: 'shell', state: 'needs-you' }),
    agent({ id: 'helper', state: 'needs-you' }),
  ];
  const task = { leadId: 'lead', sessions: ['lead', 'shell', 'helper'] };
  expect(['needs-you', 'ready'].map((stage) => speakerOf({ ...task, stage }, tabs).id)).toEqual(['helper', 'lead']);
});

test('a conflict with the base is named before any overlap', () => {
  const [overlap, base] = [{ other: 'vat', overlaps: 'Round VAT' }, { other: 'main' }];
  expect([[], [overlap], [overlap, overlap], [overlap, base]].map(conflictWords)).toEqual([
    undefined,
    'Overlaps Round VAT',
    'Overlaps Round VAT and 1 more',
    'Conflicts with main · overlaps 1',
  ]);
});
