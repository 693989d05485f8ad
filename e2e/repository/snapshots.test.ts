import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { baseOf } from '../../electron/git/base';
import { rehearse } from '../../electron/git/merges';
import { fileAt, pathOf } from '../../electron/git/names';
import { asCommit } from '../../electron/git/objects';
import { Snapshots } from '../../electron/git/snapshots';
import { changesWithHunks } from '../../electron/git/tree-diff';
import { writeFile } from '../support/agent-homes';
import { seededRandom } from '../support/random';
import { lines, Repository } from '../support/repository';
import { canBeNamed, HUGE_BYTES, isWindows, shWord } from '../support/system';

function snapshotsFor({ env }: Repository): Snapshots {
  return new Snapshots(join(env.HOME, isWindows ? 'snap; shots' : 'snap: shots'), async () => env);
}

async function changesIn(repository: Repository, { maxBytes = 1 << 24, ignoresWhitespace = false } = {}) {
  const snapshots = snapshotsFor(repository);
  const checkout = await snapshots.open(repository.dir);
  const [{ tree }, base] = await Promise.all([snapshots.take(checkout), baseOf(checkout, [])]);
  return changesWithHunks(checkout, { from: base.commit, to: tree, ignoresWhitespace }, maxBytes);
}

const summary = async (repository: Repository) =>
  (await changesIn(repository)).map(({ path, added, removed }) => `${path} +${added} -${removed}`);

