import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pacer } from './pacer';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const pacer = new Pacer();
  const [front, other] = [0, 1].map(() => ({ pause: vi.fn(), resume: vi.fn() }));
  pacer.noteKey(front);
  return { front, other, parse: (program, ms) => pacer.noteWork(program, performance.now() - ms) };
}

test('a flood rests while the user types in another terminal, and then goes on', () => {
  const { other, parse } = setUp();
  for (let read = 0; read < 3; read++) parse(other, 0.4);
  expect([other.pause.mock.calls.length, other.resume.mock.calls.length]).toEqual([1, 0]);
  vi.runAllTimers();
  expect(other.resume).toHaveBeenCalledOnce();
});

test('the terminal typed into, a trickle, and a flood after the typing are left alone', () => {
  const { front, other, parse } = setUp();
  parse(front, 5);
  for (let frame = 0; frame < 70; frame++) {
    parse(other, 0.4);
    vi.advanceTimersByTime(16);
  }
  parse(other, 5);
  expect([front.pause.mock.calls, other.pause.mock.calls]).toEqual([[], []]);
});
