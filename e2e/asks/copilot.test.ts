import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Repository } from '../support/repository';
import { AgentRig, eventually } from './agent-rig';

/** Copilot ignores a key that comes just after a dialog opens. */
function pressUntil(rig: AgentRig, dialog: RegExp, key: string): Promise<void> {
  const isOpen = async () => dialog.test(await rig.screen());
  return eventually(async () => expect(await isOpen()).toBe(true)).then(() =>
    eventually(async () => {
      if (await isOpen()) await rig.press(key);
      await vi.waitFor(async () => expect(await isOpen()).toBe(false), 3000);
    }),
  );
}

test('Copilot’s plans and questions are answered in the pane, and its permissions are only shown', async () => {
  const rig = await AgentRig.with('copilot', ['--plan']);
  const plan = (summary: string) => ({
    tool: 'exit_plan_mode',
    args: { summary, actions: ['autopilot', 'interactive'], recommendedAction: 'interactive' },
  });
  const properties = {
    flour: {
      type: 'string',
      title: 'Flour',
      oneOf: [
        { const: 'r', title: 'Rye' },
        { const: 'w', title: 'Wheat' },
      ],
    },
    loaves: { type: 'integer', title: 'Loaves' },
    seeds: { type: 'boolean', title: 'Seeds?' },
  };
  const first = await rig.raise(
    plan('# Bake once'),
    plan('# Bake twice'),
    { tool: 'ask_user', args: { message: 'Which bread?', requestedSchema: { properties } } },
    { shell: 'touch made.txt' },
  );
  expect(first).toMatchObject({ kind: 'plan', title: 'Bake once', answerable: true });
  expect(first.choices.map(({ id }) => id)).toEqual(['interactive', 'exit_only']);
  await rig.showsDialog();
  await rig.answerAsk(first, { action: 'request-changes', text: 'Twice, please' });
  await rig.hears('Twice, please');
  const second = await rig.nextAsk(first);
  await rig.answerAsk(second, { action: 'approve', fields: { mode: 'interactive' } });

  const question = await rig.nextAsk(second);
  const [flour, loaves, seeds] = question.questions;
  const fields = { [flour.field]: 'Rye', [seeds.field]: 'No' };
  await expect(rig.answerAsk(question, { fields: { ...fields, [loaves.otherField]: 'many' } })).rejects.toThrow(
    'whole number',
  );
  await rig.answerAsk(question, { fields: { ...fields, [loaves.otherField]: '3' }, text: 'No salt' });
  await rig.hears('No salt');
  await rig.hears(/flour\W+r\b[\s\S]*loaves\W+3[\s\S]*seeds\W+false/);

  const permission = await rig.nextAsk(question);
  expect(permission).toMatchObject({ kind: 'permission', title: 'Run: touch made.txt', answerable: false });
  await expect(rig.decide(permission, true)).rejects.toThrow('terminal');
  await rig.allowInTerminal('made.txt');
  await rig.isIdle();
});

test('with the user’s consent in Copilot’s dialog its permissions have cards, and a refusal costs nothing else', async () => {
  const rig = await AgentRig.empty(['copilot']);
  const { project: dir } = rig.sandbox;
  await rig.call('settings.change', { answersCopilotPermissions: true });
  rig.id = (await rig.call('sessions.create', { agent: 'copilot', dir })).id;
  await pressUntil(rig, /elevated permissions/, '\r');
  await rig.isIdle();
  const path = rig.sandbox.write('a.txt', 'rye\n');
  await rig.raise(
    { tool: 'edit', args: { path, old_str: 'rye', new_str: 'spelt' } },
    { write: join(dir, 'b.txt'), content: 'b\n' },
  );
  const [edit] = await rig.openAsks(1);
  expect(await rig.details(edit)).toMatch(/-rye\n\+spelt/);
  await rig.decide(edit, true);
  await rig.nextAsk(edit);
  const [write] = await rig.openAsks(1);
  await rig.decide(write, false, { reason: 'Not that one' });
  await rig.hears('Not that one');
  await rig.isIdle();
  expect([rig.sandbox.read('a.txt'), rig.has('b.txt')]).toEqual(['spelt\n', false]);

  const { conversationId } = await rig.tab(rig.id);
  await rig.say('/new');
  await pressUntil(rig, /elevated permissions/, '\x1b');
  await eventually(async () => expect((await rig.tab(rig.id)).conversationId).not.toBe(conversationId));
  await rig.isIdle();
  expect(await rig.raise({ shell: 'touch made.txt' })).toMatchObject({ kind: 'permission', answerable: false });
});

test('Copilot’s first prompt waits for trust, and the tab follows it from one conversation to another and back', async () => {
  const rig = await AgentRig.empty(['copilot']);
  const { model, sandbox } = rig;
  const { dir } = Repository.at(join(sandbox.home, 'mill'), sandbox.env, { 'a.txt': 'a\n' });
  const publish = (title: string) => ({ mcp: 'publish_page', args: { title, content: title } });
  model.on('the first', publish('One'), { say: 'First.' });
  const { id } = await rig.call('sessions.create', { agent: 'copilot', dir, prompt: 'the first' });
  rig.id = id;
  await eventually(async () => expect((await rig.tab(id)).state).toBe('needs-you'));
  expect(model.requests).toEqual([]);
  await pressUntil(rig, /trust/i, '\r');
  await eventually(async () => expect(await rig.tab(id)).toMatchObject({ state: 'idle', said: 'First.' }));
  const { conversationId: first } = await rig.tab(id);

  await rig.say('/new');
  await eventually(async () => expect((await rig.tab(id)).conversationId).not.toBe(first));
  model.on('the second', publish('Two'), { say: 'Second.' });
  await rig.say('the second');
  await eventually(async () => expect(await rig.tab(id)).toMatchObject({ state: 'idle', said: 'Second.' }));
  expect(await rig.call('sessions.pages', { id })).toMatchObject([{ title: 'Two' }]);

  await rig.say(`/resume ${first}`);
  await eventually(async () => expect((await rig.tab(id)).conversationId).toBe(first));
  const pages = await rig.call('sessions.pages', { id });
  expect(pages).toMatchObject([{ title: 'One' }]);
  await rig.answer({ conversation: { agent: 'copilot', id: first }, name: pages[0].name }, 'More salt');
  await rig.hears('More salt');
  expect(model.requests.at(-1).body).toContain('First.');
  expect(model.heard.split('the first')).toHaveLength(2);
});

test('a run of Copilot lists what it was refused', async () => {
  const rig = await AgentRig.empty(['copilot']);
  rig.model.on(
    'make both',
    { write: join(rig.sandbox.project, 'b.txt'), content: 'b' },
    { shell: 'rm -r ../bakery/.git' },
  );
  const { stdout } = await rig.sandbox.run('recto', [
    'run',
    '--agent=copilot',
    '--permissions=edits',
    '--json',
    'make both',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ denied: [{ tool: 'bash' }], metrics: { turns: 3 } });
  expect(rig.has('b.txt')).toBe(true);
});
