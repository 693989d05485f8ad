import { Terminal } from '@xterm/headless';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SignalTracker } from './signal-tracker';

// The clock stands still, so each bell comes at the same moment as what went before it.
beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

async function alertAfter(action) {
  const terminal = new Terminal({ allowProposedApi: true });
  const tracker = new SignalTracker(terminal, () => {});
  action(tracker);
  await new Promise((done) => terminal.write('\x07', done));
  return tracker.signals.alert;
}

test('a bell in response to a key or the mouse is no alert', async () => {
  expect(await alertAfter((tracker) => tracker.noteInput('\t'))).toBeUndefined();
  expect(await alertAfter((tracker) => tracker.noteInput('\x1b[<64;1;1M'))).toBeUndefined();
});

test('a bell straight after a resize or a change of focus is an alert', async () => {
  expect(await alertAfter((tracker) => tracker.notePrompted())).toBeDefined();
  expect(await alertAfter((tracker) => tracker.noteInput('\x1b[O'))).toBeDefined();
});

test('a bell long after a key is an alert, even if the clock was set back meanwhile', async () => {
  vi.useFakeTimers({ toFake: ['performance', 'Date'] });
  const alert = await alertAfter((tracker) => {
    tracker.noteInput('x');
    vi.advanceTimersByTime(1000);
    vi.setSystemTime(Date.now() - 3_600_000);
  });
  expect(alert).toBeDefined();
});
