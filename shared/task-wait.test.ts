import { expect, test } from 'vitest';
import { parseStartTime } from './task-wait';

const now = new Date(2030, 0, 31, 22, 0);

test.each([
  ['23:15', new Date(2030, 0, 31, 23, 15)],
  ['2:30', new Date(2030, 1, 1, 2, 30)],
  [' 02.30 ', new Date(2030, 1, 1, 2, 30)],
  ['11 PM', new Date(2030, 0, 31, 23, 0)],
  ['12am', new Date(2030, 1, 1, 0, 0)],
  ['22', new Date(2030, 1, 1, 22, 0)],
  ['2030-02-03 4:05', new Date(2030, 1, 3, 4, 5)],
  ['2030-02-03T04:05:00Z', new Date(Date.UTC(2030, 1, 3, 4, 5))],
])('%j is the next such time', (text, time) => {
  expect(parseStartTime(text, now)).toBe(time.toISOString());
});

test.each(['', 'soon', '25:00', '2:75', '13 pm', '2030-13-01 2:00', '2030-02-30 2:00'])('%j is no time', (text) => {
  expect(() => parseStartTime(text, now)).toThrow('is not a time');
});

test('a date that has passed is refused', () => {
  expect(() => parseStartTime('2030-01-30 2:00', now)).toThrow('has passed');
});
