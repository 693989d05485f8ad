import { resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { WorkerRenderer } from '../../electron/core/pages/page-renderer';
import { longMarkdown } from '../support/workloads';

vi.mock('../../electron/system/home/runtime', () => ({ entryScript: (name) => resolve(`out/main/${name}.js`) }));

test('a thread is kept after a short page, and ended after one that has made its heap large', async () => {
  const [sent, ended] = [vi.spyOn(Worker.prototype, 'postMessage'), vi.spyOn(Worker.prototype, 'terminate')];
  const renderer = new WorkerRenderer();
  const render = (text: string) => renderer.render(Buffer.from(text), 'markdown');
  await render('# One');
  await render('# Two');
  expect(ended.mock.contexts).not.toContain(sent.mock.contexts[0]);
  await render(longMarkdown(5e6));
  const thread = sent.mock.contexts.at(-1);
  await expect.poll(() => ended.mock.contexts.includes(thread)).toBe(true);
  expect((await render('# Three')).title).toBe('Three');
});
