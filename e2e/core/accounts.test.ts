import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from './support/rig';

test('adding an account opens the agent’s own sign-in in a folder of its own, and a bad one is refused by name', async () => {
  const rig = await Rig.start();
  const { sandbox } = rig;
  sandbox.script('codex', 'echo "$* in $CODEX_HOME"; exec cat');
  const add = (name: string, folder?: string) =>
    rig.call('accounts.add', { dir: sandbox.project, agent: 'codex', name, folder });
  await add(' My work ');
  const folder = join(sandbox.home, '.codex-my-work');
  await rig.shows((await rig.state()).tabs[0].id, /login in .*\.codex-my-\n?work/s);
  expect(existsSync(folder)).toBe(true);
  await expect(add('my WORK')).rejects.toThrow('already has an account called');
  await expect(add('Default')).rejects.toThrow('already has an account called');
  await expect(add('')).rejects.toThrow('Give the account a name');
  await expect(add('other', folder)).rejects.toThrow('is the folder of the account "My work"');
  await expect(add('other', 'here')).rejects.toThrow('must be a whole path');
  await rig.call('accounts.remove', { agent: 'codex', name: 'My work' });
  expect([(await rig.state()).accounts, existsSync(folder)]).toEqual([[], true]);
});

test('an account’s meter has the latest report of any of its sessions, and outlasts them and a restart', async () => {
  const rig = await Rig.start();
  const [one, two] = [await rig.open('opencode'), await rig.open('opencode')];
  const status = (leftPercent: number, updatedAt: string) => ({
    status: { quotas: [{ windowMinutes: 300, leftPercent }], updatedAt },
  });
  rig.enterConversation(one, 'ses_1', 'idle', status(40, '2027-01-01T10:00:00.000Z'));
  await rig.reaches(one.id, { conversationId: 'ses_1' });
  rig.enterConversation(two, 'ses_2', 'idle', status(90, '2027-01-01T09:00:00.000Z'));
  await rig.reaches(two.id, { conversationId: 'ses_2' });
  for (const { id } of [one, two]) await rig.call('sessions.close', { id });
  await rig.quit();
  await rig.start();
  expect((await rig.state()).accounts).toMatchObject([
    { agent: 'opencode', name: 'default', quotas: [{ leftPercent: 40 }], reportedAt: '2027-01-01T10:00:00.000Z' },
  ]);
});
