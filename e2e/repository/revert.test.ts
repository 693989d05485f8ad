import { spawn } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { hasLfs, lines, Repository } from '../support/repository';
import { HUGE_BYTES, isWindows } from '../support/system';

const crlf = (text: string) => text.replaceAll('\n', '\r\n');

/** Makes a change in a turn, and gives the way to take it back. */
async function changed(
  start: Repository | Record<string, string | Uint8Array>,
  change: (repository: Repository) => unknown,
) {
  const repository = start instanceof Repository ? start : Repository.alone(start);
  const desk = new Desk(repository);
  const turn = await desk.turn(repository, () => change(repository));
  const revert = async (hunk?, scope = turn) =>
    desk.writer.revert(await desk.open(repository), 'it', { ...scope, hunk });
  return { repository, desk, turn, revert };
}

test('edits, new files, deletions, renames, modes and links all go back, and the index is left alone', async () => {
  const files = {
    'a.txt': lines(5),
    'old.txt': lines(20),
    'gone/b.bin': Buffer.from([0, 255]),
    'run.sh': 'x\n',
    link: 'a file\n',
    swap: 'a file too\n',
  };
  const { repository, revert } = await changed(files, (each) => {
    for (const name of ['gone', 'link', 'swap']) rmSync(each.path(name), { recursive: true });
    each.write({ 'a.txt': 'other\n', 'new/deep/c.txt': 'c\n', 'swap/inner.txt': 'inner\n' });
    renameSync(each.path('old.txt'), each.path('renamed.txt'));
    chmodSync(each.path('run.sh'), 0o755);
    symlinkSync('a.txt', each.path('link'));
  });
  const index = readFileSync(repository.path('.git/index'));
  await revert();
  expect(readFileSync(repository.path('.git/index'))).toEqual(index);
  expect([repository.git('status', '--porcelain'), existsSync(repository.path('new'))]).toEqual(['', false]);
});

test('one hunk goes back, and the file keeps its other bytes, its line ends and its permissions', async () => {
  const saved = (replaced = {}) =>
    Buffer.from(lines(20, { 10: 'caf\xe9', ...replaced }).replaceAll('\n', '\r\n'), 'latin1');
  const { repository, revert } = await changed({ 'a.txt': saved(), '.gitattributes': '* text eol=crlf\n' }, (each) => {
    each.write({ 'a.txt': saved({ 2: 'first', 18: 'second\nand more' }) });
    chmodSync(each.path('a.txt'), 0o600);
  });
  await revert({ before: { start: 14, end: 20 }, after: { start: 14, end: 21 } });
  expect([readFileSync(repository.path('a.txt')), statSync(repository.path('a.txt')).mode & 0o777]).toEqual([
    saved({ 2: 'first' }),
    isWindows ? 0o666 : 0o600,
  ]);
});

test('a later edit elsewhere in the file is kept', async () => {
  const { repository, revert } = await changed({ 'a.txt': lines(20) }, (each) =>
    each.write({ 'a.txt': lines(20, { 2: 'agent' }) }),
  );
  repository.write({ 'a.txt': lines(20, { 2: 'agent', 18: 'mine' }) });
  await revert();
  expect(repository.read('a.txt')).toBe(lines(20, { 18: 'mine' }));
});

test.each([
  ['the same lines', (each) => each.write({ 'z.txt': lines(5, { 2: 'mine' }) }), 'z.txt has a later edit'],
  ['a new file', (each) => each.write({ 'new.txt': 'mine\n' }), 'new.txt has a later edit'],
  [
    'an ignored file in a deleted one’s place',
    (each) => each.write({ '.git/info/exclude': 'b.txt\n', 'dir/b.txt': 'mine\n' }),
    'dir/b.txt is there again',
  ],
  ['a link in a folder’s place', (each) => symlinkSync(each.env.HOME, each.path('dir')), 'dir is no longer a folder'],
])('a later edit to %s refuses the whole revert', async (_what, edit, refusal) => {
  const { repository, revert } = await changed({ 'a.txt': 'a\n', 'dir/b.txt': 'b\n', 'z.txt': lines(5) }, (each) => {
    each.git('rm', '--quiet', 'dir/b.txt');
    each.write({ 'a.txt': 'agent\n', 'new.txt': 'agent\n', 'z.txt': lines(5, { 2: 'agent' }) });
  });
  edit(repository);
  await expect(revert()).rejects.toThrow(refusal);
  expect(repository.read('a.txt')).toBe('agent\n');
});

