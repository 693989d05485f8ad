import { expect, test } from 'vitest';
import apiKey from '../fixtures/statusline-api-key.json';
import start from '../fixtures/statusline-start.json';
import subscription from '../fixtures/statusline-subscription.json';
import { StatusLine, statusOf } from './payloads';

test('the percentage is Claude Code’s own, not used ÷ window', () => {
  expect(statusOf(StatusLine.parse(subscription))).toEqual({
    model: 'Sonnet 5.6',
    effort: 'medium',
    context: { usedTokens: 50_000, windowTokens: 1_000_000, usedPercent: 13 },
    quotas: [
      { windowMinutes: 300, leftPercent: 58, resetsAt: '2026-12-25T06:13:15.000Z' },
      { windowMinutes: 10_080, leftPercent: 87, resetsAt: '2026-12-29T20:19:55.000Z' },
    ],
    costUsd: 0.0378,
  });
});

test('what is not reported, or has changed shape, is absent', () => {
  expect(statusOf(StatusLine.parse(start))).toMatchObject({
    context: undefined,
    quotas: undefined,
    costUsd: undefined,
  });
  expect(statusOf(StatusLine.parse(apiKey)).quotas).toBeUndefined();
  expect(statusOf(StatusLine.parse({ ...subscription, context_window: 'full' }))).toMatchObject({
    model: 'Sonnet 5.6',
    context: undefined,
  });
});
