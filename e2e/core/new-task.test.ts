import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repository } from '../support/repository';
import { Rig } from './support/rig';

/** Nothing listens there. */
const OFFLINE = 'http://127.0.0.1:9/bakery.git';

async function withRemote(files: Record<string, string> = {}, ...cloneFlags: string[]) {
  const rig = await Rig.start();
  const { sandbox } = rig;
  const remote = Repository.at(join(sandbox.home, 'remote'), sandbox.env, { 'a.txt': 'a\n', ...files });
  const main = remote.in(join(sandbox.home, 'shop'));
  remote.git('clone', '--quiet', ...cloneFlags, '.', main.dir);
  const records = () => JSON.parse(sandbox.read(sandbox.data('tasks.json')) || '{"tasks":[]}').tasks;
  const attempt = (more = {}) =>
    rig.call('newTask.start', { dir: main.dir, agents: ['opencode'], prompt: 'Round the totals', ...more });
  const start = async (more = {}) => {
    const started = await attempt(more);
    if (started.outcome !== 'started') throw new Error(JSON.stringify(started));
    const record = records().at(-1);
    const task = main.in(record.top);
    return { ...started, record, task, head: task.git('rev-parse', 'HEAD') };
  };
  const create = (worktree: string, more = {}) =>
    rig.call('sessions.create', { agent: 'opencode', dir: main.dir, worktree, ...more });
  const traces = async () => [
    main.git('branch', '--list'),
    main.git('worktree', 'list'),
    main.read('.git/config'),
    existsSync(`${main.dir}.worktrees`),
    records(),
    (await rig.state()).tabs,
  ];
  const tip = (repository: Repository, name = 'main') => repository.git('rev-parse', name);
  return { rig, remote, main, records, attempt, start, create, traces, tip };
}

test('a task starts from the remote’s base, which it does not track, and the local base stays as it is', async () => {
  const { remote, main, start, tip } = await withRemote();
  const before = tip(main);
  main.git('config', 'branch.autoSetupMerge', 'always');
  remote.commit({ 'b.txt': 'b\n' });
  const { record, task, head, remarks } = await start({ branchPrefix: 'team/' });
  expect([head, tip(main), remarks]).toEqual([tip(remote), before, []]);
  expect(record).toMatchObject({
    branch: 'team/round-totals',
    base: 'main',
    top: `${main.dir}.worktrees/team-round-totals`,
  });
  expect(() => task.git('rev-parse', '@{upstream}')).toThrow('no upstream');
});

test('unpushed commits are included if the base is only ahead, and named if they are left out', async () => {
  const { rig, remote, main, start, create, tip } = await withRemote();
  main.commit({ 'mine.txt': 'mine\n' });
  expect(await start()).toMatchObject({ head: tip(main), remarks: ['The task includes 1 unpushed commit of main.'] });
  const leftOut = expect.stringMatching(
    /from origin\/main, and leaves out 1 unpushed commit of main:\n {2}\w+ Change mine.txt$/,
  );
  expect(await start({ base: 'origin/main' })).toMatchObject({
    head: tip(remote),
    record: { base: 'main' },
    remarks: [leftOut],
  });

  remote.commit({ 'theirs.txt': 'theirs\n' });
  await rig.call('newTask.fetch', { dir: main.dir });
  const outlook = await rig.call('newTask.outlook', { dir: main.dir, agents: ['opencode'] });
  expect(outlook).toEqual({ from: 'origin/main', remarks: [leftOut], localBase: 'main' });
  expect(await start()).toMatchObject({ head: tip(remote), remarks: outlook.remarks });
  const local = ['The task includes 1 unpushed commit of main.', 'It lacks 1 commit of origin/main.'];
  expect(await start({ prefersLocal: true })).toMatchObject({ head: tip(main), remarks: local });
  expect((await create('mine', { base: 'heads/main' })).remarks).toEqual(local);
});

