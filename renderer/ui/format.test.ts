import { expect, test } from 'vitest';
import { formatAge, formatClock, formatCost, formatDuration, formatTime, formatTokens, formatWindow } from './format';

test.each([Number.NaN, Infinity, -Infinity, null])('a figure of %s is shown as nothing', (bad) => {
  const shown = [formatDuration, formatTokens, formatCost].map((format) => format(bad));
  expect(shown).toEqual(['', '', '']);
});

test('a time that is not one is shown as nothing', () => {
  const shown = [formatAge('soon', 0), formatClock('soon'), formatTime(9e15), formatWindow('constructor')];
  expect(shown).toEqual(['', '', '', '']);
});

test('valid figures are shown', () => {
  const shown = [formatAge('1970-01-01T00:00:00Z', 4_320_000), formatTokens(1500), formatCost(0), formatWindow(10_080)];
  expect(shown).toEqual(['1 h', '2k', '$0.00', 'Week']);
});
