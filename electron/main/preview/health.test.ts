import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { NoReplyError } from '../../system/link/link';
import { Health } from './health';

vi.mock('electron', () => ({}));
// Fake timers do not reach this module.
vi.mock('node:timers/promises', () => ({ setTimeout: (ms: number) => new Promise((done) => setTimeout(done, ms)) }));

/** A page that never answers, on a server that listens for as long as its host can be reached. */
function withSilentPage() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const contents = Object.assign(new EventEmitter(), {
    isDestroyed: () => false,
    isDevToolsOpened: () => false,
    isWaitingForResponse: () => false,
    mainFrame: { executeJavaScript: () => new Promise(() => {}) },
  });
  const [link, reload] = [{ isUp: true }, vi.fn()];
  const health = new Health(contents, {
    dial: async () => (link.isUp ? { destroy: () => true } : Promise.reject(new NoReplyError())),
    address: () => 'http://localhost:3000/',
    isWaitingForUser: () => false,
    reload,
    changed() {},
  });
  contents.emit('did-navigate');
  health.watch(true);
  return { contents, health, link, reload };
}

test.for([
  ['stays', 'hung'],
  ['navigates', 'shown'],
])('a page that %s while it is being asked reads as %s', async ([move, condition]) => {
  const { contents, health } = withSilentPage();
  await vi.advanceTimersByTimeAsync(2000);
  if (move === 'navigates') contents.emit('did-navigate');
  await vi.advanceTimersByTimeAsync(3500);
  expect(health.current.condition).toBe(condition);
});

test('a cut link does not load a hung page again', async () => {
  const { health, link, reload } = withSilentPage();
  await vi.advanceTimersByTimeAsync(4500);
  link.isUp = false;
  await vi.advanceTimersByTimeAsync(3000);
  expect(health.current.condition).toBe('down');
  link.isUp = true;
  await vi.advanceTimersByTimeAsync(1000);
  expect([health.current.condition, reload.mock.calls]).toEqual(['shown', []]);
});
