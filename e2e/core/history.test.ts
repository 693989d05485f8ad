import { expect, test } from 'vitest';
import { writeOlderOpencode } from '../support/stores';
import { FORM, Rig } from './support/rig';

const conversation = { agent: 'opencode', id: 'ses_a' };

function store(rig: Rig, id: string, title: string): void {
  const exchanges = [{ prompt: 'Oil the hinge', reply: 'Done.' }];
  writeOlderOpencode(rig.sandbox.home, { id, dir: rig.sandbox.project, startMs: 1.7e12, exchanges }, title);
}

async function titles(rig: Rig): Promise<object> {
  const { conversations } = await rig.call('history.list', {});
  return Object.fromEntries(conversations.map(({ id, title }) => [id, title]));
}

test.each([
  ['the app', (rig, path) => rig.call('history.restoreFrom', { path })],
  ['a command', (rig, path) => rig.sandbox.run('recto', ['history', 'restore', path])],
])('pages that are open while %s restores them have their titles and answers', async (_who, restore) => {
  const rig = await Rig.start();
  store(rig, 'ses_a', 'Hinges');
  const { id } = await rig.open('opencode', '--session', 'ses_a');
  const page = await rig.publish(id, `# A heading\n${FORM}`, { title: 'Pick an oil' });
  await rig.answer(page, 'linseed');
  await rig.call('pages.markRead', { page });
  await rig.fetch(id);
  await expect.poll(() => rig.call('pages.list', conversation)).toMatchObject([{ answers: [{ stage: 'delivered' }] }]);
  const before = await rig.call('pages.list', conversation);
  await rig.call('sessions.close', { id });
  const { archive } = await rig.call('history.delete', conversation);
  await rig.call('sessions.reopen', {});
  expect(await rig.call('pages.list', conversation)).toEqual([]);

  await restore(rig, archive);
  expect(await rig.call('sessions.pages', { id })).toEqual(before);
  expect(before).toMatchObject([{ title: 'Pick an oil', awaitsAnswer: false }]);
});

test("a tab's name is its conversation's, after the tab has gone and after a restore, until it is taken back", async () => {
  const rig = await Rig.start();
  store(rig, 'ses_a', 'Hinges');
  store(rig, 'ses_b', 'Ladders');
  const session = await rig.open('opencode');
  await rig.call('sessions.rename', { id: session.id, title: 'Quokka' });
  rig.enterConversation(session, 'ses_a');
  await expect.poll(() => titles(rig)).toEqual({ ses_a: 'Quokka', ses_b: 'Ladders' });
  await rig.call('sessions.close', { id: session.id });

  const { archive } = await rig.call('history.delete', conversation);
  expect(rig.files('names').size).toBe(0);
  await rig.call('history.restoreFrom', { path: archive });
  await titles(rig);
  for (const text of ['quokka', 'hinges'])
    expect(await rig.call('history.search', { text, filter: {}, limit: 9 })).toMatchObject([
      { id: 'ses_a', title: 'Quokka', agentTitle: 'Hinges' },
    ]);

  const other = await rig.open('opencode', '--session', 'ses_b');
  await rig.call('sessions.rename', { id: other.id, title: 'Wombat' });
  rig.enterConversation(other, 'ses_a');
  await rig.reaches(other.id, { conversationId: 'ses_a' });
  await rig.call('sessions.close', { id: other.id });
  const resumed = await rig.open('opencode', '--session', 'ses_a');
  await rig.reaches(resumed.id, { title: 'Quokka' });
  await rig.call('sessions.rename', { id: resumed.id, title: '' });
  await expect.poll(() => titles(rig)).toEqual({ ses_a: 'Hinges', ses_b: 'Wombat' });
});
