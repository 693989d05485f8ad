import { writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { PLAN_MODE, proposing, QUESTION } from '../support/asking';
import { PNG } from '../support/desktop';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 240_000 });

const COMMENT = { quote: 'in Redis', selector: 'body > p', text: 'No new server' };

async function planning(agent: AgentId): Promise<AgentRig> {
  const rig = await AgentRig.with(agent, PLAN_MODE[agent]);
  if (agent === 'codex') {
    await rig.say('/plan');
    await rig.shows(rig.id, 'Plan mode');
  }
  await rig.say('look around');
  await rig.hears('look around');
  await rig.isIdle();
  return rig;
}

test.for(AGENTS)('%s: a question is answered with a picture, and a plan is revised and approved', async (agent) => {
  const rig = await planning(agent);
  const pages = () => rig.call('sessions.pages', { id: rig.id });

  const question = await rig.raise(QUESTION[agent]);
  expect(question).toMatchObject({ kind: 'question', title: 'Which flour?', answerable: true });
  const { page } = question.shownAs;
  expect(rig.sandbox.read(rig.pathOf(page, '.html'))).toContain('Dense &amp; &lt;dark&gt;');
  await expect(rig.answerAsk(question, {})).rejects.toThrow('Choose or write an answer');
  const images = [await rig.storeImage(page, PNG)];
  const fields = { 'Which flour?': agent === 'codex' ? 'Spelt' : ['Rye', 'Spelt'], 'Which flour? (other)': 'Emmer' };
  await rig.answerAsk(question, { fields, text: 'Stone ground', images });
  await rig.hears(
    agent === 'codex' ? /"Spelt","user_note: Emmer","user_note: Stone ground/ : /Rye, Spelt, Emmer.*Stone ground/,
  );
  await eventually(() => {
    const bodies = rig.model.requests.map(({ body }) => body).join();
    expect(bodies, 'the model is given the picture').toMatch(/("data":"|url":"data:image\/png;base64,)iVBORw0KGgo/);
  });
  await eventually(async () => expect(await pages()).toMatchObject([{ answers: [{ stage: 'delivered' }] }]));
  await rig.isIdle();

  const [proposed, revised] = ['Redis', 'Postgres'].map((store) =>
    proposing(agent, rig.model, `# Discount codes\n\nWe keep them in ${store}.`),
  );
  // Claude Code hears of the changes in the same turn, and the others from a notice.
  const first = await rig.raise(...proposed, ...(agent === 'claude' ? revised : []));
  rig.model.on('The user answered page 2', { mcp: 'get_answers' }, ...revised);
  expect(first).toMatchObject({ kind: 'plan', title: 'Discount codes', answerable: agent !== 'codex' });
  expect(await rig.tab(rig.id)).toMatchObject({ state: 'needs-you' });
  const changes = { action: 'request-changes', comments: [COMMENT] };
  if (first.answerable) await rig.answerAsk(first, changes);
  else await rig.viewer.send({ kind: 'page', ...first.shownAs, action: changes.action }, changes);
  await rig.hears(/in Redis.*No new server/s);

  const second = await rig.nextAsk(first);
  expect(second.shownAs).toEqual({ page: first.shownAs.page, revision: 2 });
  expect(rig.model.results.join(), 'comments never approve').not.toMatch(/has approved|User approved/);
  await rig.kill();
  await rig.start();
  expect(await rig.nextAsk(), 'it comes back with the app, as the same revision').toEqual(second);

  if (agent === 'codex') {
    await rig.press('\x1b[B');
    await rig.shows(rig.id, '› 2. Yes, clear');
    await expect(rig.say('hello')).rejects.toThrow('showing a dialog');
    await rig.press('1');
    await rig.hears('Implement the plan');
  } else {
    const [{ id: mode, label }] = second.choices;
    expect(await rig.screen()).toContain(label);
    await rig.answerAsk(second, { action: 'approve', fields: { mode }, text: 'Tests first' });
    await rig.hears(/has approved|User approved/);
    // OpenCode may file these words ahead of a reply that is under way, so they need not come last in a request.
    await eventually(() => expect(rig.model.requests.at(-1)?.body).toContain('Tests first'));
    await rig.shows(rig.id, agent === 'claude' ? 'auto mode on' : /Build · Scripted One scripted/);
  }
  await rig.isIdle();
  const stages = (await pages()).flatMap(({ answers }) => answers.map(({ stage }) => stage));
  expect(new Set(stages)).toEqual(new Set(['delivered']));

  const found = await rig.call('history.transcript', { conversation: page.conversation, position: {} });
  expect(found.entries.filter(({ kind }) => kind === 'answer').map(({ text }) => text)).toEqual(
    expect.arrayContaining([expect.stringContaining('Spelt'), expect.stringContaining('No new server')]),
  );
  expect(rig.log).toBe('');
});

test('a plan whose page was changed behind it cannot be approved here, and the terminal’s answer closes a question', async () => {
  const rig = await planning('claude');
  const question = await rig.raise(QUESTION.claude);
  await rig.showsDialog();
  await rig.press('\x1b');
  await rig.isIdle();
  await expect(rig.answerAsk(question, { text: 'Late' })).rejects.toThrow('no longer waiting');

  const plan = await rig.raise(...proposing('claude', rig.model, '# Plan\n\nDrop the table.'));
  writeFileSync(rig.pathOf(plan.shownAs.page), '# Plan\n\nAdd a test.');
  await eventually(async () => expect((await rig.tab(rig.id)).asks).toMatchObject([{ answerable: false }]));
  await expect(rig.answerAsk(plan, { action: 'approve', fields: { mode: 'default' } })).rejects.toThrow(
    'in the terminal',
  );
});
