import { existsSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { lines, Repository } from '../support/repository';
import { Rig } from './support/rig';

async function withRepository(files: Record<string, string> = {}) {
  const rig = await Rig.start();
  const main = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.ts': lines(20), ...files });
  const task = async (worktree: string) => {
    const { id } = await rig.call('sessions.create', { agent: 'opencode', dir: main.dir, worktree });
    const tab = await rig.reaches(id, { state: 'idle' });
    return { id, tab, repository: main.in(tab.dir) };
  };
  const decide = async (isAgreed: boolean) => {
    await expect.poll(async () => (await rig.state()).consent).toBeDefined();
    await rig.call('workspaces.decide', {
      dir: rig.sandbox.project,
      digest: (await rig.state()).consent.digest,
      isAgreed,
    });
  };
  const tabs = async () => (await rig.state()).tabs;
  /** Presses a button of a landing dialog that has just been opened. */
  const land = async (name: 'landing.commit' | 'landing.merge' | 'landing.push', { dir }: Repository, more = {}) =>
    rig.call(name, { dir, ...(await rig.call('landing.read', { dir })), ...more });
  return { rig, main, task, decide, tabs, land };
}

const WORKSPACE = `worktree:
  setup: cat .env; echo "port $RECTO_PORT" | tee ready; test ! -e ../../broken
  teardown: echo "$RECTO_PORT" > ../../torn-down; test ! -e ../../broken
`;
const FILES = { '.recto/workspace.yml': WORKSPACE, '.gitignore': '.env\nready\n', '.worktreeinclude': '.env\n' };

test('one prompt gives each agent a branch, its own ports and a set-up, which runs only with the user’s word', async () => {
  const { rig, main, decide, tabs } = await withRepository(FILES);
  main.write({ '.env': 'SECRET=1\n' });
  const start = () =>
    rig.call('newTask.start', {
      dir: main.dir,
      agents: ['opencode'],
      prompt: 'Fix the basket’s totals, and then some more',
    });
  const refused = start();
  await decide(false);
  expect([await refused, main.git('branch', '--list', 'fix*')]).toEqual([{ outcome: 'declined' }, '']);
  const agreed = start();
  await decide(true);
  expect([await agreed, await start()]).toMatchObject([{ outcome: 'started' }, { outcome: 'started' }]);

  await expect.poll(tabs).toMatchObject([{ agent: 'opencode' }, { agent: 'opencode' }]);
  const ports = [];
  for (const { id, dir } of await tabs()) {
    const { pid } = await rig.reaches(id, { state: 'idle' });
    ports.push(Number(/\d+/.exec(main.in(dir).read('ready'))));
    expect(rig.sandbox.read(`/proc/${pid}/environ`)).toContain(`RECTO_PORT=${ports.at(-1)}\0`);
  }
  expect(Math.abs(ports[0] - ports[1])).toBeGreaterThanOrEqual(10);
  expect(main.git('branch', '--list', '--format=%(refname:short)', 'fix*')).toBe(
    'fix-basket-totals\nfix-basket-totals-2',
  );
});

test('a failed set-up shows its output and can be tried again after a restart; a failed tear-down removes nothing', async () => {
  const { rig, main, task, decide, tabs } = await withRepository(FILES);
  await expect(task('first')).rejects.toThrow('starts once you agree to them in the window');
  await decide(true);
  await expect.poll(tabs).toMatchObject([{ agent: 'opencode' }]);
  const broken = rig.sandbox.write('../broken', '');
  await expect(task('second')).rejects.toThrow(/The set-up failed with code 1.*port \d+/s);

  await rig.kill();
  await rig.start();
  const setUp = (await tabs())[1];
  expect(setUp).toMatchObject({ isSetUp: true, title: 'second: set-up' });
  rmSync(broken);
  await rig.call('sessions.restart', { id: setUp.id });
  await expect.poll(tabs).toMatchObject([{}, { agent: 'opencode', dir: setUp.dir, state: 'idle' }]);

  const worktree = (await rig.call('worktrees.list', { dir: main.dir })).find(({ branch }) => branch === 'second');
  rig.sandbox.write('../broken', '');
  await expect(rig.call('worktrees.remove', { dir: main.dir, worktree })).rejects.toThrow('The tear-down failed');
  expect([existsSync(setUp.dir), (await tabs())[1].state]).toEqual([true, 'idle']);
  rmSync(broken);
  await rig.call('worktrees.remove', { dir: setUp.dir, worktree });
  expect([existsSync(setUp.dir), (await tabs()).length, rig.sandbox.read('../torn-down')]).toEqual([
    false,
    1,
    expect.stringMatching(/^\d+\n$/),
  ]);
});

test.each([
  [{ agent: 'shell', prompt: 'Go' }, 'Shell cannot be started with a prompt'],
  [{ prompt: ' ' }, 'The prompt is empty'],
  [{ prompt: 'x'.repeat(200_000) }, 'over the limit of 100 KiB'],
  [{ worktree: 'main' }, 'A branch named main already exists'],
])('a task that cannot be leaves nothing behind: %#', async (given, refusal) => {
  const { rig, main } = await withRepository();
  await expect(
    rig.call('sessions.create', { agent: 'opencode', dir: main.dir, worktree: 'x', ...given }),
  ).rejects.toThrow(refusal);
  expect([main.git('branch', '--list', 'x'), existsSync(`${main.dir}.worktrees`)]).toEqual(['', false]);
});

test('after a turn, uncommitted work that would conflict with another task or the base is named', async () => {
  const { rig, main, task } = await withRepository({ 'b.ts': 'b\n' });
  const [one, two, three] = [await task('one'), await task('two'), await task('three')];
  one.repository.commit({ 'a.ts': lines(20, { 2: 'one' }) });
  three.repository.write({ 'a.ts': lines(20, { 18: 'three' }), 'b.ts': 'three\n' });
  main.commit({ 'b.ts': 'main\n' });
  rig.enterConversation(two.tab, 'ses_two', 'working');
  await rig.reaches(two.id, { state: 'working' });
  two.repository.write({ 'a.ts': lines(20, { 2: 'two' }) });
  const before = main.fingerprint();
  rig.enterConversation(two.tab, 'ses_two', 'idle');
  await rig.reaches(one.id, { conflicts: [{ other: 'two', files: ['a.ts'] }] });
  await rig.reaches(three.id, { conflicts: [{ other: 'main', files: ['b.ts'] }] });
  expect(await rig.call('tasks.conflicts')).toEqual([
    { sessions: [one.id, two.id], files: ['a.ts'] },
    { sessions: [three.id], files: ['b.ts'] },
  ]);
  expect(main.fingerprint()).toEqual(before);
});

test('a commit runs the user’s hooks and signing and shows their output, and a refused one leaves the index as it was', async () => {
  const { rig, main, task, land } = await withRepository();
  const { repository } = await task('topic');
  repository.write({ 'staged.ts': 'x\n', 'new.ts': 'new\n' });
  repository.git('add', 'staged.ts');
  const commit = () => land('landing.commit', repository, { message: '--amend; $(x)' });
  const { tree } = await rig.call('landing.read', { dir: repository.dir });
  repository.write({ 'unseen.ts': 'x\n' });
  expect(await land('landing.commit', repository, { tree, message: 'x' })).toMatchObject({
    isDone: false,
    summary: expect.stringContaining('have changed'),
  });

  main.hook('pre-commit', 'echo lint says no; exit 1');
  expect(await commit()).toMatchObject({
    isDone: false,
    output: 'lint says no',
    request: expect.stringContaining('lint says no'),
  });
  expect(repository.git('status', '--porcelain')).toBe('A  staged.ts\n?? new.ts\n?? unseen.ts');

  main.hook('pre-commit', 'echo lint says yes');
  const signer = rig.sandbox.script(
    'sign',
    `cat >/dev/null; echo $'\\n[GNUPG:] SIG_CREATED ' >&2; echo '-----BEGIN PGP SIGNATURE-----'`,
  );
  main.git('config', 'gpg.program', signer);
  main.git('config', 'commit.gpgSign', 'true');
  expect(await commit()).toMatchObject({ isDone: true, output: expect.stringContaining('lint says yes') });
  expect(repository.git('cat-file', 'commit', 'HEAD')).toMatch(/gpgsig.*--amend; \$\(x\)$/s);
});

test('a dirty base, a conflict or a hook stops a merge with nothing changed; then it lands, wherever the base is', async () => {
  const { main, task, land } = await withRepository();
  const { repository } = await task('topic');
  const merge = () => land('landing.merge', repository);
  repository.commit({ 'a.ts': lines(20, { 2: 'topic' }) });
  const stops = async (summary: string, request: unknown) => {
    const before = main.fingerprint();
    expect(await merge()).toMatchObject({ isDone: false, summary: expect.stringContaining(summary), request });
    expect(main.fingerprint()).toEqual(before);
  };
  main.write({ 'a.ts': lines(20, { 2: 'main' }) });
  await stops('main has uncommitted changes in a.ts', expect.stringContaining('Discard nothing'));
  main.commit();
  await stops('It conflicts with main in a.ts', expect.stringContaining('Merge main into it'));

  main.commit({ 'a.ts': lines(20, { 19: 'main' }) });
  main.hook('pre-merge-commit', 'echo not today; exit 1');
  expect(await merge()).toMatchObject({ isDone: false, output: expect.stringContaining('not today') });
  expect(main.git('status', '--porcelain')).toBe('');
  main.hook('pre-merge-commit', 'true');
  expect((await merge()).summary).toBe('Merged into main.');
  expect(main.read('a.ts')).toBe(lines(20, { 2: 'topic', 19: 'main' }));

  main.git('switch', '--quiet', '-c', 'elsewhere');
  repository.commit({ 'more.ts': 'more\n' });
  expect((await merge()).isDone).toBe(true);
  expect([
    main.git('show', 'main:more.ts'),
    existsSync(main.path('more.ts')),
    main.git('worktree', 'list').split('\n').length,
  ]).toEqual(['more', false, 2]);
});

test('a branch is pushed to a remote that is on no forge', async () => {
  const { rig, main, task, land } = await withRepository();
  const { repository } = await task('topic');
  repository.commit({ 'b.ts': 'b\n' });
  expect((await rig.call('landing.read', { dir: repository.dir })).remote).toBeUndefined();
  const remote = join(rig.sandbox.home, 'remote.git');
  main.git('init', '--quiet', '--bare', remote);
  main.git('remote', 'add', 'origin', remote);
  expect(await land('landing.push', repository)).toMatchObject({ isDone: true, summary: 'Pushed to origin.' });
  expect(main.in(remote).git('show', 'topic:b.ts')).toBe('b');
  expect(repository.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/topic');
});

test('landing counts a rename once, and offers no merge once its base has gone', async () => {
  const { rig, main, task } = await withRepository();
  const { repository } = await task('topic');
  renameSync(repository.path('a.ts'), repository.path('b.ts'));
  main.git('branch', '-m', 'release');
  const { uncommitted, base, warnings } = await rig.call('landing.read', { dir: repository.dir });
  expect([uncommitted, base, warnings]).toEqual([
    [expect.objectContaining({ oldPath: 'a.ts', path: 'b.ts' })],
    undefined,
    [expect.stringContaining('Its base, main, is gone.')],
  ]);
});

test.each(['main', 'elsewhere'])(
  'a merge that a crash cuts off is cleared at the next start, with %s checked out',
  async (branch) => {
    const { rig, main, task, land } = await withRepository();
    const { repository } = await task('topic');
    repository.commit({ 'a.ts': 'topic\n', 'new/e.ts': 'e\n' });
    main.commit({ 'b.ts': 'b\n' });
    if (branch !== 'main') main.git('switch', '--quiet', '-c', branch);
    main.hook('pre-merge-commit', 'echo checking; sleep 900');
    const state = () => [
      main.git('status'),
      main.git('worktree', 'list'),
      main.read('a.ts'),
      existsSync(main.path('new')),
    ];
    const before = state();
    land('landing.merge', repository).catch(() => {});
    await expect.poll(() => rig.call('writes.running', {})).toMatchObject([{ output: 'checking' }]);
    await rig.kill();
    await rig.start();
    await expect
      .poll(() => rig.messages())
      .toEqual([expect.stringMatching(/merge \(topic into main\).*interrupted. It was not made/)]);
    expect(state()).toEqual(before);
    main.hook('pre-merge-commit', 'true');
    expect((await land('landing.merge', repository)).isDone).toBe(true);
  },
);

test('a tear-down runs once though the removal is refused, and the task comes back with its base', async () => {
  const { rig, main, task, decide } = await withRepository({
    '.recto/workspace.yml': 'worktree:\n  teardown: echo dropped | tee dump.sql >> ../../log\n',
  });
  main.git('switch', '--quiet', '-c', 'dev');
  const { id, repository } = await task('topic');
  main.git('switch', '--quiet', 'main');
  const remove = async () => {
    const [worktree] = await rig.call('worktrees.list', { dir: main.dir });
    await rig.call('worktrees.remove', { dir: main.dir, worktree });
  };
  const refused = expect(remove()).rejects.toThrow(/dump.sql. Nothing was removed. Its tear-down has run/);
  await decide(true);
  await refused;
  expect((await rig.tab(id)).state).toBe('idle');
  await remove();
  expect([existsSync(repository.dir), rig.sandbox.read('../log')]).toEqual([false, 'dropped\n']);

  const [{ id: writeId }] = await rig.call('writes.list', {});
  await rig.call('writes.undo', { dir: main.dir, writeId });
  expect(await rig.call('landing.read', { dir: repository.dir })).toMatchObject({
    branch: 'topic',
    base: 'dev',
    uncommitted: [{ path: 'dump.sql', status: 'added' }],
  });
});

test('what a tear-down deletes or changes comes back with the worktree', async () => {
  const { rig, main, task, decide } = await withRepository({
    '.gitignore': '.env\ndata/\n',
    '.recto/workspace.yml': 'worktree:\n  teardown: git clean -qfdx && echo > .env\n',
  });
  const { repository } = await task('topic');
  repository.write({ '.env': 'KEY=1\n', 'notes/today.md': 'mine\n', 'data/db/rows': 'rows' });
  const before = filesUnder(repository.dir);
  const [worktree] = await rig.call('worktrees.list', { dir: main.dir });
  const removing = rig.call('worktrees.remove', { dir: main.dir, worktree });
  await decide(true);
  await removing;
  await rig.kill();
  await rig.start();
  const writes = await rig.call('writes.list', {});
  expect(writes).toMatchObject([{ kind: 'removal' }, { kind: 'teardown', fileCount: 3 }]);
  await rig.call('writes.undo', { dir: main.dir, writeId: writes[0].id });
  expect(filesUnder(repository.dir)).toEqual(before);
  expect((await rig.call('worktrees.list', { dir: main.dir }))[0].isTornDown).toBeUndefined();
});

test('a half-done merge is named until its files are resolved', async () => {
  const { rig, main, task } = await withRepository();
  const { id, repository } = await task('topic');
  main.commit({ 'a.ts': 'main\n' });
  repository.commit({ 'a.ts': 'topic\n' });
  repository.mergeWithConflict('main');
  await rig.reaches(id, { conflicts: [{ other: 'main', files: ['a.ts'], isMerging: true }] });
  repository.write({ 'a.ts': 'both\n' });
  expect(await rig.call('tasks.conflicts')).toEqual([]);
});

test('a look for conflicts reads only the task that was edited, and merges only tasks with something in common', async () => {
  const { rig, main } = await withRepository({ 'docs/a.md': lines(9) });
  const log = rig.sandbox.write('../git-log', '');
  rig.sandbox.script('git', `echo "$1 $PWD" >> ${log}; exec /usr/bin/git "$@"`);
  const tasks = [];
  for (const name of ['one', 'two', 'three']) {
    const repository = main.worktree(name);
    repository.write({ [`${name}.ts`]: name });
    tasks.push({ repository, ...(await rig.call('sessions.create', { agent: 'shell', dir: repository.dir })) });
    await rig.reaches(tasks.at(-1).id, { changes: { added: 1 } });
  }
  const look = async () => {
    rig.sandbox.write('../git-log', '');
    const found = await rig.call('tasks.conflicts');
    const ran = rig.sandbox.read(log).split('\n');
    const where = (command: string) => ran.filter((line) => line.startsWith(command)).map((line) => basename(line));
    return { found, read: where('diff-files'), merges: where('merge-tree').length };
  };
  await look();
  expect(await look()).toEqual({ found: [], read: [], merges: 0 });
  const [one, two] = tasks;
  one.repository.write({ 'docs/new.md': 'new\n' });
  expect(await look()).toEqual({ found: [], read: ['one'], merges: 0 });
  renameSync(two.repository.path('docs'), two.repository.path('manual'));
  expect(await look()).toMatchObject({ found: [{ sessions: [one.id, two.id] }], read: ['two'], merges: 1 });
  expect(await look()).toMatchObject({ found: [{}], read: [], merges: 0 });
});

test.skipIf(!process.env.RECTO_TEST_NEW_GIT)('in a reftable repository the branch is shown and followed', async () => {
  const rig = await Rig.start();
  rig.sandbox.script('git', `exec ${process.env.RECTO_TEST_NEW_GIT} "$@"`);
  const main = Repository.at(
    rig.sandbox.project,
    { ...rig.sandbox.env, GIT_DEFAULT_REF_FORMAT: 'reftable' },
    { 'a.ts': 'a\n' },
  );
  const { id } = await rig.open('shell');
  expect([existsSync(main.path('.git/reftable')), (await rig.reaches(id, { branch: 'main' })).branch]).toEqual([
    true,
    'main',
  ]);
  main.git('branch', '-m', 'trunk');
  await rig.reaches(id, { branch: 'trunk' });
});
