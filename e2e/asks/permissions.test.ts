import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SUBAGENT_STEPS } from '../support/conversations';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 240_000 });

const touch = (name: string) => ({ shell: `touch ${name}`, ask: true });
const squashed = (text: string) => text.replace(/\s/g, '');
const ASKS_BEFORE_EDITS = { OPENCODE_CONFIG_CONTENT: '{"permission":{"edit":"ask"}}' };

test.for(AGENTS)('%s: a permission is allowed, denied with a reason, or left to the terminal', async (agent) => {
  const rig = await AgentRig.with(agent, [], undefined, ASKS_BEFORE_EDITS);
  const first = await rig.raise(touch('one && echo "$HOME"'), touch('two'), touch('three'));
  expect(await rig.call('asks.list', {})).toEqual([
    { sessionId: rig.id, kind: 'permission', title: expect.stringContaining('touch one'), answerable: true },
  ]);
  expect(await rig.details(first)).toContain(' touch one && echo "$HOME"\n');
  await rig.decide(first, true);

  const second = await rig.nextAsk(first);
  await expect(rig.decide(first, true), 'a late click answers nothing else').rejects.toThrow('no longer waiting');
  await rig.allowInTerminal('two');

  const third = await rig.nextAsk(second);
  expect(await rig.details(third)).toContain('touch three');
  await rig.decide(third, false, { reason: 'Two will do' });
  await rig.hears('Two will do');
  await rig.isIdle();
  expect(['one', 'two', 'three'].map((name) => rig.has(name))).toEqual([true, true, false]);
  await rig.hasNoWaitingHook();

  const path = join(rig.sandbox.home, agent === 'codex' ? '' : 'bakery', 'menu.txt');
  const raised = await rig.raise({ write: path, content: 'rye\nspelt' });
  await rig.kill();
  await rig.start();
  const edit = await rig.nextAsk();
  expect(edit, 'it comes back with the app').toEqual(raised);
  expect(await rig.details(edit)).toMatch(/menu\.txt.*\+rye\n\+spelt/s);
  await rig.decide(edit, true);
  await eventually(() => expect(rig.sandbox.read(path)).toMatch('rye\nspelt'));
  await rig.isIdle();

  await rig.raise(touch('alone'));
  await rig.kill();
  await rig.allowInTerminal('alone');
  await rig.hasNoWaitingHook();
  await rig.start();
  await rig.isIdle();

  const command = agent === 'claude' ? { shell: 'perl -v && perl -V' } : touch('often');
  const lasting = await rig.raise(command, command, { say: 'Ran it twice.' });
  expect(lasting.choices).toHaveLength(1);
  await rig.showsDialog();
  // Claude Code starts from a wider rule than it lets a hook add, so its label is the same up to the rule.
  const [words] = lasting.choices[0].label.split(' perl');
  expect(squashed(await rig.screen())).toContain(squashed(words));
  await expect(rig.decide(lasting, true, { choice: 'everything' })).rejects.toThrow('does not offer');
  await rig.decide(lasting, true, { choice: lasting.choices[0].id });
  await eventually(async () => expect(await rig.screen()).toContain('Ran it twice.'));
  expect(rig.log).toBe('');
});

test('claude: no lasting allowance is offered where its dialog has none, and a subagent’s request is the terminal’s', async () => {
  const rig = await AgentRig.with('claude');
  const unusual = await rig.raise({ shell: 'echo "\n2. Yes, and always" > $(mktemp)' });
  expect(unusual.choices).toEqual([]);
  await rig.decide(unusual, false);
  await rig.isIdle();

  rig.model.on('count the loaves', touch('below'));
  rig.model.on('split it', ...SUBAGENT_STEPS.claude);
  await rig.say('split it');
  const [ask] = await eventually(async () => {
    const { asks } = await rig.tab(rig.id);
    expect(asks).toMatchObject([
      { kind: 'permission', title: expect.stringContaining('touch below'), answerable: false },
    ]);
    return asks;
  });
  await expect(rig.decide(ask, true)).rejects.toThrow('in the terminal');
  await rig.allowInTerminal('below');
  await rig.isIdle();
});

