import { expect, test } from 'vitest';
import { SoundStatus } from './sound-status';

test('a bad figure or time costs only its own part of the status', () => {
  const reported = { model: 'Opus', context: { usedTokens: Number.NaN }, costUsd: null, updatedAt: 'soon' };
  const quotas = [{ windowMinutes: 300, leftPercent: 40 }];
  expect(SoundStatus.parse({ ...reported, quotas })).toEqual({ model: 'Opus', quotas });
});