test('the dialog’s fetch serves one start, and only for a few seconds', async () => {
  const { rig, remote, main, start, tip } = await withRemote();
  const fetched = tip(remote);
  await rig.call('newTask.fetch', { dir: main.dir });
  rig.setClock(60);
  remote.commit({ 'b.txt': 'b\n' });
  expect((await start()).head).not.toBe(fetched);
  await rig.call('newTask.fetch', { dir: main.dir });
  await start();
  remote.commit({ 'c.txt': 'c\n' });
  expect((await start()).head).toBe(tip(remote));
});

test.each([[[]], [['--single-branch']]])(
  'a base may be a remote’s branch, a tag or a commit: clone %j',
  async (flags) => {
    const { remote, main, start, tip } = await withRemote({}, ...flags);
    remote.worktree('release').commit({ 'r.txt': 'r\n' });
    for (const base of ['release', 'origin/release'])
      expect(await start({ base })).toMatchObject({ head: tip(remote, 'release'), record: { base: 'origin/release' } });
    const first = tip(main);
    main.git('tag', 'v1');
    main.commit({ 'b.txt': 'b\n' });
    expect(await start({ base: 'v1' })).toMatchObject({ head: first, record: { base: 'v1' } });
    expect(await start({ base: 'main~1' })).toMatchObject({ head: first, record: { base: first.slice(0, 12) } });
  },
);

test('offline it says so and goes on; with no remote it just goes on', async () => {
  const { main, start, create, tip } = await withRemote();
  main.git('remote', 'set-url', 'origin', OFFLINE);
  const remarks = [expect.stringContaining('origin could not be reached')];
  expect(await start()).toMatchObject({ head: tip(main), remarks });
  expect(await create('scripted', { base: 'main' })).toMatchObject({ remarks });
  await expect(start({ base: 'release' })).rejects.toThrow(/"release" is no branch.*as of an earlier fetch/);
  main.git('remote', 'remove', 'origin');
  expect(await start()).toMatchObject({ head: tip(main), remarks: [] });
});

test.each([
  [['remote.origin.url', '/nowhere/bakery.git'], /The fetch from origin was refused: .*nowhere/],
  [['branch.main.remote', 'gone'], /main follows the remote "gone", which this repository does not have/],
])('with %j a task stops, unless the user says to go on or a script names no base', async (setting, problem) => {
  const { main, attempt, start, create, traces } = await withRemote();
  main.git('config', ...setting);
  const before = await traces();
  expect(await attempt()).toEqual({ outcome: 'not-fetched', problem: expect.stringMatching(problem) });
  await expect(create('x', { base: 'main' })).rejects.toThrow(problem);
  expect(await traces()).toEqual(before);
  expect((await start({ skipsFetch: true })).branches).toEqual(['round-totals']);
  expect((await create('x')).remarks).toEqual([expect.stringMatching(problem)]);
});

test('what cannot start is refused by name, and leaves nothing behind', async () => {
  const { rig, remote, main, attempt, traces } = await withRemote();
  remote.git('branch', 'theirs');
  main.git('branch', '--no-track', 'spare');
  main.git('branch', 'tax/rounding');
  main.worktree('elsewhere');
  const before = await traces();
  const refusals: [object, string | RegExp][] = [
    [{ base: 'mian' }, 'The base "mian" is no branch, tag or commit'],
    [{ base: '--all' }, 'The base "--all" is no branch'],
    [{ base: 'upstream/main' }, 'no remote is named upstream'],
    [{ branch: 'origin/nothing' }, 'The remote origin has no branch named nothing'],
    [{ branch: 'elsewhere' }, /elsewhere already exists, and is in use: it is checked out in .*elsewhere/],
    [{ branch: 'spare', base: 'spare' }, "spare is the task's base"],
    [{ branch: 'two words' }, '"two words" is not a name that git takes'],
    [{ branch: 'tax' }, 'tax/rounding'],
    [{ branchPrefix: 'a b/' }, 'begins with "a b/"'],
    [{ images: [{ name: 'a.png', path: main.path('a.txt') }] }, 'a.png is no longer kept'],
    [{ agents: ['opencode', 'codex'] }, 'Codex'],
    [{ agents: ['opencode', 'codex'], branch: 'theirs' }, 'Codex'],
    [{ agents: ['codex'], branch: 'theirs' }, 'Codex'],
    [{ agents: ['codex'], branch: 'spare' }, 'Codex'],
  ];
  for (const [given, refusal] of refusals) {
    await expect(attempt(given)).rejects.toThrow(refusal);
    expect(await traces(), JSON.stringify(given)).toEqual(before);
  }
  expect([await rig.messages(), await rig.call('writes.list', {})]).toEqual([[], []]);
});

