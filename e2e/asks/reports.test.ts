import { expect, test, vi } from 'vitest';
import { seemOpen } from '../core/support/control-socket';
import { PLAN_MODE, proposing } from '../support/asking';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 240_000 });

const COMMENT = { quote: 'in Redis', selector: 'body > p', text: 'No new server' };

async function repliesOn(rig: AgentRig, page): Promise<string[]> {
  const { sent } = await rig.viewer.read({ kind: 'page', page });
  return sent.flatMap(({ replies = [] }) => replies.map(({ text }) => text));
}

test.for(AGENTS)('%s: it replies to a comment with no permission asked, and is told of a wrong id', async (agent) => {
  const rig = await AgentRig.with(agent);
  await seemOpen(rig);
  rig.model.on('show it', { mcp: 'publish_page', args: { title: 'Cache', content: 'Keep them in Redis.' } });
  await rig.say('show it');
  await rig.hears('Published');
  await rig.isIdle();
  const [{ name }] = await rig.call('sessions.pages', { id: rig.id });
  const page = { conversation: { agent, id: (await rig.tab(rig.id)).conversationId }, name };
  rig.model.on('The user answered', { mcp: 'get_answers' });
  const [{ id: comment }] = (await rig.answer(page, '', 1, { comments: [COMMENT] })).comments;
  await rig.hears(new RegExp(`${comment}.*report_work`));
  await rig.isIdle();

  const report = (id: string, text: string) => ({ replies: [{ comment: id, text }] });
  // Codex runs the command in its sandbox, where only the drop folder can be written.
  const piped = { shell: `echo '${JSON.stringify(report(comment, 'By command'))}' | webpane report`, waits: true };
  rig.model.on(
    'go on',
    { mcp: 'report_work', args: report('c0ffee', 'Astray') },
    { mcp: 'report_work', args: report(comment, 'By tool') },
    ...(agent === 'codex' ? [piped] : []),
  );
  await rig.say('go on');
  await rig.hears(/Unknown comment id \\?"c0ffee/);
  const expected = agent === 'codex' ? ['By tool', 'By command'] : ['By tool'];
  await eventually(async () => expect(await repliesOn(rig, page)).toEqual(expected));
  await rig.isIdle();
  expect(rig.log).toBe('');
});

test('a plan’s comments reach Claude Code with their ids, and it replies in plan mode', async () => {
  const rig = await AgentRig.with('claude', PLAN_MODE.claude);
  // The first turn tells the model where its plan's file is.
  await rig.say('look around');
  await rig.hears('look around');
  await rig.isIdle();
  const plan = await rig.raise(...proposing('claude', rig.model, '# Codes\n\nWe keep them in Redis.'));
  const { comments } = await rig.answerAsk(plan, { action: 'request-changes', comments: [COMMENT] });
  await rig.hears(new RegExp(`No new server.*comment id: ${comments[0].id}.*report_work`, 's'));
  await rig.isIdle();
  rig.model.on('go on', { mcp: 'report_work', args: { replies: [{ comment: comments[0].id, text: 'A map, then' }] } });
  await rig.say('go on');
  await eventually(async () => expect(await repliesOn(rig, plan.shownAs.page)).toEqual(['A map, then']));
});
