import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { branchNameFor, isBranchName } from '@shared/branch-name';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freeBranchName } from '../../electron/git/task-branch';
import { checkRemoval, listWorktrees } from '../../electron/git/worktrees';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { seededRandom } from '../support/random';
import { Repository } from '../support/repository';

async function addTo(repository: Repository, desk = new Desk(repository), branch = 'task') {
  const checkout = await desk.open(repository);
  const { top, remarks: lacks } = await desk.writer.addWorktree(checkout, { branch });
  const listed = async () => (await listWorktrees(checkout, top))[0];
  const remove = async () => desk.writer.removeWorktree(checkout, { worktree: await listed() });
  const entries = readdirSync(top, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const files = entries
    .map(({ parentPath, name }) => relative(top, join(parentPath, name)).replaceAll(sep, '/'))
    .filter((path) => !/(^|\/)\.git/.test(path));
  return { desk, checkout, top, task: repository.in(top), listed, remove, lacks, files: files.sort() };
}

function withSubmodule(): Repository {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  repository.submodule('vendor/lib', { 'lib.c': 'c\n' });
  return repository;
}

test.each([
  ['plainly', (text: string) => text],
  ['on Windows', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])(
  'a .worktreeinclude saved %s brings what matches and is ignored, and enters only the folders that it names',
  async (_how, saved) => {
    const repository = Repository.alone({ '.gitignore': '.env\n*.local\nbuild/\nnode_modules/\nvendor/\ncerts/\n' });
    const wanted = ['.env', 'app/.env', 'certs/é/key.pem', 'conf/db.local', 'vendor/a/config.json'];
    const others = ['other.local', 'build/config.json', 'node_modules/x/.env', 'vendor/a/other.json', 'untracked.txt'];
    repository.write(Object.fromEntries([...wanted, ...others].map((path) => [path, path])));
    repository.write({
      '.worktreeinclude': saved('.env\nconf/*.local\n# keys\ncerts/\nvendor/**/config.json\nuntracked.txt\n[\n'),
    });
    expect(await addTo(repository)).toMatchObject({ files: wanted, lacks: [] });
  },
);

test('a link is not copied, and that is said', async () => {
  const repository = Repository.alone({ '.gitignore': '.env*\n', '.worktreeinclude': '.env*\n' });
  repository.write({ '.env.real': 'x' });
  symlinkSync('.env.real', repository.path('.env'));
  expect(await addTo(repository)).toMatchObject({
    files: ['.env.real', '.worktreeinclude'],
    lacks: [expect.stringContaining('.env (It is a link.)')],
  });
});

test('a submodule is there, and one that cannot be fetched is named', async () => {
  const repository = withSubmodule();
  const { top, files, remove } = await addTo(repository);
  expect(files).toContain('vendor/lib/lib.c');
  await remove();
  expect([existsSync(top), repository.git('branch', '--list', 'task')]).toEqual([false, '']);

  repository.git('config', 'submodule.vendor/lib.url', repository.path('../gone'));
  expect((await addTo(repository)).lacks).toEqual([expect.stringContaining('Its submodules could not be fetched.')]);
});

test('commits and files that only this copy of a submodule has are named before it is removed', async () => {
  const repository = withSubmodule();
  const { checkout, top } = await addTo(repository);
  const [clean] = await listWorktrees(checkout);
  const inner = repository.in(join(top, 'vendor/lib'));
  inner.commit({ 'lib.c': 'better\n' });
  repository.in(top).commit();
  await expect(checkRemoval(checkout, clean)).rejects.toThrow('such as a commit in vendor/lib');
  inner.write({ 'scratch.txt': 'x' });
  expect((await listWorktrees(checkout))[0].risks).toEqual({
    uncommitted: ['vendor/lib/scratch.txt'],
    ignored: [],
    unmerged: 1,
    submodules: ['vendor/lib'],
  });
});

test('a post-checkout hook that fails does not stop the task, and its words are passed on', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  repository.hook('post-checkout', 'echo no node_modules here; exit 127');
  expect(await addTo(repository)).toMatchObject({
    files: ['a.txt'],
    lacks: [expect.stringMatching(/hook failed.*no node_modules here/s)],
  });
});

test('a worktree that git cannot make leaves no branch behind', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n', '.gitattributes': 'a.txt filter=x\n' });
  for (const [key, value] of [
    ['smudge', 'false'],
    ['required', 'true'],
  ])
    repository.git('config', `filter.x.${key}`, value);
  await expect(addTo(repository)).rejects.toThrow('filter');
  expect([repository.git('branch', '--list', 'task'), existsSync(`${repository.dir}.worktrees`)]).toEqual(['', false]);
});

test('a name that Recto picks avoids a remote’s branch, and one that is a folder of branches', async () => {
  const upstream = Repository.alone({ 'a.txt': 'a\n' });
  upstream.git('branch', 'fix-tax');
  upstream.git('clone', '--quiet', '.', '../clone');
  const clone = upstream.in(upstream.path('../clone'));
  clone.git('branch', 'fix-tax-2/first/try');
  expect(await freeBranchName(await new Desk(clone).open(clone), 'fix-tax')).toBe('fix-tax-3');
});

