import { expect, test, vi } from 'vitest';

const tabs = ['a', 'b', 'c'].map((id) => ({ id, workspace: `/${id}` }));
const stateWith = (activeId, more = {}) => ({ tabs, activeId, activeWorkspace: `/${activeId}`, ...more });

/** A new store, and a main process that answers and sends its state only when the test says. */
async function openStore() {
  const main = { state: stateWith('a'), replies: [] };
  vi.stubGlobal('window', {
    recto: {
      on: (_name, listener) => Object.assign(main, { send: listener }),
      request: async (name) =>
        name === 'app.state' ? { value: main.state } : new Promise((reply) => main.replies.push(reply)),
    },
  });
  vi.resetModules();
  const store = await import('./app-store');
  await store.followAppState();
  return { main, store, front: () => store.useApp.getState().activeId };
}

test('late news of an earlier switch does not take the user back, and the rest of it is taken in', async () => {
  const { main, store } = await openStore();
  const first = store.bringToFront('b');
  void store.bringToFront('c');
  main.state = stateWith('b', { liveRuns: 2 });
  main.replies[0]({ value: undefined });
  await first;
  main.send(main.state);
  expect(store.useApp.getState()).toMatchObject({ activeId: 'c', activeWorkspace: '/c', liveRuns: 2 });
});

test('once main agrees, it may bring another tab to the front, though a slow host has not replied', async () => {
  const { main, store, front } = await openStore();
  void store.bringToFront('b');
  main.send(stateWith('b'));
  main.send(stateWith('c'));
  expect(front()).toBe('c');
});

test('a tab that main brought to the front just after the switch is shown', async () => {
  const { main, store, front } = await openStore();
  const switching = store.bringToFront('b');
  main.state = stateWith('c');
  main.send(main.state);
  main.replies[0]({ value: undefined });
  await switching;
  expect(front()).toBe('c');
});

test('a tab that has closed does not stay in front', async () => {
  const { main, store, front } = await openStore();
  void store.bringToFront('c');
  main.send(stateWith('a', { tabs: tabs.slice(0, 2) }));
  expect(front()).toBe('a');
});

test('a switch that is refused is undone, with the reason', async () => {
  const { main, store, front } = await openStore();
  const switching = store.bringToFront('b');
  expect(front()).toBe('b');
  main.replies[0]({ error: 'There is no session "b".' });
  await expect(switching).rejects.toThrow('no session');
  expect(front()).toBe('a');
});