test('a branch of the user’s is taken up as it is, and is then in use', async () => {
  const { remote, main, start, attempt, tip } = await withRemote();
  const theirs = remote.worktree('tax');
  theirs.commit({ 'tax.txt': '1\n' });
  main.git('fetch', '--quiet');
  main.git('branch', 'tax', 'origin/tax');
  main.git('branch', 'empty');
  theirs.commit({ 'tax.txt': '2\n' });
  const { task, ...taken } = await start({ branch: 'tax' });
  expect(taken).toMatchObject({
    head: tip(remote, 'tax~1'),
    record: { keepsBranch: true, ownCommit: taken.head, base: 'main' },
    remarks: ['It takes up your branch tax, which is 1 commit behind origin/tax.'],
  });
  expect((await start({ branch: 'empty' })).record).not.toHaveProperty('ownCommit');
  task.git('switch', '--quiet', '--detach');
  await expect(attempt({ branch: 'origin/tax' })).rejects.toThrow(`in use by the task in ${task.dir}`);
});

test.each([
  ['tax', []],
  ['origin/tax', []],
  ['tax', ['--single-branch']],
])('%s, which was never fetched, is taken up and followed: clone %j', async (branch, flags) => {
  const { remote, start, tip } = await withRemote({}, ...flags);
  remote.worktree('tax').commit({ 'tax.txt': '1\n' });
  const { task, record, head, remarks } = await start({ branch });
  expect([head, remarks]).toEqual([tip(remote, 'tax'), ['It starts from origin/tax, and follows it.']]);
  expect([record.branch, record.keepsBranch, record.ownCommit]).toEqual(['tax', undefined, head]);
  expect(['remote', 'merge'].map((key) => task.git('config', `branch.tax.${key}`))).toEqual([
    'origin',
    'refs/heads/tax',
  ]);
});

test('attempts share a group, tasks that start at once get a name each, and the choices are remembered', async () => {
  const { rig, remote, main, records, attempt, start } = await withRemote({ 'src/a b.ts': '' });
  rig.sandbox.script('claude', 'exec sleep 900');
  await Promise.all([attempt(), attempt(), attempt()]);
  expect(
    records()
      .map(({ branch }) => branch)
      .sort(),
  ).toEqual(['round-totals', 'round-totals-2', 'round-totals-3']);

  remote.worktree('release').commit({ 'r.txt': 'r\n' });
  const chosen = { base: 'origin/release', models: { claude: 'opus' }, plansFirst: true };
  const front = await rig.viewer.front();
  const { branches, task } = await start({ ...chosen, agents: ['claude', 'opencode'], staysBehind: true });
  expect([branches, await rig.viewer.front()]).toEqual([['round-totals-claude', 'round-totals-opencode'], front]);
  const group = records().at(-1).group;
  expect([typeof group, records().map((each) => each.group)]).toEqual([
    'string',
    [undefined, undefined, undefined, group, group],
  ]);

  await rig.quit();
  await rig.start();
  const options = await rig.call('newTask.options', { dir: task.path('src') });
  expect(options).toMatchObject({ ...chosen, dir: main.dir, lastAgents: ['claude', 'opencode'] });
  main.write({ 'untracked.txt': '' });
  expect(await rig.call('newTask.files', { dir: main.dir, base: options.base })).toEqual([
    'a.txt',
    'r.txt',
    'src/a b.ts',
  ]);
  expect(await rig.call('newTask.files', { dir: main.path('src') })).toEqual(['a b.ts']);
});

