import { expect, test, vi } from 'vitest';
import { PLAN_MODE, proposing } from '../support/asking';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 240_000 });

async function talk(rig: AgentRig, words: string): Promise<void> {
  rig.model.on(words, { say: `Noted ${words.toUpperCase()}` });
  // A message is refused until Recto has heard that a picker has closed.
  await eventually(() => rig.say(words));
  await rig.shows(rig.id, `Noted ${words.toUpperCase()}`);
  await rig.isIdle();
}

async function closeAndReopen(rig: AgentRig): Promise<void> {
  await rig.call('sessions.close', { id: rig.id });
  await rig.call('sessions.reopen', {});
  await rig.isIdle();
}

async function prompts(rig: AgentRig): Promise<string[]> {
  const { agent, conversationId: id } = await rig.tab(rig.id);
  const { entries } = await rig.call('history.transcript', { conversation: { agent, id }, position: {} });
  return entries.filter(({ kind }) => kind === 'user').map(({ text, isRewound }) => (isRewound ? `(${text})` : text));
}

test.for([
  ['claude', /plan mode on/, /manual mode on/],
  ['opencode', /Plan · Scripted One scripted/, /Build · Scripted One scripted/],
] as const)('%s: a session that began in plan mode resumes in the mode that it was left in', async (row) => {
  const [agent, planning, working] = row;
  const rig = await AgentRig.with(agent, PLAN_MODE[agent]);
  await talk(rig, 'look around');
  await closeAndReopen(rig);
  await rig.shows(rig.id, planning);

  await talk(rig, 'look again');
  const plan = await rig.raise(...proposing(agent, rig.model, '# Plan\n\nBake.'));
  await rig.answerAsk(plan, { action: 'approve', fields: { mode: plan.choices.at(-1).id } });
  await rig.hears(/has approved|User approved/);
  await rig.isIdle();
  await closeAndReopen(rig);
  await rig.shows(rig.id, working);
});

test('claude: a fork that has had no message comes back with its parent’s', async () => {
  const rig = await AgentRig.with('claude');
  await talk(rig, 'knead the rye');
  const conversation = { agent: 'claude', id: (await rig.tab(rig.id)).conversationId };
  const args = ['--resume', conversation.id, '--fork-session'];
  rig.id = (await rig.call('sessions.create', { agent: 'claude', args, dir: rig.sandbox.project })).id;
  await rig.isIdle();
  await eventually(async () => expect((await rig.tab(rig.id)).conversationId).toBeTruthy());
  const { conversationId } = await rig.tab(rig.id);
  await closeAndReopen(rig);
  await talk(rig, 'and now');
  expect(await prompts(rig)).toEqual(['knead the rye', 'and now']);
  expect(await rig.tab(rig.id)).toMatchObject({ conversationId });
});

test('claude: a transcript marks the turns that were rewound', async () => {
  const rig = await AgentRig.with('claude');
  for (const words of ['kept rye', 'dropped spelt']) await talk(rig, words);
  expect(await prompts(rig)).toEqual(['kept rye', 'dropped spelt']);
  await rig.say('/rewind');
  await rig.shows(rig.id, '(current)');
  await rig.press('\x1b[A');
  await rig.shows(rig.id, /❯ dropped spelt[^❯]*\(current\)/);
  await rig.press('\r');
  await rig.shows(rig.id, 'Restore conversation');
  await eventually(async () => {
    if ((await rig.screen()).includes('Restore conversation')) await rig.press('\r');
    await vi.waitFor(async () => expect(await rig.screen()).not.toContain('Restore conversation'));
  });
  await rig.press('\x15');
  await eventually(async () => expect(await rig.screen()).not.toContain('dropped spelt'));
  await talk(rig, 'kept oats');
  await eventually(async () => expect(await prompts(rig)).toEqual(['kept rye', '(dropped spelt)', 'kept oats']));
});

test('opencode: a transcript marks the turn that was undone', async () => {
  const rig = await AgentRig.with('opencode');
  for (const words of ['kept rye', 'dropped spelt']) await talk(rig, words);
  expect(await prompts(rig)).toEqual(['kept rye', 'dropped spelt']);
  await rig.press('\x18');
  await rig.press('u');
  await eventually(async () => expect(await prompts(rig)).toEqual(['kept rye', '(dropped spelt)']));
});
