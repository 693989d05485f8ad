import { FOR_THE_WINDOW } from '@shared/viewers';
import { afterEach, expect, test, vi } from 'vitest';
import { fakeBridge } from '../../e2e/support/fake-bridge';

afterEach(() => vi.useRealTimers());

/** A tab's workspace is the first letter of its id. A "!" after the id means that it is closing. */
function stateWith(ids: string, more = {}) {
  const tabs = ids
    .split(' ')
    .map((id) => ({ id: id.replace('!', ''), workspace: `/${id[0]}`, isClosing: id.endsWith('!') }));
  return {
    tabs,
    workspaces: [...new Set(tabs.map(({ workspace }) => workspace))].map((dir) => ({ dir })),
    tasks: [],
    splits: [],
    hosts: [],
    ...more,
  };
}

async function openWindow(state, lastFront = { id: 'a2', workspace: '/a' }) {
  const bridge = fakeBridge({ 'app.state': () => state, 'app.lastFront': () => lastFront });
  const [store, view] = [await import('./app-store'), await import('./view')];
  await store.followAppState();
  view.followTabs();
  return { ...bridge, ...store, ...view, front: () => store.useApp.getState().activeId };
}

test('the window starts where it was, a state never moves it, and the core is told of each move', async () => {
  const { front, emit, activateTab, inputsOf } = await openWindow(stateWith('a1 a2 b1'));
  expect(front()).toBe('a2');
  activateTab('b1');
  emit('state', stateWith('a1 a2 b1 b2'));
  expect([front(), inputsOf('app.look').map(({ id }) => id)]).toEqual(['b1', ['a2', 'b1']]);
});

test.each([
  ['the next tab', 'a1 a2! a3', [], 'a3'],
  ['the tab before, if the next closes too', 'a1 a2! a3!', [], 'a1'],
  ['the rest of its split', 'a1 a3', [{ ids: ['a1', 'a2'] }], 'a1'],
])('a tab that closes gives way to %s', async (_, after, splits, expected) => {
  const { front, emit } = await openWindow(stateWith('a1 a2 a3', { splits }));
  emit('state', stateWith(after));
  expect(front()).toBe(expected);
});

test('a workspace comes back at the tab that was last in front there', async () => {
  const { front, activateTab, openWorkspace } = await openWindow(stateWith('a1 a2 b1'));
  activateTab('b1');
  await openWorkspace('/a');
  expect(front()).toBe('a2');
});

test('a tab that the window asked for is shown once a state has it, unless the user has gone elsewhere', async () => {
  const { front, emit, activateTab } = await openWindow(stateWith('a1 a2'));
  emit('show', { viewer: 'me', id: 'a3' });
  emit('state', stateWith('a1 a2 a3'));
  expect(front()).toBe('a3');
  emit('show', { viewer: 'me', id: 'a4' });
  activateTab('a1');
  emit('state', stateWith('a1 a2 a3 a4'));
  expect(front()).toBe('a1');
});

test('a tab takes the place of another only for a window that is on that one', async () => {
  const { front, emit } = await openWindow(stateWith('a1 a2 a3'));
  emit('show', { inPlaceOf: 'a1', id: 'a3' });
  expect(front()).toBe('a2');
  emit('show', { inPlaceOf: 'a2', id: 'a3' });
  expect(front()).toBe('a3');
});

test('what a command opens waits for the typing to end, and stays behind if the typing goes on', async () => {
  const { front, emit } = await openWindow(stateWith('a1 a2 a3'));
  vi.useFakeTimers();
  emit('keydown');
  emit('show', { viewer: FOR_THE_WINDOW, id: 'a3' });
  vi.advanceTimersByTime(1000);
  emit('keydown');
  vi.advanceTimersByTime(60_000);
  expect(front()).toBe('a2');
  emit('keydown');
  emit('show', { viewer: FOR_THE_WINDOW, id: 'a1' });
  vi.advanceTimersByTime(1500);
  expect(front()).toBe('a1');
});

test('what a command opens stays behind while a line is half typed, however long the pause', async () => {
  const { front, emit } = await openWindow(stateWith('a1 a2 a3'));
  vi.useFakeTimers();
  document.activeElement = { matches: () => true };
  for (const [key, expected] of [
    ['x', 'a2'],
    ['Enter', 'a3'],
  ]) {
    emit('keydown', { key });
    vi.advanceTimersByTime(60_000);
    emit('show', { viewer: FOR_THE_WINDOW, id: 'a3' });
    expect(front()).toBe(expected);
  }
});

test('the agents on offer are those of the machine in front', async () => {
  const tabs = [
    { id: 'a2', workspace: '/a' },
    { id: 'far', workspace: 'mill:/a' },
  ];
  const hosts = [{ name: 'mill', machine: { agents: ['there'] } }];
  const { useApp, activateTab } = await openWindow({
    tabs,
    tasks: [],
    workspaces: [{ dir: '/a' }, { dir: 'mill:/a' }],
    hosts,
    agents: ['here'],
  });
  expect(useApp.getState().agents).toEqual(['here']);
  activateTab('far');
  expect(useApp.getState().agents).toEqual(['there']);
});
