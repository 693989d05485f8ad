import { parseDuration } from '@shared/run';
import { expect, test } from 'vitest';
import { typedTime } from './typed-time';

test.each([
  ['10', 600],
  [' 0.5 ', 30],
  ['0', 0],
  ['90s', 90],
  ['45 secs', 45],
  ['10 Minutes', 600],
  ['1 hour 30 min', 5400],
  ['1h30', 5400],
])('in the window, %s is %d seconds', (typed, seconds) => {
  expect(typedTime('Time limit', typed)).toBe(seconds * 1000);
});

test('an empty field is no time, and a wrong one is named', () => {
  expect(typedTime('Time limit', ' ')).toBeUndefined();
  for (const typed of ['soon', '1:30', '-5', '1.2.3', '999h'])
    expect(() => typedTime('Time limit', typed)).toThrow(`Time limit: "${typed}" is not a time. Give minutes`);
});

test('on the command line a number with no unit is still seconds', () => {
  expect(parseDuration('10')).toBe(10_000);
});
