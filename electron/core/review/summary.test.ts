import { expect, test } from 'vitest';
import { summaryOf } from './summary';

const turns = [1, 3, 5].map((hour) => ({ agentName: 'Codex', startedAt: `0${hour}`, reply: `reply ${hour}` }));
const report = { agentName: 'Codex', summary: 'report', at: '04' };

test.each([
  ['base', undefined, report, 'report'],
  ['base', undefined, undefined, 'reply 5'],
  ['base', undefined, { ...report, summary: undefined, title: 'Only a title' }, 'reply 5'],
  ['review', undefined, report, 'reply 5'],
  ['review', undefined, { ...report, at: '06' }, 'report'],
  ['turn', turns[0], report, 'reply 1'],
  ['turn', turns[1], report, 'report'],
  ['turn', turns[2], report, 'reply 5'],
  ['commit', undefined, report, undefined],
])('the heading of the scope %s, of %j with %j, is %s', (since, turn, stored, expected) => {
  expect(summaryOf({ turns, report: stored }, { since }, turn)?.text).toBe(expected);
});
