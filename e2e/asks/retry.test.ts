import { globSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { expect, test, vi } from 'vitest';
import { Repository } from '../support/repository';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 300_000 });

const ARGUMENTS = {
  claude: ['--allowedTools=Bash', '--model=claude-scripted-9'],
  codex: ['--model=gpt-6.2-sol'],
  opencode: ['--model=scripted/m9'],
};
const MODELS = { claude: 'claude-scripted-9', codex: 'gpt-6.2-sol', opencode: 'm9' };
const SECOND_MODEL = { provider: { scripted: { models: { m9: {} } } } };
const LOAVES = ['rye', 'spelt', 'barley', 'millet', 'sorghum'];

/** Waits for the end of the turn that bakes this loaf, and names that turn. */
async function baked(rig: AgentRig, loaf: string) {
  const { id } = rig;
  await eventually(async () => expect((await rig.call('sessions.screen', { id })).join()).toContain(`Baked ${loaf}.`));
  await rig.call('sessions.wait', { id, states: ['idle'] });
  const { agent, conversationId } = await rig.tab(id);
  const conversation = { agent, id: conversationId };
  // The agent writes its transcript a little after its screen.
  return eventually(async () => {
    const { entries } = await rig.call('history.transcript', { conversation, position: {} });
    expect(JSON.stringify(entries)).toContain(`Baked ${loaf}.`);
    return { id, conversation, at: entries.findLast(({ kind }) => kind === 'user').at };
  });
}

async function withTurns(agent: AgentId, loaves: string[], from?: 'older-agents') {
  const rig = await AgentRig.empty([agent], from, { OPENCODE_CONFIG_CONTENT: JSON.stringify(SECOND_MODEL) });
  const main = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'oven.txt': '' });
  for (const loaf of LOAVES)
    rig.model.on(`Bake ${loaf}`, { shell: `echo ${loaf} >> oven.txt` }, { say: `Baked ${loaf}.` });
  const session = { agent, dir: main.dir, worktree: 'bread', args: ARGUMENTS[agent], prompt: `Bake ${loaves[0]}` };
  rig.id = (await rig.call('sessions.create', session)).id;
  const turns = [];
  for (const loaf of loaves) {
    if (turns.length > 0) await rig.say(`Bake ${loaf}`);
    turns.push(await baked(rig, loaf));
    // An agent's screen can be ahead of its reports, and a message that came then would count as part of this turn.
    await eventually(async () => {
      const seen = (await rig.call('review.read', { id: rig.id, ignoresWhitespace: false })).turns;
      expect(seen.map(({ isUnderWay }) => isUnderWay)).toEqual(turns.map(() => false));
    });
  }
  const taskOn = async (name: string) => (await rig.state()).tasks.find(({ branch }) => branch === name);
  /** Gives the loaves that the model was then told of, and those in the new task's oven. */
  async function retry(turn: (typeof turns)[0], loaf: string) {
    const { branch } = await rig.call('retries.offer', turn);
    const sent = rig.model.requests.length;
    await rig.call('retries.start', { ...turn, branch, prompt: `Bake ${loaf}` });
    const { dir, leadId } = await taskOn(branch);
    rig.id = leadId;
    const own = await baked(rig, loaf);
    const { body } = rig.model.requests[sent];
    const told = LOAVES.filter((each) => body.includes(`Bake ${each}`) || body.includes(`Baked ${each}`));
    return { branch, dir, body, told, turn: own, oven: main.in(dir).read('oven.txt').trim().split('\n') };
  }
  return { rig, main, turns, taskOn, retry, first: main.in((await taskOn('bread')).dir) };
}

test.for(AGENTS)('%s tries turn 2 of 3 again knowing only turn 1, and the first attempt stays', async (agent) => {
  const { rig, turns, first, taskOn, retry } = await withTurns(agent, ['rye', 'spelt', 'barley']);
  const { conversation } = turns[1];
  const original = async () => [
    first.fingerprint(),
    await rig.call('history.transcript', { conversation, position: {} }),
  ];
  const before = await original();
  expect(await rig.call('retries.offer', turns[1])).toMatchObject({
    turn: 2,
    prompt: 'Bake spelt',
    branch: 'bread-retry',
  });

  const second = await retry(turns[1], 'millet');
  expect(second).toMatchObject({ told: ['rye', 'millet'], oven: ['rye', 'millet'] });
  expect(second.body).toContain(`this work has moved to ${second.dir}`);
  expect(JSON.parse(second.body).model).toBe(MODELS[agent]);

  const [whole, own] = [
    await rig.call('attempts.read', { dir: first.dir }),
    await rig.call('attempts.read', { dir: second.dir }),
  ];
  expect(own.tokens, 'the turn that was copied is not counted again').toBeLessThan(whole.tokens / 2);

  expect(await rig.call('attempts.retriedPrompt', { dir: second.dir })).toBe('Bake spelt');
  expect(await rig.call('retries.offer', second.turn)).toMatchObject({ turn: 2, prompt: 'Bake millet' });
  const third = await retry(second.turn, 'sorghum');
  expect(third).toMatchObject({ branch: 'bread-retry-2', told: ['rye', 'sorghum'], oven: ['rye', 'sorghum'] });
  const { group } = await taskOn('bread');
  expect((await rig.state()).tasks.map((task) => [task.group, task.base, task.retryOf?.branch])).toEqual([
    [expect.any(String), 'main', undefined],
    [group, 'main', 'bread'],
    [group, 'main', 'bread-retry'],
  ]);
  expect(await original()).toEqual(before);
});

