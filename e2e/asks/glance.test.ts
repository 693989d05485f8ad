import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const ARGUMENTS = {
  claude: ['--allowedTools=Bash'],
  codex: ['--sandbox', 'workspace-write', '-c', 'tools.update_plan.enabled=true'],
  opencode: [],
};
const STEPS = [
  ['Mix', 'completed'],
  ['Knead', 'in_progress'],
  ['Bake', 'pending'],
];
const LISTING = {
  claude: [
    { tool: 'ToolSearch', args: { query: 'select:TaskCreate,TaskUpdate' } },
    ...STEPS.map(([subject]) => ({ tool: 'TaskCreate', args: { subject, description: subject } })),
    ...STEPS.map(([, status], at) => ({ tool: 'TaskUpdate', args: { taskId: String(at + 1), status } })),
  ],
  codex: [{ tool: 'update_plan', args: { plan: STEPS.map(([step, status]) => ({ step, status })) } }],
  opencode: [
    { tool: 'todowrite', args: { todos: STEPS.map(([content, status]) => ({ content, status, priority: 'low' })) } },
  ],
};

test.each(AGENTS)(
  '%s: its work shows as it goes, messages wait for the turn and spare a draft, and it wakes from sleep',
  { timeout: 240_000 },
  async (agent) => {
    const rig = await AgentRig.with(agent, ARGUMENTS[agent], undefined, { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' });
    const { id, model } = rig;
    const shows = (expected: object) => eventually(async () => expect(await rig.tab(id)).toMatchObject(expected));
    const send = async (text: string) => (await rig.call('composer.sendToEach', { ids: [id], text }))[0].outcome;
    const waitFor = (file: string) => ({ shell: `until [ -e ${file} ]; do sleep 0.1; done`, waits: true });
    model.on('make bread', waitFor('one'), ...LISTING[agent], waitFor('two'), { say: 'The loaf is **out**.' });
    expect(await send('make bread')).toBe('sent');
    await shows({ state: 'working', activity: expect.stringMatching(/^Running until|^Run a command/) });
    rig.sandbox.write('one', '');
    await shows({ activity: 'Knead', todos: { done: 1, total: 3 } });

    // Claude Code fetches a queued message as an answer.
    const onQueued = (text: string, say: string) =>
      model.on(
        agent === 'claude' ? 'The user answered' : text,
        ...(agent === 'claude' ? [{ mcp: 'get_answers' }] : []),
        { say },
      );
    const told = () => [model.heard, ...model.results].join('\n');
    onQueued('now slice it', 'Sliced.');
    expect(await send('now slice it')).toBe('queued');
    await rig.press('half a thought');
    await eventually(async () => expect(await rig.screen()).toContain('half a thought'));
    expect(told()).not.toContain('now slice it');
    rig.sandbox.write('two', '');
    await shows({ state: 'idle', activity: 'Sliced.', queue: [] });

    onQueued('and butter it', 'Buttered.');
    expect(await send('and butter it')).toBe('queued');
    await shows({ state: 'idle', said: 'Buttered.', queue: [], hasPages: false });
    expect([told().split('now slice it').length, told().includes('half a thought')]).toEqual([2, false]);
    // With the cursor at its start, the draft must not pass for a placeholder.
    await rig.press('\x01');
    await expect(rig.call('sessions.sleep', { id })).rejects.toThrow('its terminal has a draft');

    await rig.press('\x0b');
    const { conversationId } = await rig.tab(id);
    await eventually(() => rig.call('sessions.sleep', { id }));
    await shows({ state: 'suspended', pid: null, activity: 'Buttered.' });
    await rig.viewer.look({ id });
    await shows({ state: 'idle', conversationId });
  },
);

test('Claude Code follows light and dark, unless the user has chosen a theme', { timeout: 180_000 }, async () => {
  const rig = await AgentRig.with('claude');
  const themeGivenTo = (id: string) =>
    JSON.parse(readFileSync(rig.home.path('exchange', id, 'agent', 'settings.json'), 'utf8')).theme;
  expect(themeGivenTo(rig.id)).toBe('auto');
  writeFile(`${rig.sandbox.env.HOME}/.claude/settings.json`, { theme: 'light-daltonized' });
  const { id } = await rig.call('sessions.create', { agent: 'claude', dir: rig.sandbox.project });
  expect(themeGivenTo(id)).toBeUndefined();
});