const NAMES = [
  'a.txt',
  'b/c.ts',
  'plan b/run.sh',
  'résumé.md',
  '日本/語.txt',
  'tab\there',
  'new\nline',
  '"quoted"',
  '-dash',
  ':(top)x',
  'st*r',
  'back\\slash',
  'caf\xe9.bin',
  'd',
  'd/e',
]
  .map((name) => (name.endsWith('.bin') ? name : Buffer.from(name).toString('latin1')))
  .filter(canBeNamed);

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])(
  'a generated repository reads as git diff --numstat does (seed %i)',
  async (seed) => {
    const random = seededRandom(seed * 7919);
    const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
    const repository = Repository.alone({
      '.gitignore': 'ignored*\n',
      '.gitattributes': seed % 3 ? '' : '* text=auto\n',
    });
    const at = (name: string) => fileAt(repository.dir, name);
    const content = () =>
      pick([
        () => lines(30, { [1 + Math.floor(random() * 30)]: `edit ${random()}` }),
        () => lines(5).replaceAll('\n', '\r\n'),
        () => 'no end of line',
        () => '',
        () => Buffer.from([0, 1, 2, Math.floor(random() * 255)]),
        () => Buffer.from('caf\xe9\n-- x\n++ y\rdiff --git a/z b/z\n@@ -1 +1 @@\n', 'latin1'),
      ])();
    const write = (name: string) => {
      mkdirSync(at(name.replace(/[^/]*$/, '')), { recursive: true });
      rmSync(at(name), { force: true, recursive: true });
      writeFileSync(at(name), content());
    };
    const edits = [
      write,
      write,
      write,
      (name) => rmSync(at(name), { recursive: true }),
      (name) => renameSync(at(name), at(pick(NAMES))),
      (name) => chmodSync(at(name), 0o755),
      (name) => [rmSync(at(name), { force: true }), symlinkSync('b', at(name))],
      (name) => write(`ignored-${name.length}`),
      () => repository.git('add', '--all'),
    ];
    for (const round of ['committed', 'left']) {
      for (let count = 0; count < 25; count++) {
        try {
          pick(round === 'committed' && count < 12 ? [write] : edits)(pick(NAMES));
        } catch {
          // The file is not there, or a folder is in its way.
        }
      }
      if (round === 'committed') repository.commit();
    }

    const changes = await changesIn(repository);
    repository.git('add', '--all');
    const numstat = execFileSync('git', ['diff', '--cached', '--numstat', '-M', '-z'], {
      cwd: repository.dir,
      env: repository.env,
    });
    const expected = [...numstat.toString('latin1').matchAll(/(\S+)\t(\S+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)];
    expect(changes.length).toBeGreaterThan(0);
    expect(
      changes.map(({ path, kind, added, removed }) =>
        kind === 'binary' ? `- - ${path}` : `${added} ${removed} ${path}`,
      ),
    ).toEqual(expected.map(([, added, removed, name]) => `${added} ${removed} ${pathOf(name)}`));
    for (const { hunks, added, removed, path } of changes) {
      const count = (sign: string) => hunks.split('\n').filter((line) => line.startsWith(sign)).length;
      expect([path, count('+'), count('-')]).toEqual([path, added, removed]);
    }
  },
);

test('looking writes nothing in the repository, and runs none of its hooks, filters or drivers', async () => {
  const repository = Repository.alone({ 'a.txt': lines(3), '.gitattributes': '* filter=x=y diff=x merge=x\n' });
  const other = repository.worktree('other');
  other.commit({ 'a.txt': lines(3, { 1: 'theirs' }) });
  repository.git('update-index', '--split-index');
  const ran = join(repository.env.HOME, 'ran');
  for (const name of ['post-index-change', 'reference-transaction']) repository.hook(name, `touch ${shWord(ran)}`);
  for (const key of [
    'filter.x=y.clean',
    'filter.x=y.process',
    'diff.x.textconv',
    'diff.x.command',
    'diff.external',
    'merge.x.driver',
    'core.fsmonitor',
    'gpg.program',
  ])
    repository.git('config', key, `touch ${shWord(ran)}`);
  for (const key of ['filter.x=y.required', 'core.splitIndex', 'commit.gpgSign']) repository.git('config', key, 'true');
  repository.write({ 'a.txt': lines(3, { 1: 'ours' }), 'new.txt': 'new\n' });
  const before = repository.fingerprint();

  expect(await summary(repository)).toEqual(['a.txt +1 -1', 'new.txt +1 -0']);
  const snapshots = snapshotsFor(repository);
  const checkout = await snapshots.open(repository.dir);
  const commit = await asCommit(checkout, (await snapshots.take(checkout)).tree, ['HEAD']);
  expect((await rehearse(checkout.look, commit, 'other')).conflicts).toEqual(['a.txt']);
  expect([repository.fingerprint(), existsSync(ran)]).toEqual([before, false]);
});

test('a file over the limit is listed by its size, and its bytes are in no snapshot', async () => {
  const repository = Repository.alone({ 'grown.log': 'small\n', 'committed.bin': Buffer.alloc(6 << 20, 'x') });
  repository.write({ 'huge.bin': '', 'a.txt': 'a\n' });
  for (const name of ['huge.bin', 'grown.log']) truncateSync(repository.path(name), HUGE_BYTES);
  rmSync(repository.path('committed.bin'));
  expect(await changesIn(repository)).toMatchObject([
    { path: 'a.txt', kind: 'text', hunks: '@@ -0,0 +1 @@\n+a\n' },
    { path: 'committed.bin', kind: 'unread', status: 'deleted', before: { bytes: 6 << 20 }, hunks: '' },
    { path: 'grown.log', kind: 'unread', status: 'modified', after: { bytes: HUGE_BYTES } },
    { path: 'huge.bin', kind: 'unread', status: 'added', added: 0 },
  ]);
});

test('images, generated files, whitespace and a change past the budget are each told apart', async () => {
  const repository = Repository.alone({
    'a.ts': 'if (a) b;\n',
    '.gitattributes': 'api.ts linguist-generated\nyarn.lock -linguist-generated\n',
  });
  repository.write({
    'a.ts': '  if (a)  b;\n',
    'api.ts': lines(200),
    'logo.png': Buffer.from([0, 1]),
    'package-lock.json': '{}\n',
    'yarn.lock': 'x\n',
  });
  const changes = await changesIn(repository, { maxBytes: 1000, ignoresWhitespace: true });
  expect(changes.filter(({ added, kind }) => added > 0 || kind !== 'text')).toMatchObject([
    { path: 'api.ts', isGenerated: true, hunks: undefined },
    { path: 'logo.png', kind: 'image', after: { bytes: 2 } },
    { path: 'package-lock.json', isGenerated: true },
    { path: 'yarn.lock', isGenerated: false },
  ]);
});

test('an edit is seen even if it keeps the file’s size, and comes within the same second', async () => {
  const repository = Repository.alone({ 'a.txt': 'one\n' });
  const snapshots = snapshotsFor(repository);
  const checkout = await snapshots.open(repository.dir);
  const trees = [];
  for (const text of ['three\n', 'seven\n']) {
    repository.write({ 'a.txt': text });
    trees.push((await snapshots.take(checkout)).tree);
  }
  expect(trees[0]).not.toBe(trees[1]);
});

test('a snapshot that builds on the last is the one that git itself would make', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n', 'dir/b.txt': 'b\n' });
  const snapshots = snapshotsFor(repository);
  const checkout = await snapshots.open(repository.dir);
  // So that every file counts as settled, and is read again only if it is written.
  const { now } = Date;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 10_000);
  onTestFinished(() => clock.mockRestore());
  const remove = (name: string) => rmSync(repository.path(name), { recursive: true });
  for (const step of [
    () => repository.write({ 'new.txt': 'n\n', 'out/x.js': 'x\n', 'a.txt': 'edited\n' }),
    () => remove('new.txt'),
    () => repository.write({ '.gitignore': 'out/\n' }),
    () => [remove('dir'), repository.write({ dir: 'a file\n' })],
    () => [remove('dir'), repository.write({ 'dir/b.txt': 'b\n' })],
    () => Repository.at(repository.path('nested'), repository.env, { 'c.txt': 'c\n' }),
    () => remove('nested/.git'),
    () => repository.git('add', '--force', 'out'),
    () => repository.git('stash', '--quiet'),
    () => renameSync(repository.path('dir'), repository.path('dir.off')),
    () => renameSync(repository.path('dir.off'), repository.path('dir')),
  ]) {
    step();
    const own = new Repository(repository.dir, {
      ...repository.env,
      GIT_INDEX_FILE: join(repository.env.HOME, 'index'),
    });
    const { tree } = await snapshots.take(checkout);
    cpSync(repository.path('.git/index'), own.env.GIT_INDEX_FILE, { preserveTimestamps: true });
    own.git('add', '--all');
    expect(tree, String(step)).toBe(own.git('write-tree'));
  }
});