test.for(AGENTS)('an older %s forks too, and its first turn is tried again in a new conversation', async (agent) => {
  const { rig, turns, first, retry } = await withTurns(agent, ['rye', 'spelt'], 'older-agents');
  const tokensOfFirst = async () => (await rig.call('attempts.read', { dir: first.dir })).tokens;
  const before = await tokensOfFirst();
  expect((await retry(turns[1], 'barley')).told).toEqual(['rye', 'barley']);
  expect(await tokensOfFirst(), 'the turn that was copied still counts for it').toBeGreaterThanOrEqual(before);
  const afresh = await retry(turns[0], 'millet');
  expect(afresh.told).toEqual(['millet']);
  expect([afresh.body.includes('has moved to'), JSON.parse(afresh.body).model]).toEqual([false, MODELS[agent]]);
});

test('a retry that fails says why and leaves nothing, and one of a repository’s own checkout is set up as any task', async () => {
  const rig = await AgentRig.empty(['claude']);
  const { sandbox } = rig;
  const main = Repository.at(sandbox.project, sandbox.env, { 'oven.txt': '', '.gitignore': '.env\nwarm\n' });
  main.write({ '.env': 'HEAT=1\n', 'mine.txt': 'mine\n' });
  await rig.call('newTask.agreeToSetUp', { dir: main.dir, setUp: { command: 'cp oven.txt warm', copies: ['.env'] } });
  await rig.call('settings.change', { agentArguments: { claude: '--allowedTools=Bash' } });
  for (const loaf of LOAVES)
    rig.model.on(`Bake ${loaf}`, { shell: `echo ${loaf} >> oven.txt` }, { say: `Baked ${loaf}.` });
  rig.id = (await rig.call('sessions.create', { agent: 'claude', dir: main.dir, prompt: 'Bake rye' })).id;
  await baked(rig, 'rye');
  await rig.say('Bake spelt');
  const turn = await baked(rig, 'spelt');
  main.commit();
  const start = (more = {}) => rig.call('retries.start', { ...turn, prompt: 'Bake millet', branch: 'again', ...more });
  const traces = async () => [
    main.git('for-each-ref'),
    main.git('worktree', 'list'),
    (await rig.state()).tasks,
    globSync('.claude/projects/*/*.jsonl', { cwd: sandbox.home }),
  ];
  const before = await traces();

  await expect(start({ prompt: ' ' })).rejects.toThrow('The prompt is empty.');
  await expect(start({ branch: 'main' })).rejects.toThrow('A branch named main already exists.');
  await expect(start({ branch: 'a b' })).rejects.toThrow('not a name that git takes');
  await expect(start({ at: turn.at + 1 })).rejects.toThrow('does not have that turn');
  const program = join(sandbox.bin, 'claude');
  const real = realpathSync(program);
  rmSync(program);
  sandbox.script('claude', `"${real}" "$@"; echo 'The oven is cold.' >&2; exit 1`);
  await expect(start()).rejects.toThrow('could not fork the conversation, so no task was made. The oven is cold.');
  sandbox.script('claude', `exec "${real}" "$@"`);
  expect(await traces()).toEqual(before);

  await start();
  await rig.hears('Bake millet');
  await start({ branch: 'once-more' });
  const [again, onceMore] = (await rig.state()).tasks;
  expect(['.env', 'mine.txt', 'warm'].map((name) => main.in(again.dir).read(name))).toEqual([
    'HEAT=1\n',
    'mine\n',
    'rye\n',
  ]);
  expect(again).toMatchObject({
    base: 'main',
    group: onceMore.group,
    retryOf: { dir: main.dir, isTask: false, turn: 2 },
  });

  rmSync(rig.home.path('snapshots'), { recursive: true });
  await expect(rig.call('retries.offer', turn)).rejects.toThrow('the snapshot of the files before it has expired');
});

test.for(AGENTS)('%s plans again a turn that it planned, and a fork whose task fails is deleted', async (agent) => {
  const rig = await AgentRig.empty([agent]);
  const { dir } = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'oven.txt': '' });
  for (const loaf of LOAVES) rig.model.on(`Bake ${loaf}`, { say: `Baked ${loaf}.` });
  rig.id = (await rig.call('sessions.create', { agent, dir, prompt: 'Bake rye', plansFirst: true })).id;
  const first = await baked(rig, 'rye');
  await rig.say('Bake spelt');
  const second = await baked(rig, 'spelt');

  // It goes over the limit only with the note on the new folder, which is added after the fork.
  const prompt = 'x'.repeat(LIMITS.promptBytes);
  await expect(rig.call('retries.start', { ...second, branch: 'again', prompt })).rejects.toThrow('over the limit');
  expect((await rig.call('history.list', {})).conversations).toHaveLength(1);

  await rig.call('retries.start', { ...first, branch: 'again', prompt: 'Bake millet' });
  await rig.hears('Bake millet');
  expect(rig.model.requests.at(-1).body).toMatch(/Plan mode is active|# Plan Mode/i);
});
