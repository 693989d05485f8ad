import { readdirSync, readFileSync } from 'node:fs';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { expect, test } from 'vitest';
import { isAlive } from '../../electron/system/processes/process-list';
import { writeFile } from '../support/agent-homes';
import { lines, Repository } from '../support/repository';
import { Rig } from './support/rig';

const draftOf = (text: string) => ({ text, images: [] });

function notices(rig: Rig, id: string): string[] {
  const folder = rig.home.path('exchange', id, 'agent');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.notice'))
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`, 'utf8'));
}

async function atWork(rig: Rig) {
  const session = await rig.open('opencode');
  rig.enterConversation(session, 'ses_a', 'working');
  await rig.reaches(session.id, { state: 'working' });
  return session;
}

test('the list says what a session did, on which branch and since when, also after a restart', async () => {
  const rig = await Rig.start();
  const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': lines(3) });
  const session = await atWork(rig);
  const todos = { done: 2, total: 5, current: 'Run the tests' };
  rig.enterConversation(session, 'ses_a', 'working', { activity: { doing: 'Reading a.txt', todos } });
  await rig.reaches(session.id, { activity: 'Run the tests', todos });
  repository.write({ 'a.txt': lines(3, { 2: 'two' }), 'b.txt': 'b\n' });
  rig.enterConversation(session, 'ses_a', 'idle', { turns: 1, activity: { said: '## Done\n\nAll **pass**.\x1b[2J' } });
  const { since } = await rig.reaches(session.id, { state: 'idle', changes: { added: 2, removed: 1 } });
  const listed = { workspace: repository.dir, host: null, since, activity: 'Done All pass. [2J', branch: 'main' };
  expect(await rig.call('sessions.list')).toMatchObject([
    { ...listed, memoryBytes: expect.toSatisfy((bytes) => bytes > 1e5) },
  ]);

  await rig.kill();
  rig.setClock(3600);
  await rig.start();
  await rig.reaches(session.id, { state: 'idle', ...listed });
  repository.commit();
  await rig.reaches(session.id, { changes: { added: 0, removed: 0 }, since });

  await rig.kill();
  rig.enterConversation(session, 'ses_a', 'error', { turns: 2 });
  const failedAt = Date.now();
  await rig.start();
  await expect
    .poll(async () => Math.abs(Date.parse((await rig.tab(session.id)).since) - failedAt))
    .toBeLessThan(60_000);
  await expect.poll(async () => (await rig.tab(session.id)).since).not.toBe(since);
});

test('queued messages go one a turn, once, past a dialog and a crash, and never by the keyboard', async () => {
  const rig = await Rig.start();
  const session = await atWork(rig);
  const { id } = session;
  for (const text of ['first', 'second']) await rig.call('composer.queue', { id, draft: draftOf(text) });
  await rig.kill();
  await rig.start();
  rig.enterConversation(session, 'ses_a', 'idle', { turns: 1, hasDialog: true });
  await rig.reaches(id, { state: 'idle', queue: [{ obstacle: 'OpenCode is waiting for you.' }, {}] });
  expect(notices(rig, id)).toEqual([]);

  rig.enterConversation(session, 'ses_a', 'idle', { turns: 1 });
  await expect.poll(() => notices(rig, id)).toEqual(['first']);
  await rig.kill();
  await rig.start();
  await rig.reaches(id, { state: 'idle', queue: [{ isHandedOver: true }, { isHandedOver: false }] });
  rig.enterConversation(session, 'ses_a', 'working', { turns: 1 });
  await rig.reaches(id, { queue: [{ opening: 'second' }] });
  expect(notices(rig, id)).toEqual(['first']);
  rig.enterConversation(session, 'ses_a', 'idle', { turns: 2 });
  await expect.poll(() => notices(rig, id)).toEqual(['first', 'second']);
  expect((await rig.call('sessions.screen', { id })).join('')).toBe('');
});

test('a message that cannot go is kept, says why, and can be taken back', async () => {
  const rig = await Rig.start();
  const session = await atWork(rig);
  const { id } = session;
  const queue = (text: string) => rig.call('composer.queue', { id, draft: draftOf(text) });
  await expect(queue('/compact')).rejects.toThrow('A command runs only when it is typed');
  await expect(queue('x'.repeat(102_401))).rejects.toThrow('up to 100 KiB');
  await queue('then deploy');
  rig.enterConversation(session, 'ses_a', 'error', { turns: 1 });
  await rig.reaches(id, { queue: [{ obstacle: 'The turn failed.' }] });
  rig.enterConversation(session, 'ses_b', 'idle', { turns: 1 });
  const tab = await rig.reaches(id, { queue: [{ obstacle: 'It was written for the conversation before this one.' }] });
  expect(await rig.call('composer.takeBack', { id, messageId: tab.queue[0].id })).toBe('then deploy');
  expect([(await rig.tab(id)).queue, notices(rig, id)]).toEqual([[], []]);

  const shell = await rig.open('shell');
  expect(await rig.call('composer.sendToEach', { ids: [shell.id, 'gone', id], text: 'touch x' })).toMatchObject([
    { outcome: 'kept', obstacle: expect.stringContaining('does not tell Recto when a turn ends') },
    { outcome: 'refused', obstacle: expect.stringContaining('There is no session "gone"') },
    { outcome: 'queued' },
  ]);
  await expect.poll(() => notices(rig, id)).toEqual(['touch x']);
  await rig.call('sessions.end', { id });
  await rig.reaches(id, { queue: [{ obstacle: expect.stringContaining('may not have arrived') }] });
});

test('on a full disk a message is refused, and does not go later by itself', async () => {
  const rig = await Rig.start();
  const { id } = await atWork(rig);
  rig.failEvery(1);
  await expect(rig.call('composer.queue', { id, draft: draftOf('then deploy') })).rejects.toThrow('could not be saved');
  await expect(
    rig.viewer.write({ kind: 'preview', checkout: rig.sandbox.project }, { text: 'Larger' }),
  ).rejects.toThrow('The disk is full');
  rig.failEvery(0);
  expect((await rig.tab(id)).queue).toEqual([]);
});

test('a runaway is named even once its parent has gone, and is paused or ended only when asked', async () => {
  const rig = await Rig.start();
  await rig.call('settings.change', { memoryWarningMiB: 100 });
  const [{ id }, other] = [await rig.open('shell'), await rig.open('shell')];
  await rig.call('sessions.send', { id, text: `(setsid perl -e '$x = "a" x 1e8; sleep 600' &)` });
  await expect.poll(async () => (await rig.call('sessions.list'))[0].memoryBytes).toBeGreaterThan(110 * 2 ** 20);
  const { pid } = (await rig.reaches(id, { memoryWarning: { process: 'perl' } })).memoryWarning;
  const stateOf = () => /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1];
  await expect.poll(async () => (await rig.state()).inbox).toMatchObject([{ kind: 'memory', sessionId: id }]);
  await expect.poll(stateOf).toBe('S');

  await rig.call('sessions.setPaused', { id, isPaused: true });
  await expect.poll(stateOf).toBe('T');
  await rig.kill();
  await rig.start();
  await rig.reaches(id, { paused: true, state: 'idle' });
  await expect(rig.call('sessions.send', { id, text: 'ls' })).rejects.toThrow('This session is paused');
  await rig.call('sessions.setPaused', { id, isPaused: false });
  await expect.poll(stateOf).toBe('S');

  await rig.call('sessions.end', { id });
  expect([isAlive({ pid }), isAlive({ pid: other.pid })]).toEqual([false, true]);
  await rig.reaches(id, { state: 'suspended', memoryBytes: null });
});

test('a split holds four, survives a restart, resumes together and closes up', async () => {
  const rig = await Rig.start();
  const [first, outside] = [await rig.open('shell'), await rig.open('shell')];
  for (let count = 0; count < 3; count++) await rig.call('sessions.openShellBeside', { id: first.id, side: 'bottom' });
  const tooMany = 'A split holds up to 4 terminals.';
  await expect(rig.call('sessions.openShellBeside', { id: first.id, side: 'right' })).rejects.toThrow(tooMany);
  await expect(rig.call('sessions.split', { id: outside.id, besideId: first.id, side: 'left' })).rejects.toThrow(
    tooMany,
  );
  const [{ splits }, { id: activeId }] = [await rig.state(), await rig.viewer.front()];
  expect(splits).toEqual([{ ids: [first.id, activeId, expect.any(String), expect.any(String)], isStacked: true }]);

  await rig.quit(true);
  await rig.start();
  await expect
    .poll(async () => (await rig.state()).tabs.map(({ state }) => state))
    .toEqual(['idle', 'suspended', 'idle', 'idle', 'idle']);
  await rig.call('sessions.close', { id: activeId });
  expect(await rig.viewer.front()).toMatchObject({ id: first.id });
  await rig.call('sessions.unsplit', { id: first.id });
  const rest = splits[0].ids.slice(2);
  expect(await rig.state()).toMatchObject({ splits: [{ ids: rest }] });
  expect(await rig.viewer.front()).toMatchObject({ id: rest[0] });
});

test('a program that asks is told when the terminal turns light', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('command', 'sh', '-c', String.raw`printf '\033[?2031h\033[?996n'; exec cat`);
  await rig.shows(id, '[?997;1n');
  await rig.call('app.setColors', TERMINAL_COLORS.light);
  await rig.shows(id, '[?997;2n');
});

test('a bad value, key or theme is named: in the file it gives way to the usual one, and as a change to the old one', async () => {
  const rig = await Rig.start();
  await rig.kill();
  writeFile(rig.home.path('settings.json'), {
    fontSize: 15,
    appearance: 'Dark',
    terminalTheme: 'Murk',
    keys: { runs: 'Ctrl+C', usage: 'F7' },
  });
  await rig.start();
  expect(await rig.messages()).toEqual([
    expect.stringContaining('"appearance" in settings.json'),
    expect.stringContaining('Ctrl+C belongs to'),
    expect.stringContaining('"Murk"'),
  ]);
  await rig.call('settings.change', { terminalTheme: 'gruvbox' });
  await expect(rig.call('settings.change', { terminalTheme: rig.sandbox.write('empty.conf', '') })).rejects.toThrow(
    'no colour',
  );
  await expect(rig.call('settings.change', { keys: { usage: 'App+T' } })).rejects.toThrow('cannot be for both');
  expect(await rig.state()).toMatchObject({
    settings: { fontSize: 15, appearance: 'system', terminalTheme: 'gruvbox', keys: { usage: 'F7' } },
    terminalTheme: { dark: { background: '#282828' } },
  });
  const written = JSON.parse(rig.sandbox.read(rig.home.path('settings.json')));
  expect(written).toMatchObject({ appearance: 'Dark', terminalTheme: 'gruvbox' });
});
