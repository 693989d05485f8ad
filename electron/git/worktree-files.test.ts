import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { Repository } from '../../e2e/support/repository';
import { openCheckout } from './checkout';
import { fillWorktree } from './worktree-files';
import { addWorktree, checkRemoval, listWorktrees, removeWorktree } from './worktrees';

async function addTo(repository: Repository) {
  const checkout = await openCheckout(repository.env, repository.dir);
  const top = await addWorktree(checkout, 'task');
  const lacks = await fillWorktree(checkout, top);
  const entries = readdirSync(top, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const files = entries
    .map(({ parentPath, name }) => relative(top, join(parentPath, name)))
    .filter((path) => !/(^|\/)\.git/.test(path));
  return { checkout, top, lacks, files: files.sort() };
}

function withSubmodule(): Repository {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  Repository.at(repository.path('../lib'), repository.env, { 'lib.c': 'c\n' });
  repository.git('submodule', 'add', '--quiet', repository.path('../lib'), 'vendor/lib');
  repository.commit();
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
  const { checkout, top, files } = await addTo(repository);
  expect(files).toContain('vendor/lib/lib.c');
  const [worktree] = await listWorktrees(checkout);
  await removeWorktree(checkout, await checkRemoval(checkout, worktree));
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