test('a long name in any script has a folder that every system takes', async () => {
  const { top } = await addTo(
    Repository.alone({ 'a.txt': 'a\n' }),
    undefined,
    `${'計'.repeat(50)}/${'算'.repeat(50)}/2`,
  );
  expect(basename(top)).toBe(`${'計'.repeat(30)}${'算'.repeat(28)}-2`);
});

test('Recto takes the same names for a branch as git does, and makes no other from a prompt', () => {
  const repository = Repository.alone();
  const pieces = ['a', 'é', '計', '/', '.', '-', '.lock', '@', '{', ' ', '~', '*', '\\', 'HEAD', '_', ':'];
  const random = seededRandom(1);
  const int = (below: number) => Math.floor(random() * below);
  for (let round = 0; round < 300; round++) {
    const name = Array.from({ length: 1 + int(4) }, () => pieces[int(pieces.length)]).join('');
    const { status } = spawnSync('git', ['check-ref-format', '--branch', name], {
      cwd: repository.dir,
      env: repository.env,
    });
    // Git reads "@" as the branch that is checked out.
    expect([name, isBranchName(name)]).toEqual([name, status === 0 && name !== '@']);
    expect([name, isBranchName(branchNameFor(name))]).toEqual([name, true]);
  }
});

test.each(['--skip-worktree', '--assume-unchanged'])('an edit hidden by %s is named before a removal', async (flag) => {
  const { task, listed } = await addTo(Repository.alone({ 'a.txt': 'one\n', 'b.txt': 'b\n' }));
  task.git('update-index', flag, 'a.txt', 'b.txt');
  task.write({ 'a.txt': 'two\n' });
  expect((await listed()).risks.uncommitted).toEqual(['a.txt']);
});

test('a worktree inside the one that goes is counted, its lock is honoured, and it comes back too', async () => {
  const repository = Repository.alone({ '.gitignore': '.claude/\n' });
  const { desk, task, listed, remove } = await addTo(repository);
  task.git('worktree', 'add', '--quiet', '--lock', '-b', 'side', '.claude/worktrees/side');
  const side = task.in(task.path('.claude/worktrees/side'));
  side.write({ 'draft.txt': 'draft\n' });
  expect((await listed()).risks.uncommitted).toEqual(['.claude/worktrees/side/draft.txt']);
  await expect(remove()).rejects.toThrow(`${side.dir}, which is inside it, is locked`);
  task.git('worktree', 'unlock', side.dir);
  await remove();
  expect(repository.git('worktree', 'list').split('\n')).toHaveLength(1);
  await desk.reverseLatest();
  expect(side.git('status', '--porcelain', '--branch')).toBe('## side\n?? draft.txt');
});

test.skipIf(!existsSync('/dev/shm'))(
  'a worktree goes to a data folder on another disk and back, and no link in it is followed',
  async () => {
    const repository = withSubmodule();
    const data = mkdtempSync('/dev/shm/recto-');
    onTestFinished(() => rmSync(data, { recursive: true }));
    const { desk, task, remove } = await addTo(repository, new Desk(repository, { data }));
    repository.write({ 'node_modules/x.js': 'x' });
    symlinkSync(repository.path('node_modules'), task.path('node_modules'));
    task.in(task.path('vendor/lib')).commit({ 'lib.c': 'only here\n' });
    const [before, status] = [filesUnder(task.dir), task.git('status', '--porcelain')];
    await remove();
    expect([existsSync(task.dir), repository.read('node_modules/x.js')]).toEqual([false, 'x']);
    await desk.reverseLatest();
    expect([filesUnder(task.dir), task.git('status', '--porcelain')]).toEqual([before, status]);
    await desk.writer.forget(await remove());
    expect([readdirSync(join(data, 'writes')).length, repository.read('node_modules/x.js')]).toEqual([2, 'x']);
  },
);

test('a worktree over the limit goes to the trash, and is a worktree again once it is put back', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  const { desk, task, remove } = await addTo(repository);
  task.write({ 'huge.bin': '' });
  truncateSync(task.path('huge.bin'), 3 * 2 ** 30);
  await remove();
  await expect(desk.reverseLatest()).rejects.toThrow('back from the trash first');
  repository.write({ '../bakery.worktrees/other': '' });
  renameSync(join(repository.env.HOME, 'data/trash/task'), task.dir);
  await desk.reverseLatest();
  expect([task.git('status', '--porcelain', '--branch'), statSync(task.path('huge.bin')).size]).toEqual([
    '## task\n?? huge.bin',
    3 * 2 ** 30,
  ]);
});

test('what is kept goes after 30 days, and not before', async () => {
  const { desk, remove } = await addTo(Repository.alone({ 'a.txt': 'a\n' }));
  await remove();
  const start = Date.now();
  const clock = vi.spyOn(Date, 'now');
  onTestFinished(() => clock.mockRestore());
  const keptAfter = async (days: number) => {
    clock.mockReturnValue(start + days * 86_400_000);
    await desk.writer.sweep();
    return (await desk.writer.list()).length;
  };
  expect([await keptAfter(29), await keptAfter(31)]).toEqual([1, 0]);
});
