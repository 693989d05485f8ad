import { expect, test } from 'vitest';
import { wasOverruled } from './reply-outcome';
import { RolloutSummary } from './rollout-summary';

test('an answer counted only if the question’s result holds it', async () => {
  const summary = new RolloutSummary();
  const output = JSON.stringify({ answers: { flour: { answers: ['Rye', 'user_note: Fine'] } } });
  for (const payload of [
    { type: 'function_call', name: 'request_user_input', arguments: '{}', call_id: 'call_1' },
    { type: 'function_call_output', call_id: 'call_1', output },
  ])
    summary.read(JSON.stringify({ type: 'response_item', payload }));
  expect(await wasOverruled(summary, 'call_1', ['Rye', 'Fine'])).toBe(false);
  expect(await wasOverruled(summary, 'call_1', ['Spelt'])).toBe(true);
});