test.each([
  ['text=auto', { '.gitattributes': '* text=auto\n' }, 'false', crlf],
  ['autocrlf=input', {}, 'input', crlf],
  ['autocrlf=true', {}, 'true', String],
  ['no rule, in UTF-16', {}, 'false', (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le').swap16()],
])('under %s, a hunk, a file and their undos keep the file’s own line ends', async (_rule, files, autocrlf, saved) => {
  const start = Repository.alone(files);
  start.git('config', 'core.autocrlf', autocrlf);
  start.commit({ 'a.txt': saved(lines(30)) });
  const edited = saved(lines(30, { 2: 'first', 28: 'second' }));
  const { repository, desk, revert } = await changed(start, (each) => each.write({ 'a.txt': edited }));
  const holds = (content) => expect(readFileSync(repository.path('a.txt'))).toEqual(Buffer.from(content));
  await revert({ before: { start: 0, end: 5 }, after: { start: 0, end: 5 } });
  holds(saved(lines(30, { 28: 'second' })));
  await desk.reverseLatest();
  holds(edited);
  await revert(undefined, await desk.all(repository));
  holds(saved(lines(30)));
  expect(repository.git('status', '--porcelain')).toBe('');
});

test.each([
  ['two-way', 'base64', 'base64 -d', 'password one\n'],
  ['one-way', 'sed /^output/d', 'cat', 'password one\noutput 1\n'],
  ...(hasLfs ? [['LFS', '', '', 'password one\n']] : []),
])(
  'a file with a %s filter is reverted, and brought back after a restart and git gc',
  async (_kind, clean, smudge, text) => {
    const start = Repository.alone({ '.gitattributes': `s.txt filter=${clean ? 'x' : 'lfs'}\n` });
    if (clean)
      for (const setting of Object.entries({ 'filter.x.clean': clean, 'filter.x.smudge': smudge }))
        start.git('config', ...setting);
    else start.useLfs();
    start.commit({ 's.txt': text });
    const { repository, revert } = await changed(start, (each) => each.write({ 's.txt': 'password two\n' }));
    repository.git('add', 's.txt');
    await revert();
    expect(repository.read('s.txt')).toBe(text);
    repository.commit();
    repository.git('gc', '--quiet', '--prune=now');
    const restarted = new Desk(repository);
    await restarted.reverseLatest();
    expect(repository.read('s.txt')).toBe('password two\n');
    await restarted.reverseLatest();
    expect(repository.read('s.txt')).toBe(text);
  },
);

test('a file that is being written is not reverted, and there is then nothing to undo', async () => {
  const { repository, turn } = await changed({ 'a.txt': lines(30) }, (each) =>
    each.write({ 'a.txt': lines(30, { 2: 'x' }) }),
  );
  const appender = spawn(process.execPath, ['-e', "setInterval(() => fs.appendFileSync('a.txt', 'more\\n'), 15)"], {
    cwd: repository.dir,
  });
  onTestFinished(() => void appender.kill());
  await expect.poll(() => repository.read('a.txt')).toContain('more');
  const desk = new Desk(repository, { quietMs: 1000 });
  await expect(desk.writer.revert(await desk.open(repository), 'it', turn)).rejects.toThrow(
    'a.txt is being written just now',
  );
  expect([await desk.writer.list(), await desk.writer.revertsIn(repository.dir)]).toEqual([[], {}]);
});

test('an undo keeps what was written after its revert; where they meet, the old file can still be had', async () => {
  const { repository, desk, revert } = await changed({ 'a.txt': lines(30) }, (each) =>
    each.write({ 'a.txt': lines(30, { 2: 'agent' }) }),
  );
  await revert();
  appendFileSync(repository.path('a.txt'), 'later\n');
  await desk.reverseLatest();
  expect(repository.read('a.txt')).toBe(`${lines(30, { 2: 'agent' })}later\n`);
  await desk.reverseLatest();
  repository.write({ 'a.txt': lines(30, { 2: 'mine' }) });
  await expect(desk.reverseLatest()).rejects.toThrow('a.txt has a later edit');
  const old = repository.in(await desk.writer.oldFilesOf((await desk.writer.list())[0].id));
  expect([repository.read('a.txt'), old.read('a.txt')]).toEqual([
    lines(30, { 2: 'mine' }),
    `${lines(30, { 2: 'agent' })}later\n`,
  ]);
});

test.each([
  ['shows ignored files', 'node_modules\n'],
  ['hides a file', '.env\ndata/\nnotes.md\n'],
])('a turn whose .gitignore %s has not made or deleted them, and its revert leaves them', async (_how, rules) => {
  const start = Repository.alone({ '.gitignore': '.env\ndata/\n', 'a.txt': 'a\n' });
  start.write({ '.env': 'KEY=1\n', 'data/dev.db': 'rows', 'notes.md': 'mine\n' });
  const before = filesUnder(start.dir);
  const { repository, desk, turn, revert } = await changed(start, (each) =>
    each.write({ '.gitignore': rules, 'a.txt': 'b\n' }),
  );
  expect((await desk.changes(repository, turn)).map(({ path }) => path)).toEqual(['.gitignore', 'a.txt']);
  await revert();
  expect(filesUnder(repository.dir)).toEqual(before);
});

test('private files come back private, and a folder that was there before the turn stays', async () => {
  const start = Repository.alone({ 'keys/tracked.pem': 'k\n' });
  start.write({ 'untracked.pem': 'u\n' });
  mkdirSync(start.path('uploads/tmp'), { recursive: true });
  for (const [name, mode] of [
    ['keys', 0o700],
    ['keys/tracked.pem', 0o600],
    ['untracked.pem', 0o600],
  ])
    chmodSync(start.path(name), mode);
  start.git('status');
  const before = filesUnder(start.dir);
  const { repository, revert } = await changed(start, (each) => {
    for (const name of ['keys', 'untracked.pem']) rmSync(each.path(name), { recursive: true });
    each.write({ 'uploads/tmp/a.txt': 'a\n', 'uploads/made/b.txt': 'b\n' });
  });
  await revert();
  expect(filesUnder(repository.dir)).toEqual(before);
});

test('a folder with an ignored file in a file’s place refuses the whole revert, and names that file', async () => {
  const { repository, desk, revert } = await changed(
    { '.gitignore': '*.log\n', 'a.txt': 'a\n', conf: 'c\n', 'z.txt': 'z\n' },
    (each) => {
      rmSync(each.path('conf'));
      each.write({ 'a.txt': 'b\n', 'conf/x.log': 'log', 'conf/y.txt': 'y\n', 'z.txt': 'y\n' });
    },
  );
  const before = filesUnder(repository.dir);
  await expect(revert()).rejects.toThrow(
    'conf/x.log is in a folder that this would replace by a file, so nothing was changed.',
  );
  expect([filesUnder(repository.dir), await desk.writer.list()]).toEqual([before, []]);
});

test('a file too large to show is reverted and brought back, and one past the limit is refused', async () => {
  const large = Buffer.alloc(6 << 20, 'x');
  const { repository, desk, revert } = await changed({ 'a.txt': 'a\n' }, (each) => each.write({ 'large.bin': large }));
  await revert();
  expect(existsSync(repository.path('large.bin'))).toBe(false);
  await desk.reverseLatest();
  expect(readFileSync(repository.path('large.bin')).equals(large)).toBe(true);
  truncateSync(repository.path('large.bin'), HUGE_BYTES);
  await expect(revert(undefined, await desk.all(repository))).rejects.toThrow('Recto keeps at most 2 GiB');
});

test('a damaged copy is not written back', async () => {
  const { repository, desk, revert } = await changed({ 'a.txt': 'a\n' }, (each) => each.write({ 'a.txt': 'b\n' }));
  await revert();
  repository.write({ [`../data/writes/${(await desk.writer.list())[0].id}/kept`]: 'x\na\n' });
  await expect(desk.reverseLatest()).rejects.toThrow('is damaged or gone');
  expect(repository.read('a.txt')).toBe('a\n');
});

test('a filtered file that was edited before it was first seen is no change once it is reverted', async () => {
  const repository = Repository.alone({ '.gitattributes': 's.txt filter=x\n' });
  for (const [key, value] of [
    ['clean', 'base64'],
    ['smudge', 'base64 -d'],
  ])
    repository.git('config', `filter.x.${key}`, value);
  repository.commit({ 's.txt': 'one\n' });
  repository.write({ 's.txt': 'edited\n' });
  const desk = new Desk(repository);
  await desk.writer.revert(await desk.open(repository), 'it', await desk.all(repository));
  expect([repository.read('s.txt'), await desk.summary(repository)]).toEqual(['one\n', []]);
});
