import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftReportedMessage, draftSquashMessage } from '../tasks/commit-message';
import { reportAfter } from './reports';
import { withReplies } from './thread-replies';

const threads = fc
  .array(fc.boolean(), { minLength: 3, maxLength: 3 })
  .map((resolved) =>
    resolved.map((isResolved, at) => ({ id: `t${at}`, isResolved, messages: [{ text: 'a', round: 1 }] })),
  );
const reply = fc.record({
  threadId: fc.constantFrom('t0', 't1', 't2'),
  text: fc.constantFrom('a', 'b'),
  round: fc.constantFrom(1, 2),
  by: fc.constantFrom('Codex', 'OpenCode'),
});

test('replies are each there once however often they come, and change nothing else of a thread', () => {
  fc.assert(
    fc.property(threads, fc.array(reply), fc.nat(10), (before, replies, cut) => {
      const after = withReplies(withReplies(before, replies.slice(0, cut)), replies);
      expect(after).toEqual(withReplies(before, replies));
      expect(after.map((each) => ({ ...each, messages: each.messages.filter(({ isReply }) => !isReply) }))).toEqual(
        before,
      );
      const said = after.flatMap(({ id, messages }) =>
        messages.slice(1).map((each) => [id, each.text, each.round, each.by].join()),
      );
      expect(said.sort()).toEqual([...new Set(replies.map((each) => Object.values(each).join()))].sort());
    }),
    { seed: 29 },
  );
});

const earlier = { title: 'T', summary: 'S', agentName: 'Codex', at: '2020-01-02T00:00:00.000Z' };

test.each([
  [{}, ['T', 'S']],
  [{ summary: 'S2' }, ['T', 'S2']],
  [{ title: 'T2' }, ['T2', undefined]],
  [{ summary: 'S2', agentName: 'OpenCode' }, [undefined, 'S2']],
  [{ title: 'Older', at: '2020-01-01T00:00:00.000Z' }, ['T', 'S']],
])('a report of %j leaves %j', (given, expected) => {
  const { title, summary } = reportAfter(earlier, { agentName: 'Codex', at: '2020-01-03T00:00:00.000Z', ...given });
  expect([title, summary]).toEqual(expected);
});

test('a report comes ahead of the prompt and of a commit’s own words, and a summary alone borrows a subject', () => {
  expect(draftSquashMessage(['wip'], 'Prompt', earlier)).toBe('T\n\nS');
  expect(draftSquashMessage(['T', 'More'], 'Prompt', earlier)).toBe('T\n\nS\n\n- More');
  expect(draftReportedMessage({ summary: 'S' }, 'Prompt\n\nRest')).toBe('Prompt\n\nS');
  expect(draftReportedMessage({ summary: 'Round the total.' }, '')).toBe('Round the total');
});
