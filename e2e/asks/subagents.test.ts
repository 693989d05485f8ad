import { expect, test } from 'vitest';
import type { Step } from '../model/dialect';
import { gate } from '../model/gate';
import { SUBAGENT_STEPS } from '../support/conversations';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const ARGS = { claude: ['--permission-mode', 'manual', '--allowedTools=Bash'], codex: [], opencode: [] };
const LAUNCHES = [...AGENTS.map((agent) => [agent]), ['claude', 'older-agents'], ['opencode', 'older-agents']] as [
  AgentId,
  'older-agents'?,
][];

function publishing(title: string): Step {
  return { mcp: 'publish_page', args: { title, content: `# ${title}` } };
}

async function answer(rig: AgentRig, title: string, text: string): Promise<void> {
  const page = await eventually(async () => {
    const { agent, conversationId: id } = await rig.tab(rig.id);
    const conversation = { agent, id };
    const { name } = (await rig.call('sessions.pages', { id: rig.id })).find((each) => each.title === title);
    return { conversation, name };
  });
  await rig.answer(page, text);
}

/** How many tool results have held this text. */
function timesGiven(rig: AgentRig, text: string): number {
  return rig.model.results.filter((result) => result.includes(text)).length;
}

test.each(LAUNCHES)(
  '%s (%s): a subagent gets the answers to its own pages and no others, and all stay due for the main conversation',
  { timeout: 180_000 },
  async (agent, from) => {
    const rig = await AgentRig.with(agent, ARGS[agent], from);
    rig.sandbox.write('own.md', '# By command');
    const [answered, subagentDone] = [gate(), gate()];
    rig.model.on(
      'count the loaves',
      { mcp: 'get_answers', until: answered.until },
      { shell: `webpane answers 2>/dev/null | cat; echo 'it'"'s over"` },
      { shell: 'echo unrelated' },
      publishing('By tool'),
      { mcp: 'get_answers', args: { wait_seconds: 50 } },
      { mcp: 'get_answers' },
      { shell: 'webpane own.md --wait', waits: true },
      { say: 'Forty.' },
    );
    rig.model.on('split it', publishing('Main'), ...SUBAGENT_STEPS[agent], {
      shell: 'webpane answers',
      until: subagentDone.until,
    });
    await rig.say('split it');
    await rig.hears('count the loaves');
    await answer(rig, 'Main', 'for the parent');
    answered.open();
    await rig.hears("it's over");
    expect(timesGiven(rig, 'for the parent')).toBe(0);
    await answer(rig, 'By tool', 'for the tool');
    await rig.hears('for the tool');
    await answer(rig, 'By command', 'for the command');
    await rig.hears('for the command');
    const texts = ['for the parent', 'for the tool', 'for the command'];
    expect(texts.map((text) => timesGiven(rig, text))).toEqual([0, 1, 1]);

    if (agent === 'claude') {
      const hooked = rig.sandbox.read(rig.home.path('exchange', rig.id, 'agent', 'calls.jsonl'));
      expect([hooked.includes('own.md'), hooked.includes('unrelated')], 'other commands run no hook').toEqual([
        true,
        false,
      ]);
    }

    subagentDone.open();
    await eventually(() => expect(texts.map((text) => timesGiven(rig, text))).toEqual([1, 2, 2]));
    await eventually(async () => {
      const pages = await rig.call('sessions.pages', { id: rig.id });
      expect(pages.flatMap(({ answers }) => answers.map(({ stage }) => stage))).toEqual(texts.map(() => 'delivered'));
    });
  },
);
