import { expect, test } from 'vitest';
import { gate } from '../model/gate';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const draftOf = (text: string) => ({ text, images: [] });
const timesHeard = (rig: AgentRig, words: string) => rig.model.heard.split(words).length - 1;

function queued(rig: AgentRig, ...expected: object[]): Promise<void> {
  return eventually(async () => expect(await rig.tab(rig.id)).toMatchObject({ state: 'idle', queue: expected }));
}

test.each(AGENTS)('%s: a message joins no draft, fits a small terminal, and waits after an Esc', async (agent) => {
  const rig = await AgentRig.with(agent);
  const { id } = rig;
  await rig.say('first');
  await rig.isIdle();

  await rig.press('half a thought');
  await eventually(async () => expect(await rig.screen()).toContain('half a thought'));
  await expect(rig.say('from a script')).rejects.toThrow('has unsent text in its input box');
  await rig.press('\x15');

  await rig.resize(34, 11);
  const long = `${Array.from({ length: 19 }, (_, at) => `word${at}`).join(' ')} the end`;
  await rig.say(long);
  await rig.hears('the end');
  await rig.isIdle();
  expect([timesHeard(rig, long), timesHeard(rig, 'half a thought')]).toEqual([1, 0]);
  await rig.resize(80, 30);

  const thinking = gate();
  rig.model.on('think hard', { say: 'Thought.', until: thinking.until });
  await rig.say('think hard');
  await rig.hears('think hard');
  await rig.call('composer.queue', { id, draft: draftOf('then deploy') });
  await rig.press('\x1b');
  if (agent === 'opencode') {
    await eventually(async () => expect(await rig.screen()).toContain('again to interrupt'));
    await rig.press('\x1b');
  }
  await queued(rig, { obstacle: 'The turn was interrupted.', isHandedOver: false });
  thinking.open();

  await rig.call('composer.send', { id, draft: draftOf('carry on') });
  await rig.hears('then deploy');
  const { heard, results } = rig.model;
  expect([heard, ...results].join()).toMatch(/carry on.*then deploy/s);
});

test('with a server in the background Claude Code’s turn ends, and a queued message goes', async () => {
  const rig = await AgentRig.with('claude', ['--permission-mode', 'manual', '--allowedTools=Bash']);
  const command = `node -e "require('http').createServer().listen(0, '127.0.0.1')"`;
  const serving = gate();
  rig.model.on(
    'serve it',
    { tool: 'Bash', args: { command, run_in_background: true } },
    { say: 'It is up.', until: serving.until },
  );
  await rig.say('serve it');
  await rig.call('composer.queue', { id: rig.id, draft: draftOf('and the tests') });
  serving.open();
  await rig.hears('and the tests');
  await queued(rig);
  expect((await rig.tab(rig.id)).ports).toHaveLength(1);
  await eventually(async () => expect((await rig.state()).inbox).toMatchObject([{ kind: 'finished' }]));
});

test('after a hand-off at a usage limit the first agent does not go on by itself, and its row says why', async () => {
  const rig = await AgentRig.with('claude');
  rig.sandbox.installAgents(['opencode']);
  rig.model.on('bake;', { fail: 'limit' });
  await rig.say('bake;');
  await eventually(async () => expect((await rig.tab(rig.id)).limit).toMatchObject({ continuation: 'by-itself' }));
  rig.model.on('bake;', { say: 'On it.' });
  await rig.call('review.handOff', { id: rig.id, to: 'opencode', isReview: false });
  expect(await rig.tab(rig.id)).toMatchObject({ state: 'suspended', activity: 'OpenCode took over' });
});
