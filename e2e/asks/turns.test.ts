import { expect, test } from 'vitest';
import { lines, Repository } from '../support/repository';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const WRITING = {
  claude: ['--allowedTools=Bash,EnterWorktree'],
  codex: [],
  opencode: [],
};

function changed(rig: AgentRig, id: string, since: string): Promise<string[]> {
  return rig
    .call('review.list', { id, since })
    .then(({ files }) => files.map(({ path, added }) => `${path} +${added}`));
}

async function finishes(rig: AgentRig, id: string, reply: string): Promise<void> {
  await eventually(async () => expect((await rig.call('sessions.screen', { id })).join('\n')).toContain(reply));
  await rig.call('sessions.wait', { id, states: ['idle'] });
}

test.each(AGENTS)(
  '%s: a turn holds what its commands did and not what the user did, from a first prompt on',
  { timeout: 180_000 },
  async (agent) => {
    const rig = await AgentRig.empty([agent]);
    const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': lines(3) });
    repository.write({ 'before.txt': 'mine\n' });
    rig.model.on('-first $(task)', { shell: 'echo one > one.txt' }, { say: 'First done.' });
    const prompt = '-first $(task)\n\nand "more"';
    rig.id = (await rig.call('sessions.create', { agent, dir: repository.dir, args: WRITING[agent], prompt })).id;
    await finishes(rig, rig.id, 'First done.');
    expect([await changed(rig, rig.id, 'turn'), rig.model.heard]).toEqual([
      ['one.txt +1'],
      expect.stringContaining(prompt),
    ]);

    repository.write({ 'between.txt': 'mine\n' });
    rig.model.on('second task', { shell: 'echo two >> a.txt' }, { say: 'Second done.' });
    await rig.say('second task');
    await finishes(rig, rig.id, 'Second done.');
    repository.write({ 'after.txt': 'mine\n' });
    expect([await changed(rig, rig.id, 'turn'), (await changed(rig, rig.id, 'base')).length]).toEqual([
      ['a.txt +1'],
      5,
    ]);
  },
);

test.each([
  ['from the start', ['--worktree', 'side'], []],
  ['later on', [], [{ tool: 'EnterWorktree', args: { name: 'side' } }]],
])('review follows Claude Code into a worktree of its own, %s', { timeout: 180_000 }, async (_when, args, steps) => {
  const rig = await AgentRig.empty(['claude']);
  const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': 'a\n' });
  repository.write({ 'mine.txt': 'mine\n' });
  rig.model.on('pick fruit', ...steps, { shell: 'echo fig > fruit.txt' }, { say: 'Picked.' });
  rig.id = (
    await rig.call('sessions.create', {
      agent: 'claude',
      dir: repository.dir,
      args: [...WRITING.claude, ...args],
      prompt: 'pick fruit',
    })
  ).id;
  await finishes(rig, rig.id, 'Picked.');
  expect([await changed(rig, rig.id, 'base'), await changed(rig, rig.id, 'turn')]).toEqual([
    ['fruit.txt +1'],
    ['fruit.txt +1'],
  ]);
});

test('Codex’s findings come back as its own, and OpenCode goes on with the task, the last reply and the open comments', {
  timeout: 240_000,
}, async () => {
  const rig = await AgentRig.empty([...AGENTS]);
  const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'cart.ts': lines(5) });
  rig.model.on('Mend the cart', { shell: 'echo "total = 99" >> cart.ts' }, { say: 'The cart is half mended.' });
  const { id } = await rig.call('sessions.create', {
    agent: 'claude',
    dir: repository.dir,
    args: WRITING.claude,
    prompt: 'Mend the cart',
  });
  rig.id = id;
  await finishes(rig, id, 'half mended');
  const read = () => rig.call('review.read', { id, ignoresWhitespace: false });

  rig.model.on('+total = 99', { say: 'One thing.\n\n- `cart.ts:6`: The total is made up.' });
  const reviewer = await rig.call('review.handOff', { id, to: 'codex', isReview: true, isBehind: true });
  expect((await rig.viewer.front()).id).toBe(id);
  await eventually(async () =>
    expect((await read()).findings).toMatchObject([
      { by: 'Codex', text: 'One thing.' },
      { by: 'Codex', file: 'cart.ts', line: 6, quote: 'total = 99' },
    ]),
  );
  await rig.call('sessions.close', reviewer);

  const { tree, findings } = await read();
  await rig.viewer.send({ kind: 'changes', checkout: repository.dir, to: id, tree }, { comments: [findings[1]] });
  await rig.hears('"by":"Codex"');
  await rig.isIdle();
  const next = await rig.call('review.handOff', { id, to: 'opencode', isReview: false });
  await rig.hears(
    /Continue the work that Claude Code began.*Mend the cart.*half mended.*cart.ts:6: The total is made up/s,
  );
  expect(await rig.call('review.read', { ...next, ignoresWhitespace: false })).toMatchObject({
    rounds: 1,
    threads: [{ file: 'cart.ts' }],
  });
});