test('a guessed set-up runs only once it is agreed to, for commands too, and is stored outside the repository', async () => {
  const ignored = '.env*\nnode_modules/\nready\n';
  const { rig, main, start, create } = await withRemote({
    'pnpm-lock.yaml': '',
    'uv.lock': '',
    '.gitignore': ignored,
    'api/a': '',
  });
  const { dir } = main;
  main.write({ '.env': 'KEY=1\n', 'api/.env.local': '', 'node_modules/x/.env': '' });
  const offer = () => rig.call('newTask.setUpOffer', { dir });
  expect(await offer()).toEqual({
    guess: { command: 'pnpm install --frozen-lockfile && uv sync', copies: ['.env', 'api/.env.local'] },
    hasOwnCommand: false,
    hasIncludeFile: false,
  });
  expect(existsSync((await start()).task.path('.env'))).toBe(false);
  await rig.call('newTask.agreeToSetUp', { dir, setUp: { copies: [] } });
  expect((await offer()).agreed).toEqual({ copies: [] });
  await expect(rig.call('newTask.agreeToSetUp', { dir, setUp: { copies: ['../.gitconfig'] } })).rejects.toThrow(
    '../.gitconfig is not one',
  );

  await rig.call('newTask.agreeToSetUp', { dir, setUp: { command: 'cp .env ready', copies: ['.env'] } });
  const task = main.in((await rig.tab((await create('scripted')).id)).dir);
  expect([task.read('ready'), existsSync(task.path('api/.env.local')), main.git('status', '--porcelain')]).toEqual([
    'KEY=1\n',
    false,
    '',
  ]);

  main.write({ '.worktreeinclude': 'api/.env.local\n', '.recto/workspace.yml': 'worktree:\n  setup: make\n' });
  expect(await offer()).toMatchObject({ guess: { copies: [] }, hasOwnCommand: true, hasIncludeFile: true });
  expect((await offer()).guess.command).toBeUndefined();
});

test('a session sits under the agent that started it, even after a set-up, and never under a shell', async () => {
  const { rig, main, create } = await withRemote();
  const [agent, shell] = [await rig.open('opencode'), await rig.open('shell')];
  await rig.call('newTask.agreeToSetUp', { dir: main.dir, setUp: { command: 'true', copies: [] } });
  const parentOf = async (worktree: string | undefined, startedBy: string) =>
    (await rig.tab((await create(worktree, { startedBy })).id)).parentId;
  expect([
    await parentOf(undefined, agent.id),
    await parentOf('helper', agent.id),
    await parentOf(undefined, shell.id),
    await parentOf(undefined, 'elsewhere'),
  ]).toEqual([agent.id, agent.id, undefined, undefined]);
});

test('an agent that cannot be started in its plan mode says why, before anything is made', async () => {
  const { rig, main, attempt, create, traces } = await withRemote();
  rig.sandbox.script('codex', 'exit');
  await rig.call('agents.refresh', {});
  await rig.call('settings.change', { agentArguments: { codex: '--sandbox read-only' } });
  const before = await traces();
  const { agents } = await rig.call('newTask.options', { dir: main.dir });
  expect(agents).toMatchObject([
    { id: 'codex', whyNoPlan: expect.stringContaining('with --sandbox read-only') },
    { id: 'opencode' },
  ]);
  await expect(attempt({ agents: ['opencode', 'codex'], plansFirst: true })).rejects.toThrow(agents[0].whyNoPlan);
  await expect(create(undefined, { agent: 'shell', plansFirst: true })).rejects.toThrow('Shell has no plan mode');
  expect(await traces()).toEqual(before);
});
