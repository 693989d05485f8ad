import { expect, test, vi } from 'vitest';
import { fakeBridge } from '../../e2e/support/fake-bridge';

// The store's hook then reads its state outside React.
vi.mock('zustand', async () => {
  const { createStore } = await import('zustand/vanilla');
  const bind = (store) => Object.assign((select) => select(store.getState()), store);
  return { create: (start) => (start ? bind(createStore(start)) : (given) => bind(createStore(given))) };
});

/** A new store, and a core whose reply to "composer.send" the test gives. */
async function openComposer(send: () => Promise<object>) {
  fakeBridge({});
  window.recto.request = async (name) => (name === 'composer.send' ? send() : { value: undefined });
  const store = await import('./composer-store');
  store.writeMessage('a', 'fix the cart');
  return store;
}

test('a refusal for a session that was not ready is replaced once it is, and the message stays', async () => {
  const store = await openComposer(async () => ({ error: 'Codex is still starting.' }));
  await store.sendDraft('a');
  store.noteReadiness('a', false, 'Codex');
  expect(store.useComposer('a').refusal).toBe('Not sent. Codex is still starting.');
  store.noteReadiness('a', true, 'Codex');
  expect(store.useComposer('a')).toMatchObject({
    refusal: 'Not sent. Codex is ready for it now.',
    draft: { text: 'fix the cart' },
  });
});

test('a refusal by a session that was ready keeps its reason', async () => {
  const store = await openComposer(async () => ({ error: 'The text did not show in the input box.' }));
  await store.sendDraft('a');
  store.noteReadiness('a', true, 'Codex');
  expect(store.useComposer('a').refusal).toBe('Not sent. The text did not show in the input box.');
});

test('what is typed while a message goes stays, and a second Enter meanwhile sends nothing', async () => {
  const reply = Promise.withResolvers();
  const send = vi.fn(() => reply.promise);
  const store = await openComposer(send);
  const sending = [store.sendDraft('a'), store.sendDraft('a')];
  store.writeMessage('a', 'fix the cartand the tests');
  reply.resolve({ value: undefined });
  await Promise.all(sending);
  expect([send.mock.calls.length, store.useComposer('a')]).toMatchObject([
    1,
    { draft: { text: 'and the tests' }, history: ['fix the cart'] },
  ]);
});
