import { expect, test } from 'vitest';
import { Home } from '../system/home/home';
import { Outbox } from './outbox';

test('a draft that is being kept as the outbox closes is there at the next start', async () => {
  const folder = new Home().path('outbox-closing');
  const outbox = new Outbox(folder, { call: () => Promise.reject(new Error('The host is away.')) });
  await outbox.keepDraft('composer.save', 'message a', { draft: 'half' });
  const keeping = outbox.keepDraft('composer.save', 'message a', { draft: 'half a thought' });
  await Promise.all([outbox.close(), keeping]);
  await expect(outbox.keepDraft('composer.save', 'message b', { draft: 'late' })).rejects.toThrow('disconnected');

  const next = new Outbox(folder, {});
  await next.load(expect.unreachable);
  expect([next.draftOf('message a'), next.draftOf('message b')]).toEqual(['half a thought', undefined]);
});
