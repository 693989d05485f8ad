import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { Repository } from '../support/repository';
import type { AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const PROMPT = `Check the pumpernickel\n\n${'+a line of the "diff", with $(words) in it\n'.repeat(1400)}Ask @`;

const LAUNCHES: [agent: AgentId, from?: 'older-agents'][] = [
  ['claude'],
  ['codex'],
  ['opencode'],
  ['claude', 'older-agents'],
  ['codex', 'older-agents'],
  ['opencode', 'older-agents'],
];

async function expectNoLeak(rig: AgentRig): Promise<void> {
  expect((await rig.processes()).filter((line) => line.includes('pumpernickel')).map((line) => line.length)).toEqual(
    [],
  );
}

test.each(LAUNCHES)(
  '%s (%s): a first prompt is the first message, once, and is on no command line',
  { timeout: 180_000 },
  async (agent, from) => {
    const rig = await AgentRig.empty([agent], from);
    rig.model.on('pumpernickel', { say: 'It is baked.' });
    rig.id = (await rig.call('sessions.create', { agent, dir: rig.sandbox.project, prompt: PROMPT })).id;
    await eventually(async () => expect(await rig.screen()).toContain('It is baked.'));
    expect(rig.model.requests[0].text.includes(PROMPT)).toBe(true);
    await expectNoLeak(rig);

    // The keyboard still reaches the agent, and a core that starts again does not repeat the prompt.
    await rig.quit();
    await rig.start();
    await rig.isIdle();
    await rig.say('and the rye');
    await rig.hears('and the rye');
    expect(rig.model.heard.match(/pumpernickel/g)).toHaveLength(1);
    const conversation = { agent, id: (await rig.tab(rig.id)).conversationId };
    await eventually(async () => {
      const { entries } = await rig.call('history.transcript', { conversation, position: {} });
      expect(entries.find(({ kind }) => kind === 'user').text).toMatch(/^Check the pumpernickel/);
    });
  },
);

test('Codex without its server is told which file holds the prompt, and can read it in its sandbox', {
  timeout: 120_000,
}, async () => {
  const rig = await AgentRig.empty(['codex']);
  rig.model.otherwise = ({ text }) => {
    const [, path] = /is in the file (.+)\. Read/.exec(text) ?? [];
    return path ? [{ shell: `head -n 1 '${path}'` }] : [];
  };
  const args = ['--sandbox', 'read-only'];
  rig.id = (await rig.call('sessions.create', { agent: 'codex', args, dir: rig.sandbox.project, prompt: PROMPT })).id;
  await rig.hears('Check the pumpernickel');
  await expectNoLeak(rig);
});

test('Claude Code takes a first prompt after its trust dialog, and its editor still has the terminal', {
  timeout: 120_000,
}, async () => {
  const rig = await AgentRig.empty(['claude'], undefined, { VISUAL: 'editor' });
  const { sandbox } = rig;
  sandbox.script('editor', '[ -t 0 ] && echo "on a terminal" > "$1"');
  writeFile(join(sandbox.home, '.claude.json'), { hasCompletedOnboarding: true });
  rig.id = (await rig.call('sessions.create', { agent: 'claude', dir: sandbox.project, prompt: PROMPT })).id;
  await eventually(async () => expect(await rig.screen()).toContain('I trust this folder'));
  await eventually(async () => {
    await rig.press(/❯.*I trust/.test(await rig.screen()) ? '\r' : '\x1b[B');
    await vi.waitFor(() => expect(rig.model.heard).toContain('pumpernickel'), 1000);
  });
  await rig.isIdle();
  await rig.press('\x07');
  await eventually(async () => expect(await rig.screen()).toContain('on a terminal'));
});

test('a first prompt reaches Claude Code through the user’s own function', { timeout: 120_000 }, async () => {
  const rig = await AgentRig.empty(['claude']);
  const { sandbox } = rig;
  writeFile(join(sandbox.home, '.bashrc'), 'claude() { touch wrapped; command claude "$@"; }\n');
  rig.id = (await rig.call('sessions.create', { agent: 'claude', dir: sandbox.project, prompt: PROMPT })).id;
  await rig.hears('Check the pumpernickel');
  expect(rig.has('wrapped')).toBe(true);
  await expectNoLeak(rig);
});

test('Codex gets a first prompt after its trust dialog, even if that is answered while Recto is closed', {
  timeout: 120_000,
}, async () => {
  const rig = await AgentRig.empty(['codex']);
  const { dir } = Repository.at(join(rig.sandbox.home, 'mill'), rig.sandbox.env, { 'a.txt': 'a\n' });
  rig.id = (await rig.call('sessions.create', { agent: 'codex', dir, prompt: PROMPT })).id;
  await eventually(async () => expect(await rig.screen()).toMatch(/trust/i));
  await rig.quit();
  await eventually(async () => {
    await rig.press('\r');
    expect(await rig.screen()).toContain('Ask Codex');
  });
  await rig.start();
  await rig.hears('Check the pumpernickel');
});

test.for([
  ['claude', '\x1b', '\x1b[B\r'],
  ['codex', '\x03', '\r'],
])(
  '%s, left at its question about trust, gets its first prompt when it is started again',
  { timeout: 180_000 },
  async ([agent, leave, trust]) => {
    const rig = await AgentRig.empty([agent]);
    const { dir } = Repository.at(join(rig.sandbox.home, 'mill'), rig.sandbox.env, { 'a.txt': 'a\n' });
    const pressUntil = (keys: string, isDone: () => Promise<boolean>) =>
      eventually(async () => {
        if (!(await isDone()) && /trust/i.test(await rig.screen())) await rig.press(keys);
        await vi.waitFor(async () => expect(await isDone()).toBe(true), 2000);
      });
    rig.id = (await rig.call('sessions.create', { agent, dir, prompt: 'Check the pumpernickel' })).id;
    await pressUntil(leave, async () => (await rig.tab(rig.id)).state === 'exited');
    await rig.call('sessions.restart', { id: rig.id });
    await pressUntil(trust, async () => rig.model.heard.includes('pumpernickel'));
    await rig.isIdle();
  },
);
