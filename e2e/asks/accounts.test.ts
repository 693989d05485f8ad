import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type AgentId, ALL_AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

/** Each agent's variable, and the files that make a home of it signed in. */
const HOMES: Record<AgentId, [variable: string, ...files: string[]]> = {
  claude: ['CLAUDE_CONFIG_DIR', '.claude.json', '.claude/settings.json'],
  codex: ['CODEX_HOME', '.codex/config.toml'],
  opencode: ['XDG_DATA_HOME'],
  pi: ['PI_CODING_AGENT_DIR', '.pi/agent/models.json', '.pi/agent/settings.json'],
  copilot: ['COPILOT_HOME', '.copilot/config.json'],
};

async function withWorkAccount(agent: AgentId, env = {}) {
  const rig = await AgentRig.empty([agent]);
  const { home } = rig.sandbox;
  const [variable, ...files] = HOMES[agent];
  mkdirSync(join(home, 'work'));
  for (const file of files) cpSync(join(home, file), join(home, 'work', file.split('/').at(-1)));
  await rig.call('settings.change', { accounts: [{ name: 'work', agent, env: { [variable]: '~/work', ...env } }] });
  const open = async (account?: string) => {
    rig.id = (await rig.call('sessions.create', { agent, account, dir: rig.sandbox.project })).id;
    await rig.isIdle();
    return rig.id;
  };
  const says = (id: string, said: string) =>
    eventually(async () => expect(await rig.tab(id)).toMatchObject({ state: 'idle', said }));
  return { rig, open, says };
}

test.each(ALL_AGENTS)(
  '%s: a conversation moves to another account and back, and History has it once',
  async (agent) => {
    const { rig, open, says } = await withWorkAccount(agent);
    const id = await open();
    const turn = async (said: string) => {
      rig.model.on(`say ${said}`, { say: said });
      await rig.say(`say ${said}`);
      await says(id, said);
    };
    await turn('Rye.');
    const { conversationId, pid } = await rig.tab(id);
    await rig.call('sessions.moveToAccount', { id, account: 'work' });
    expect(() => process.kill(pid, 0)).toThrow();
    await rig.isIdle();
    await turn('Spelt.');
    expect(rig.model.requests.at(-1).body).toContain('Rye.');
    const listed = async () => (await rig.call('history.list', {})).conversations;
    await eventually(async () => expect(await listed()).toMatchObject([{ id: conversationId, account: 'work' }]));
    expect(await rig.call('sessions.list')).toMatchObject([{ id, conversationId, account: 'work' }]);

    await rig.call('sessions.moveToAccount', { id, account: 'default' });
    await rig.isIdle();
    await turn('Oats.');
    expect(rig.model.requests.at(-1).body).toMatch(/Rye\.[\s\S]*Spelt\./);
    await rig.call('sessions.close', { id });
    const conversation = { agent, id: conversationId };
    await rig.call('history.delete', conversation);
    expect(await listed()).toEqual([]);
    await rig.call('history.undelete', conversation);
    const { entries } = await rig.call('history.transcript', { conversation, position: {} });
    expect(entries.filter(({ kind }) => kind === 'agent').map(({ text }) => text)).toEqual(['Rye.', 'Spelt.', 'Oats.']);
  },
);

test.each(['claude', 'codex'] as const)(
  '%s: one limit is one inbox item, and its sessions go on elsewhere when asked',
  async (agent) => {
    const { rig, open, says } = await withWorkAccount(agent, { BAKERY_KEY: 'a made-up secret' });
    const ids = [await open(), await open()];
    rig.model.on('too much', { fail: 'limit' });
    for (const id of ids) {
      await rig.call('sessions.send', { id, text: 'hello' });
      await says(id, 'Done.');
      await rig.call('sessions.send', { id, text: 'too much' });
      await eventually(async () => expect((await rig.tab(id)).limit).toBeDefined());
    }
    await rig.viewer.look();
    await eventually(async () => {
      const { inbox, accounts } = await rig.state();
      expect(inbox.filter(({ kind }) => kind === 'limit')).toMatchObject([{ limited: ids }]);
      expect(accounts).toMatchObject([
        { name: 'default', reportedAt: expect.any(String) },
        { name: 'work', quotas: [] },
      ]);
    });

    rig.model.on('too much', { say: 'Went on.' });
    rig.model.otherwise = () => [{ say: 'Went on.' }];
    await Promise.all(ids.map((id) => rig.call('sessions.moveToAccount', { id, account: 'work' })));
    for (const id of ids) await says(id, 'Went on.');
    expect((await rig.state()).inbox.filter(({ kind }) => kind === 'limit')).toEqual([]);
    await eventually(async () => expect((await rig.state()).accounts[1].quotas).not.toEqual([]));
    await rig.quit();
    const stored = readdirSync(rig.home.root).filter((name) => name.endsWith('.json') && name !== 'settings.json');
    expect(stored.filter((name) => readFileSync(rig.home.path(name), 'utf8').includes('made-up secret'))).toEqual([]);
  },
);

test('an account is remembered for its workspace, by sessions, runs and History, and a refusal offers a hand-off', async () => {
  const { rig, open, says } = await withWorkAccount('pi');
  const { sandbox, model } = rig;
  await expect(open('home')).rejects.toThrow(
    'Pi has no account "home". Add it in Settings, or use one of: default, work.',
  );
  await rig.call('sessions.close', { id: await open('Work') });
  const run = JSON.parse((await sandbox.run('recto', ['run', '--agent', 'pi', '--json', 'bake rye'])).stdout);
  const search = JSON.parse((await sandbox.run('recto', ['history', 'search', 'bake rye', '--json'])).stdout);
  expect(search).toMatchObject([{ id: run.conversationId, account: 'work' }]);

  await rig.call('sessions.close', { id: await open('default') });
  await rig.call('history.open', {
    conversation: { agent: 'pi', id: run.conversationId },
    dir: sandbox.project,
    isFork: false,
  });
  const [{ id, account }] = await rig.call('sessions.list');
  expect(account).toBe('work');
  rig.id = id;
  await rig.isIdle();
  await expect(rig.call('accounts.remove', { agent: 'pi', name: 'work' })).rejects.toThrow('is on this account');
  model.on('who are you', { fail: 401 });
  await rig.say('who are you');
  await rig.reaches(id, { detail: expect.stringContaining('The account "work" may be signed out') });

  await rig.call('sessions.moveToAccount', { id, account: 'default' });
  await rig.isIdle();
  model.on('go on', { fail: 400 });
  await rig.say('go on');
  await rig.reaches(id, { wasRefused: true });
  model.otherwise = () => [{ say: 'Taken over.' }];
  model.on('go on', { say: 'Taken over.' });
  model.on('who are you', { say: 'Taken over.' });
  const next = await rig.call('review.handOff', { id, to: 'pi', account: 'default', isReview: false });
  await says(next.id, 'Taken over.');
});