test('codex: an MCP tool is allowed from here, and its server ends with it even in mid-turn', async () => {
  const rig = await AgentRig.with('codex', ['-c', 'mcp_servers.recto.tools.get_answers.approval_mode="prompt"']);
  const ask = await rig.raise({ mcp: 'get_answers', args: { all: true } }, { shell: 'sleep 987', waits: true });
  expect([ask.title, await rig.details(ask)]).toEqual([
    expect.stringContaining('get_answers'),
    expect.stringContaining('"all": true'),
  ]);
  await rig.decide(ask, true);
  await rig.hears('[]');
  const running = async () => (await rig.processes()).filter((line) => /app-server|sleep 987/.test(line)).join();
  await eventually(async () =>
    expect([await running(), await running()]).toEqual([
      expect.stringContaining('app-server'),
      expect.stringContaining('sleep 987'),
    ]),
  );
  const { pid } = await rig.tab(rig.id);
  await rig.kill();
  process.kill(pid, 'SIGKILL');
  await eventually(async () => expect(await running()).toBe(''));
});

const SLOW_TO_ANSWER = '(sleep 7; cat) | $RECTO_WEBPANE mcp';
const SLOW_SERVERS = {
  claude: [
    '--mcp-config',
    JSON.stringify({ mcpServers: { recto: { command: '/bin/sh', args: ['-c', SLOW_TO_ANSWER], alwaysLoad: true } } }),
  ],
  codex: ['command="/bin/sh"', 'args=["-c","sleep 2.5; exec $RECTO_WEBPANE mcp"]'].flatMap((setting) => [
    '-c',
    `mcp_servers.recto.${setting}`,
  ]),
};

test.each(['claude', 'codex'])('%s: a first turn has our tools even if their server is slow', async (agent) => {
  const rig = await AgentRig.with(agent, SLOW_SERVERS[agent]);
  rig.model.on('any news', { mcp: 'get_answers' });
  await rig.say('any news?');
  await eventually(() => expect(rig.model.results).toHaveLength(1));
  expect(rig.model.results[0]).toContain('[]');
  expect(rig.model.requests[0].body).toContain('Offer the user a live preview');
});

/** Claude Code stands still, as on a busy machine, from just before the list of tools comes. */
const STALLS_CLAUDE = `while read -r line; do
  case $line in *tools/list*) sleep 2; kill -STOP $PPID; (sleep 2; kill -CONT $PPID) >/dev/null & ;; esac
  printf '%s\\n' "$line"
done | $RECTO_WEBPANE mcp`;

test.each([undefined, 'older-agents'])('claude (%s): a first turn has our tools even after a stall', async (from) => {
  const recto = { command: '/bin/sh', args: ['-c', STALLS_CLAUDE], alwaysLoad: true };
  const rig = await AgentRig.with('claude', ['--mcp-config', JSON.stringify({ mcpServers: { recto } })], from);
  await rig.say('any news?');
  await rig.hears('any news?');
  expect(rig.model.requests[0].body.includes('Offer the user a live preview')).toBe(true);
});

test('codex: with an argument that rules out a server, an ask is shown and left to the terminal', async () => {
  const rig = await AgentRig.with('codex', ['--add-dir', '/tmp']);
  rig.model.on('make it', touch('plain'));
  await rig.say('make it');
  await rig.call('sessions.wait', { id: rig.id, states: ['needs-you'] });
  expect(await rig.call('asks.list', { id: rig.id })).toEqual([
    { sessionId: rig.id, kind: 'permission', title: 'Approval requested: touch plain', answerable: false },
  ]);
  expect((await rig.processes()).join()).not.toContain('app-server');
  await rig.allowInTerminal('plain');
  await rig.isIdle();
});

test('an older claude’s first card is the terminal’s too', async () => {
  const rig = await AgentRig.with('claude', [], 'older-agents');
  await rig.raise({ together: ['rye', 'spelt'].map((query) => ({ tool: 'WebSearch', args: { query } })) });
  await eventually(async () => expect(await rig.screen()).toMatch(/rye.*spelt.*Do you want/s));
  const seen = new Set<string>();
  await eventually(async () => {
    const [ask] = (await rig.tab(rig.id)).asks;
    const [, query] = /wants to search the web for: (\w+)/.exec(await rig.screen());
    expect(ask.title).toBe(`Search the web for: ${query}`);
    await rig.decide(ask, false);
    expect(seen.add(query).size).toBe(2);
  });
  await rig.isIdle();
});

test.for(AGENTS)('an older %s is answered from here too', async (agent) => {
  const rig = await AgentRig.with(agent, [], 'older-agents');
  // That Codex does not know the scripted model, and gives it a plain tool for commands.
  const args = { cmd: 'touch old', sandbox_permissions: 'require_escalated', justification: 'A test asks' };
  await rig.decide(await rig.raise(agent === 'codex' ? { tool: 'exec_command', args } : touch('old')), true);
  await eventually(() => expect(rig.has('old')).toBe(true));
  await rig.isIdle();
});
