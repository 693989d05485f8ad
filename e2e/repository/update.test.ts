import { chmodSync, existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { hasLfs, lines, Repository } from '../support/repository';
import { isWindows } from '../support/system';
import { holdIn, signWithStandIn, stateOf, stop, withTask } from './landing-support';

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const collectGarbage = (repository: Repository) =>
  repository.git('-c', 'gc.reflogExpire=now', '-c', 'gc.reflogExpireUnreachable=now', 'gc', '--quiet', '--prune=now');

describe.each([
  ['fast-forward', 'task is now level with main.', 0],
  ['merge', 'Merged main into task.', 2],
  ['rebase', 'Rebased task onto main.', 1],
])('an update by %s', (method, summary, ownCommits) => {
  function world(files: Record<string, string> = {}) {
    const made = withTask(files);
    if (method !== 'fast-forward') made.task.commit({ 'own.txt': 'o\n' });
    if (method === 'rebase') made.main.git('config', 'pull.rebase', 'true');
    return made;
  }

  test('git still sees an edit of the same size that was made in the second of a git add', async () => {
    const { main, task, desk } = world({ 'quick.txt': 'old\n' });
    main.commit({ 'new.txt': 'n\n' });
    main.git('config', 'core.trustctime', 'false');
    const then = new Date('2020-01-01');
    const write = (text: string) => [task.write({ 'quick.txt': text }), utimesSync(task.path('quick.txt'), then, then)];
    write('one\n');
    task.git('add', 'quick.txt');
    write('two\n');
    utimesSync(task.git('rev-parse', '--git-path', 'index'), then, then);
    expect(await desk.update(task)).toMatchObject({ summary });
    expect(task.git('status', '--short')).toBe('MM quick.txt');
  });

  test.skipIf(isWindows)('keeps uncommitted work as it was, and is undone and redone after git gc', async () => {
    const text = lines(20);
    const { main, task, desk } = world({
      '.gitattributes': '* text=auto\n',
      'both.txt': text,
      'dos.txt': text,
      'old.txt': text.replaceAll('line', 'row'),
      'private.txt': 'p\n',
      'gone/x.txt': 'x\n',
    });
    signWithStandIn(main);
    main.git('mv', 'old.txt', 'renamed.txt');
    main.git('rm', '-rq', 'gone');
    main.commit({
      'both.txt': lines(20, { 1: 'main' }),
      'dos.txt': lines(20, { 1: 'main' }),
      'private.txt': 'q\n',
      'new/n.txt': 'n\n',
    });
    task.write({
      'both.txt': lines(20, { 10: 'staged' }),
      'dos.txt': crlf(lines(20, { 9: 'dos' })),
      'meant.txt': 'm\n',
    });
    task.git('add', 'both.txt', 'dos.txt');
    task.git('add', '-N', 'meant.txt');
    const moved = crlf(`${text.replaceAll('line', 'row')}more\n`);
    task.write({ 'both.txt': lines(20, { 10: 'staged', 20: 'on disk' }), 'old.txt': moved, 'new/mine.txt': 'u\n' });
    rmSync(task.path('a.txt'));
    for (const name of ['both.txt', 'private.txt']) chmodSync(task.path(name), 0o600);
    const before = stateOf(main, task);

    expect(await desk.update(task)).toMatchObject({ isDone: true, summary });
    expect(task.git('rev-list', '--left-right', '--count', 'main...task')).toBe(`0\t${ownCommits}`);
    expect(task.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig');
    expect(task.git('status', '--porcelain').split('\n')).toEqual([
      ' D a.txt',
      'MM both.txt',
      'M  dos.txt',
      ' A meant.txt',
      ' M renamed.txt',
      '?? new/mine.txt',
    ]);
    expect(filesUnder(task.dir)).toMatchObject({
      'both.txt': `file 600 ${lines(20, { 1: 'main', 10: 'staged', 20: 'on disk' })}`,
      'dos.txt': `file 644 ${crlf(lines(20, { 1: 'main', 9: 'dos' }))}`,
      'renamed.txt': `file 644 ${moved}`,
      'private.txt': 'file 600 q\n',
    });
    expect(`${task.git('show', ':both.txt')}\n`).toBe(lines(20, { 1: 'main', 10: 'staged' }));
    expect([existsSync(task.path('gone')), task.git('stash', 'list')]).toEqual([false, '']);
    expect(await desk.writer.list()).toMatchObject([{ kind: 'update', subject: 'task from main' }]);
    expect(await desk.update(task)).toMatchObject(stop('task has all of main already'));

    const after = stateOf(main, task);
    for (const expected of [before, after, before]) {
      collectGarbage(main);
      await desk.reverseLatest();
      expect(stateOf(main, task)).toEqual(expected);
      main.git('fsck', '--no-reflogs');
    }
  });

  test.each([
    ['an edit', { 'a.txt': lines(9, { 2: 'task' }) }, 'Uncommitted work conflicts with main in a.txt.'],
    ['an untracked file', { 'new.txt': 'mine\n' }, 'Uncommitted work conflicts with main in new.txt.'],
    ['a file where a folder comes', { docs: 'mine\n' }, 'Uncommitted work conflicts with main in docs.'],
    ['an ignored file', { '.env': 'REAL=1\n' }, 'task has its own .env, which git ignores'],
  ])('changes nothing if it meets %s', async (_what, own, words) => {
    const { main, task, desk } = world({ '.gitignore': '.env\n' });
    main.commit({
      '.gitignore': '',
      '.env': 'sample\n',
      'a.txt': lines(9, { 2: 'main' }),
      'new.txt': 'n\n',
      'docs/d.txt': 'd\n',
    });
    task.write(own);
    const before = stateOf(main, task);
    expect(await desk.update(task)).toMatchObject({ ...stop(words), request: expect.stringContaining(words) });
    expect([stateOf(main, task), await desk.writer.list()]).toEqual([before, []]);
    expect(readdirSync(main.path('.git/worktrees/task')).filter((name) => name.startsWith('recto'))).toEqual([]);
  });
});

test.each([
  ['false', /^Merge main into this branch\. task conflicts with main in a\.txt\..*Keep all uncommitted work/],
  ['true', /^Rebase this branch onto main\. The commit \w+ “Change a\.txt” conflicts with main in a\.txt\./],
])('with pull.rebase %s, a conflict in commits changes nothing and gives a request', async (value, request) => {
  const { main, task, desk } = withTask();
  main.git('config', 'pull.rebase', value);
  main.commit({ 'a.txt': 'main\n' });
  task.commit({ 'a.txt': 'task\n' });
  const before = stateOf(main, task);
  expect(await desk.update(task)).toMatchObject({ isDone: false, request: expect.stringMatching(request) });
  expect(stateOf(main, task)).toEqual(before);
});

test.each([
  [{ 'pull.rebase': 'true', 'branch.main.rebase': 'false' }, undefined, 'Merged main into task.'],
  [{ 'branch.main.rebase': 'false', 'branch.task.rebase': 'merges' }, undefined, 'Rebased task onto main.'],
  [
    { 'pull.rebase': 'true' },
    'refs/remotes/origin/task',
    'Merged main into task. A rebase would have rewritten commits that are on origin/task too.',
  ],
  [
    { 'pull.rebase': 'true' },
    'refs/heads/stacked',
    'Merged main into task. A rebase would have rewritten commits that are on stacked too.',
  ],
])('an update goes by %o, and rewrites no commit that is on %s', async (settings, ref, summary) => {
  const { main, task, desk } = withTask();
  for (const setting of Object.entries(settings)) main.git('config', ...setting);
  main.commit({ 'main.txt': 'm\n' });
  task.commit({ 'one.txt': '1\n' });
  if (ref) task.git('update-ref', ref, 'HEAD');
  task.commit({ 'two.txt': '2\n' });
  expect((await desk.update(task)).summary).toBe(summary);
});

test('an update merges where a rebase would drop what was changed in an earlier merge', async () => {
  const { main, task, desk } = withTask();
  main.git('config', 'pull.rebase', 'true');
  task.commit({ 'one.txt': '1\n' });
  main.commit({ 'main.txt': 'm\n' });
  task.git('merge', '--quiet', '--no-commit', 'main');
  task.commit({ 'mended.txt': 'x\n' });
  main.commit({ 'more.txt': 'm\n' });
  expect([(await desk.update(task)).summary, task.read('mended.txt')]).toEqual([
    expect.stringContaining('would have dropped'),
    'x\n',
  ]);
});

test('an update stops on another branch, in a half-done merge or rebase, and for an obstacle, however late', async () => {
  const { main, task, desk } = withTask();
  main.commit({ 'main.txt': 'm\n' });
  const before = stateOf(main, task);
  expect(await desk.update(task, { branch: 'other' })).toMatchObject(stop('has left other'));
  for (const asked of [1, 2, 3]) {
    let count = 0;
    const obstacle = () => (++count === asked ? 'Claude Code is working.' : undefined);
    const { summary } = await desk.update(task, { obstacle });
    expect([summary, stateOf(main, task)]).toEqual(['Claude Code is working. Nothing was changed.', before]);
  }
  main.commit({ 'a.txt': 'main\n' });
  task.commit({ 'a.txt': 'task\n' });
  task.mergeWithConflict('main');
  expect(await desk.update(task)).toMatchObject(stop('A merge is half done'));
  task.git('merge', '--abort');
  expect(() => task.git('rebase', 'main')).toThrow();
  expect(await desk.update(task, { branch: 'task' })).toMatchObject(stop('A rebase is half done'));
});

test('hooks that are among the ignored files see the merged files and their tools, and post-merge sees the task', async () => {
  const { main, task, desk } = withTask({ '.gitignore': 'tools/\n' });
  main.commit({ 'main.txt': 'merged\n' });
  task.commit({ 'own.txt': 'o\n' });
  const hooks = {
    'pre-merge-commit': 'cat main.txt tools/word',
    'commit-msg': 'echo Checked >> "$1"',
    'post-merge': 'git diff --name-only ORIG_HEAD HEAD >> tools/new',
  };
  for (const [name, body] of Object.entries(hooks)) {
    task.write({ [`tools/${name}`]: `#!/bin/sh\n${body}\n`, 'tools/word': 'found\n' });
    chmodSync(task.path(`tools/${name}`), 0o755);
  }
  main.git('config', 'core.hooksPath', 'tools');
  expect(await desk.update(task)).toMatchObject({ isDone: true, output: expect.stringContaining('merged\nfound') });
  expect([task.git('log', '-1', '--format=%B'), task.read('tools/new')]).toEqual([
    expect.stringContaining('Checked'),
    'main.txt\n',
  ]);
});

test.skipIf(isWindows).each(['Stop', 'a restart', 'a commit'])(
  '%s during an update’s hook leaves the task as it is',
  async (what) => {
    const { main, task, desk } = withTask();
    main.commit({ 'main.txt': 'm\n' });
    task.commit({ 'own.txt': 'o\n' });
    const [before, hook] = [stateOf(main, task), holdIn(main, 'pre-merge-commit')];
    const updating = desk.update(task);
    await hook.reached(desk);
    if (what === 'Stop') await desk.writer.stop(desk.writer.running[0].id);
    else if (what === 'a restart') {
      const next = new Desk(main);
      await next.writer.recover();
      expect(next.warnings).toEqual([expect.stringMatching(/^An update \(task from main\).*It was not made/)]);
    } else {
      task.commit({ 'theirs.txt': 't\n' });
      hook.release();
    }
    expect(await updating).toMatchObject(stop('Nothing was changed'));
    if (what === 'a commit') expect(task.git('ls-files')).toBe('a.txt\nown.txt\ntheirs.txt');
    else expect([stateOf(main, task), hook.isRunning()]).toEqual([before, false]);
  },
);

test('new files are written by the base’s new attributes, with a filter that is a script of the project’s', async () => {
  const { main, task, desk } = withTask({ 'decode.sh': 'base64 -d\n' });
  main.git('config', 'filter.coded.clean', 'base64');
  main.git('config', 'filter.coded.smudge', 'sh decode.sh');
  main.commit({
    '.gitattributes': '*.secret filter=coded\n*.bat eol=crlf\n',
    'k.secret': 'key\n',
    'make.bat': 'a\r\n',
  });
  await desk.update(task);
  expect([task.read('k.secret'), task.read('make.bat'), task.git('status', '--porcelain')]).toEqual([
    'key\n',
    'a\r\n',
    '',
  ]);
});

test.skipIf(!hasLfs)('an update brings LFS files, and not their pointers', async () => {
  const { main, task, desk } = withTask();
  main.useLfs();
  main.commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': 'large\n' });
  task.commit({ 'own.txt': 'o\n' });
  await desk.update(task);
  expect([task.read('a.bin'), task.git('status', '--porcelain')]).toEqual(['large\n', '']);
});

test('a sparse checkout stays sparse, and a partial clone fetches what it needs', async () => {
  const origin = Repository.alone({ 'in/a.txt': lines(9), 'out/b.txt': 'b\n' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = origin.in(join(origin.env.HOME, 'clone'));
  origin.git('clone', '--quiet', '--filter=blob:none', '--sparse', `file://${origin.dir}`, clone.dir);
  clone.git('sparse-checkout', 'set', 'in');
  clone.commit({ 'in/own.txt': 'o\n' });
  clone.write({ 'in/a.txt': lines(9, { 9: 'mine' }) });
  origin.commit({ 'in/a.txt': lines(9, { 1: 'main' }), 'out/b.txt': 'c\n', 'out/new.txt': 'n\n' });
  clone.git('fetch', '--quiet');
  const desk = new Desk(origin);
  expect(await desk.update(clone, desk.updateOrder(clone, 'origin/main'))).toMatchObject({ isDone: true });
  expect([clone.read('in/a.txt'), existsSync(clone.path('out')), clone.git('status', '--porcelain')]).toEqual([
    lines(9, { 1: 'main', 9: 'mine' }),
    false,
    ' M in/a.txt',
  ]);
});

test('the base’s edit follows a file that has been moved and not committed, and an undo takes it out again', async () => {
  const { main, task, desk } = withTask({ 'old.txt': lines(20) });
  main.commit({ 'old.txt': lines(20, { 2: 'theirs' }) });
  rmSync(task.path('old.txt'));
  task.write({ 'new.txt': lines(20, { 18: 'mine' }) });
  expect(await desk.update(task)).toMatchObject({ isDone: true });
  expect(task.read('new.txt')).toBe(lines(20, { 2: 'theirs', 18: 'mine' }));
  expect(existsSync(task.path('old.txt'))).toBe(false);
  await desk.reverseLatest();
  expect(task.read('new.txt')).toBe(lines(20, { 18: 'mine' }));
});

test('a submodule that the base has moved is named, and is no conflict the next time', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n' });
  const lib = main.submodule('lib', { 'lib.c': 'c\n' });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  task.git('submodule', 'update', '--quiet', '--init');
  for (const text of ['d\n', 'e\n']) {
    lib.commit({ 'lib.c': text });
    main.commit();
    expect(await desk.update(task)).toMatchObject({ isDone: true, summary: expect.stringContaining('there for lib.') });
  }
  expect([task.git('rev-parse', ':lib'), task.read('lib/lib.c')]).toEqual([lib.git('rev-parse', 'HEAD'), 'c\n']);
});