test('with no commit yet, everything is new', async () => {
  const repository = Repository.alone();
  repository.write({ 'a.txt': 'a\n' });
  expect(await summary(repository)).toEqual(['a.txt +1 -0']);
});

test('a nested repository is one entry, and an agent’s own worktree inside the checkout is none', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  const nested = Repository.at(repository.path('vendor/lib'), repository.env, { 'lib.c': 'c\n' });
  Repository.at(repository.path('empty'), repository.env).write({ 'x.txt': 'x\n' });
  repository.git('worktree', 'add', '--quiet', '-b', 'side', '.claude/worktrees/side');
  const side = repository.in(repository.path('.claude/worktrees/side'));
  for (const each of [nested, side]) each.write({ 'fruit.txt': 'fig\n' });
  expect(await changesIn(repository)).toMatchObject([{ path: 'vendor/lib', kind: 'repository' }]);
  for (const each of [nested, side]) expect(await summary(each)).toEqual(['fruit.txt +1 -0']);
});

test('a worktree’s changes are its own after a rebase onto a remote or a local base, and during a merge or rebase', async () => {
  const upstream = Repository.alone({ 'a.txt': 'a\n' });
  upstream.git('clone', '--quiet', '.', '../clone');
  const clone = upstream.in(upstream.path('../clone'));
  const topic = clone.worktree('topic');
  topic.commit({ 'mine.txt': 'mine\n' });
  upstream.commit({ 'theirs.txt': 'theirs\n' });
  topic.git('fetch', '--quiet');
  topic.git('rebase', '--quiet', 'origin/main');
  expect(await summary(topic)).toEqual(['mine.txt +1 -0']);

  clone.git('merge', '--quiet', 'origin/main');
  clone.commit({ 'local.txt': 'local\n' });
  topic.git('rebase', '--quiet', 'main');
  expect(await summary(topic)).toEqual(['mine.txt +1 -0']);

  clone.commit({ 'mine.txt': 'clash\n', 'later.txt': 'later\n' });
  for (const step of ['merge', 'rebase']) {
    expect(() => topic.git(step, 'main')).toThrow();
    expect(await summary(topic), step).toEqual(['mine.txt +4 -0']);
    topic.git(step, '--abort');
  }
});

test('in a bare repository’s worktree, commits and drafts both count; the bare folder itself is refused', async () => {
  const upstream = Repository.alone({ 'a.txt': 'a\n' });
  upstream.git('clone', '--quiet', '--bare', '.', '../bare.git');
  const bare = upstream.in(upstream.path('../bare.git'));
  const topic = bare.worktree('topic');
  topic.commit({ 'mine.txt': 'mine\n' });
  topic.write({ 'draft.txt': 'draft\n' });
  expect(await summary(topic)).toEqual(['draft.txt +1 -0', 'mine.txt +1 -0']);
  await expect(summary(bare)).rejects.toThrow('is a bare repository');
});

test('outside a repository, or with no git, it says so', async () => {
  const repository = Repository.alone();
  const { HOME } = repository.env;
  mkdirSync(join(HOME, '.git'));
  await expect(summary(repository.in(HOME))).rejects.toThrow(`${HOME} is not in a git repository.`);
  const withStub = new Repository(repository.dir, { HOME, PATH: join(HOME, 'bin') });
  await expect(summary(withStub)).rejects.toThrow('git is not installed');
});

test.skipIf(isWindows)('with too old a git, it says so', async () => {
  const repository = Repository.alone();
  const { HOME } = repository.env;
  const withStub = new Repository(repository.dir, { HOME, PATH: join(HOME, 'bin') });
  writeFile(join(HOME, 'bin', 'git'), '#!/bin/sh\necho git version 2.9.5\n', 0o755);
  await expect(summary(withStub)).rejects.toThrow('needs git 2.31 or later, and this is 2.9.5.');
});
