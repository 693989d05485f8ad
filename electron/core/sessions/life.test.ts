import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canLaunch, firstPhase, nextPhase, stateOf } from './life';

const running = { id: 'tab-1', pid: 7, signals: {} };
const after = (phase, ...events) => events.reduce(nextPhase, phase);

test('a session that may have a program cannot be launched until that has exited, was stopped or is proven gone', () => {
  const doubts = fc.constantFrom(
    { type: 'launch' },
    { type: 'spawned' },
    { type: 'launch-failed', problem: 'no room' },
    { type: 'stopped' },
    { type: 'host-silent' },
    { type: 'terminal-seen', terminal: running },
  );
  fc.assert(
    fc.property(fc.array(doubts), (events) => {
      const phase = after(firstPhase({ terminalId: 'tab-1' }), ...events);
      expect([canLaunch(phase), stateOf(phase, undefined)]).toEqual([false, 'starting']);
    }),
    { seed: 1 },
  );
});

test('an exit that we caused, or that a shutdown did, leaves a tab that resumes; a program’s own exit stays', () => {
  const start = { name: 'running', terminal: running };
  const exit = (code) => ({ type: 'terminal-seen', terminal: { ...running, exit: { code } } });
  expect(after(start, { type: 'stop' }, exit(1), { type: 'stopped' })).toEqual({ name: 'suspended' });
  expect(after(start, exit(143), { type: 'terminal-gone' })).toEqual({ name: 'suspended' });
  expect(after(start, exit(1), { type: 'terminal-gone' })).toEqual({ name: 'exited', exit: { code: 1 } });
});
