import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TestPhone } from '../core/support/phone';
import { HostRig } from '../hosts/host-rig';
import { gate } from '../model/gate';
import { Repository } from '../support/repository';
import { AGENTS } from '../support/sandbox';
import { canHaveHost } from '../support/ssh-host';
import { AgentRig, eventually } from './agent-rig';

async function press(phone: TestPhone, id: string, key: string): Promise<void> {
  const { digest } = await phone.read('sessions.showScreen', { id });
  await phone.act('sessions.pressKey', { id, key, shown: digest });
}

test.each(AGENTS)('%s: a phone stops a turn and goes on, and runs nothing that is typed at the desk', async (agent) => {
  const rig = await AgentRig.with(agent);
  const { id } = rig;
  const phone = await TestPhone.pairedWith(rig);
  const send = (text: string) => phone.act('composer.send', { id, draft: { text, images: [] } });
  await expect(phone.act('sessions.interrupt', { id })).rejects.toThrow('nothing to stop');

  const thinking = gate();
  rig.model.on('think hard', { say: 'Thought.', until: thinking.until });
  await send('think hard\nand long');
  await rig.hears('think hard');
  await eventually(async () => expect((await rig.tab(id)).state).toBe('working'));
  await phone.act('sessions.interrupt', { id });
  expect((await rig.tab(id)).state).toBe('idle');
  thinking.open();
  rig.model.on('carry on', { say: 'Carried on.' });
  await send('carry on');
  await eventually(async () => expect(await rig.screen()).toContain('Carried on.'));
  await rig.isIdle();

  await rig.press('!');
  await eventually(async () => expect(await rig.screen()).toMatch(/^!|┃\s+Shell/m));
  await expect(send('touch ran')).rejects.toThrow('unsent text');
  await expect(press(phone, id, 'enter')).rejects.toThrow('no dialog');
});

test('keys answer the question about trust, only as it was shown, and never an ask that has a card', async () => {
  const rig = await AgentRig.empty(['claude']);
  const { dir } = Repository.at(join(rig.sandbox.home, 'mill'), rig.sandbox.env, { 'a.txt': 'a\n' });
  const { id } = await rig.call('sessions.create', { agent: 'claude', dir, args: ['--permission-mode', 'manual'] });
  rig.id = id;
  const phone = await TestPhone.pairedWith(rig);
  const marks = async (choice: RegExp) => expect((await rig.screen()).match(/❯.*/)?.[0]).toMatch(choice);
  await eventually(() => marks(/No, exit/));
  const { digest } = await phone.read('sessions.showScreen', { id });
  expect((await phone.read('sessions.showScreen', { id, known: digest })).lines).toBeUndefined();
  // The agent ignores a key that comes just after its dialog opens.
  await eventually(async () => {
    await press(phone, id, 'down');
    await vi.waitFor(() => marks(/Yes/), 2000);
  });
  await expect(phone.act('sessions.pressKey', { id, key: 'enter', shown: digest })).rejects.toThrow('has changed');
  await press(phone, id, 'enter');
  await rig.isIdle();

  await rig.raise({ shell: 'touch made.txt' });
  await rig.openAsks(1);
  await rig.showsDialog();
  expect((await phone.read('sessions.showScreen', { id })).keys).toEqual([]);
  await expect(press(phone, id, 'down')).rejects.toThrow('on its card');
});

test('keys allow once, and never for good, what a Codex without its server asks', async () => {
  const rig = await AgentRig.with('codex', ['--no-daemon']);
  const phone = await TestPhone.pairedWith(rig);
  const goTo = (key: string, choice: RegExp) =>
    eventually(async () => {
      await press(phone, rig.id, key);
      await vi.waitFor(async () => expect(await rig.screen()).toMatch(choice), 2000);
    });
  rig.model.on('make it', { shell: 'touch made.txt', ask: true });
  await rig.say('make it');
  await rig.showsDialog();
  await goTo('down', /› 2\. Yes, and/);
  await expect(press(phone, rig.id, 'enter')).rejects.toThrow('lasting allowance');
  await goTo('up', /› 1\. Yes/);
  await press(phone, rig.id, 'enter');
  await eventually(() => expect(rig.has('made.txt')).toBe(true));
});

test.skipIf(!canHaveHost)('a phone starts a task on a host, and its keys reach the screen there', async () => {
  const { near, far, dir } = await HostRig.start();
  Repository.at(far.sandbox.project, far.sandbox.env, { 'a.txt': 'a\n' });
  await near.call('workspaces.open', { dir });
  const phone = await TestPhone.pairedWith(near);
  await phone.act('newTask.start', { dir, agents: ['opencode'], prompt: 'Weigh the flour' });
  await eventually(() => expect(phone.state.tasks).toMatchObject([{ host: 'mill', leadId: expect.any(String) }]));
  const { id } = await near.reaches(phone.state.tasks[0].leadId, { state: 'idle' });
  await expect(phone.act('sessions.pressKey', { id, key: 'up', shown: 'another' })).rejects.toThrow('has changed');
  // The stand-in agent draws no input box, and its terminal echoes the key.
  await press(phone, id, 'up');
  await eventually(async () =>
    expect((await phone.read('sessions.showScreen', { id })).lines.join()).toContain('^[[A'),
  );
});
