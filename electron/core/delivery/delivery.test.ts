import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renderPage } from '../../formats/render';
import { Home } from '../../system/home/home';
import { machineTime } from '../../system/scheduling';
import { PageStore } from '../pages/page-store';
import { Delivery } from './delivery';

const conversation = { agent: 'claude', id: 'a' };

async function setUp() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'hrtime'] });
  const root = mkdtempSync(join(tmpdir(), 'delivery'));
  const store = new PageStore(new Home(root), { renderer: { render: renderPage }, warn: () => {} });
  onTestFinished(() => {
    vi.useRealTimers();
    store.release(conversation);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  const session = {
    conversation,
    record: {},
    state: 'idle',
    canQueueNotice: true,
    noticeQueue: 'first',
    announceAnswer: () => {},
    queueNotice: vi.fn(async () => {}),
  };
  const delivery = new Delivery({ showing: () => session }, store);
  const pages = await store.open(conversation);
  const name = await pages.publish({ bytes: Buffer.from('# A'), format: 'markdown', warnings: [], requestId: 'a' });
  const answer = () =>
    delivery.toPage(
      { conversation, name },
      { key: 'a', sentAt: 0, revision: 1, content: { action: null, fields: {}, text: 'yes', comments: [] } },
    );
  return { session, delivery, pages, answer };
}

test('a notice that fails twice running is still tried again', async () => {
  const { session, delivery, pages, answer } = await setUp();
  session.queueNotice.mockRejectedValue(new Error('Still starting.'));
  const { id } = await answer();
  delivery.notify(session);
  await expect.poll(() => session.queueNotice.mock.calls.length).toBeGreaterThan(1);
  session.queueNotice.mockResolvedValue();
  vi.advanceTimersByTime(5000);
  await expect.poll(() => pages.answers.get(id).queuedFor).toBe('first');
});

test('a receipt counts only from a call that began in the present turn', async () => {
  const { session, delivery, pages, answer } = await setUp();
  const turnEnd = machineTime();
  delivery.noteProgress(session);
  session.state = 'working';
  vi.advanceTimersByTime(100);
  const { id } = await answer();
  await delivery.noteReceipt(pages, { answers: [id], waitingSince: turnEnd - 1 });
  expect(pages.answers.get(id).isDelivered).toBe(false);
  await delivery.noteReceipt(pages, { answers: [id], waitingSince: turnEnd + 1 });
  expect(pages.answers.get(id).isDelivered).toBe(true);
});

test('a call that began in an unreported turn is abandoned, but not one just ahead of a late report', async () => {
  const { session, delivery, pages, answer } = await setUp();
  delivery.noteProgress(session);
  const unreported = machineTime() + 1000;
  vi.advanceTimersByTime(6000);
  session.state = 'working';
  delivery.noteProgress(session);
  const { id } = await answer();
  await delivery.noteReceipt(pages, { answers: [id], waitingSince: unreported });
  expect(pages.answers.get(id).isDelivered).toBe(false);
  await delivery.noteReceipt(pages, { answers: [id], waitingSince: machineTime() - 300 });
  expect(pages.answers.get(id).isDelivered).toBe(true);
});
