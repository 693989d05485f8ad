import { expect, test, vi } from 'vitest';
import { proposing } from '../support/asking';
import { PNG } from '../support/desktop';
import { Repository } from '../support/repository';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 180_000 });

const MODELS = { claude: 'claude-scripted-9', codex: 'scripted-9', opencode: 'scripted/m9' };
const SECOND_MODEL = {
  provider: { scripted: { models: { m9: { modalities: { input: ['text', 'image'], output: ['text'] } } } } },
};
/** What each agent tells its model in plan mode. */
const IN_PLAN_MODE = { claude: /Plan mode is active/, codex: /# Plan Mode/, opencode: /Plan mode is active/i };

async function started(agent: AgentId, more: object, from?: 'older-agents'): Promise<AgentRig> {
  const rig = await AgentRig.empty([agent], from, { OPENCODE_CONFIG_CONTENT: JSON.stringify(SECOND_MODEL) });
  const { dir } = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'cart.txt': 'a\n' });
  const store = (name: string) => rig.call('newTask.store', { dir, name, bytes: PNG, isImage: true });
  const images = [await store('before.png'), await store('after.png')];
  await rig.call('newTask.start', { dir, agents: [agent], prompt: 'Match the pumpernickel', images, ...more });
  rig.id = (await rig.state()).tabs[0].id;
  await rig.hears('Match the pumpernickel');
  return rig;
}

function imagesIn({ model }: AgentRig): number {
  return model.requests[0].body.match(/("data":"|url":"data:image\/png;base64,)iVBORw0KGgo/g)?.length ?? 0;
}

test.for(AGENTS)('%s starts a task in plan mode, with its model and the prompt’s images', async (agent) => {
  const rig = await started(agent, { plansFirst: true, models: MODELS });
  const [{ body }] = rig.model.requests;
  expect([imagesIn(rig), JSON.parse(body).model, IN_PLAN_MODE[agent].test(body)]).toEqual([
    2,
    MODELS[agent].split('/').at(-1),
    true,
  ]);
  await rig.isIdle();
  const plan = await rig.raise(...proposing(agent, rig.model, '# Darker crust\n\nBake it longer.'));
  expect(plan, 'the terminal is in that mode too').toMatchObject({ kind: 'plan', title: 'Darker crust' });
});

test.for(AGENTS)('an older %s gets the images too, and does not plan unasked', async (agent) => {
  const rig = await started(agent, {}, 'older-agents');
  expect([imagesIn(rig), IN_PLAN_MODE[agent].test(rig.model.requests[0].body)]).toEqual([2, false]);
});

test('Codex without its server gets the images', async () => {
  const rig = await AgentRig.empty(['codex']);
  const { dir } = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'cart.txt': 'a\n' });
  await rig.call('settings.change', { agentArguments: { codex: '--sandbox read-only' } });
  const images = [await rig.call('newTask.store', { dir, name: 'crust.png', bytes: PNG, isImage: true })];
  await rig.call('newTask.start', { dir, agents: ['codex'], prompt: 'Match it', images });
  await rig.hears('My message is in the file');
  expect(imagesIn(rig)).toBe(1);
});

test('Codex with no prompt waits in Plan mode', async () => {
  const rig = await AgentRig.empty(['codex']);
  rig.id = (await rig.call('sessions.create', { agent: 'codex', dir: rig.sandbox.project, plansFirst: true })).id;
  await eventually(async () => expect(await rig.screen()).toContain('Plan mode'));
  await rig.isIdle();
  await rig.say('look around');
  await rig.hears('look around');
  expect(rig.model.requests[0].body).toMatch(IN_PLAN_MODE.codex);
});

test('an older Codex, which cannot be put in Plan mode, says so and is not sent the prompt', async () => {
  const rig = await AgentRig.empty(['codex'], 'older-agents');
  const given = { agent: 'codex', dir: rig.sandbox.project, plansFirst: true, prompt: 'Drop the table' };
  rig.id = (await rig.call('sessions.create', given)).id;
  await eventually(async () =>
    expect(JSON.stringify(await rig.tab(rig.id))).toContain(
      'could not be put in Plan mode, so its first prompt was not sent',
    ),
  );
  await rig.isIdle();
  expect(rig.model.requests).toEqual([]);
});
