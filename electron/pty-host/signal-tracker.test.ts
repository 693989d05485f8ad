import { Terminal } from '@xterm/headless';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SignalTracker } from './signal-tracker';

// The clock stands still, so each bell comes at the same moment as what went before it.
beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

async function alertAfter(action, output = '\x07') {
  const terminal = new Terminal({ allowProposedApi: true });
  const tracker = new SignalTracker(terminal, () => {});
  action(tracker);
  await new Promise((done) => terminal.write(output, done));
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

test.each([
  [['9;Done'], 'Done'],
  [['9;4;1;50'], undefined],
  [['777;notify;Build;done; 3 warnings'], 'Build: done; 3 warnings'],
  [['777;precmd'], undefined],
  [['99;;Done'], 'Done'],
  [['99;i=1:d=0;Build'], undefined],
  [['99;i=1:d=0;Build', '99;i=1:p=body:e=1;ZG9uZQ=='], 'Build: done'],
  [['99;i=1:d=0;Build', '99;i=2;Tests'], 'Tests'],
  [['99;i=1:p=?;', '99;i=1:p=close;'], undefined],
])('the notification %j says %j', async (sequences, text) => {
  const alert = await alertAfter(() => {}, sequences.map((each) => `\x1b]${each}\x07`).join(''));
  expect(alert).toEqual(text && { text, at: expect.any(Number) });
});
