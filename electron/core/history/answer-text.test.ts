import { expect, test } from 'vitest';
import { answerText } from './answer-text';

test('a plan’s approval does not name the agent’s mode, and a form’s own field of that name stays', () => {
  const answer = { action: 'approve', fields: { mode: 'default' }, text: 'Go on', comments: [] };
  expect(answerText(answer, 'plan')).toBe('Approved\nGo on');
  expect(answerText(answer, undefined)).toBe('Approved\nmode: default\nGo on');
});
