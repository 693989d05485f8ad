import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lines, Repository } from '../../../e2e/support/repository';
import { Snapshots } from '../../git/snapshots';
import { linesAt, positionsOf } from './positions';

async function open(repository: Repository) {
  const snapshots = new Snapshots(join(repository.env.HOME, 'snapshots'), async () => repository.env);
  const checkout = await snapshots.open(repository.dir);
  return { checkout, snapshot: async () => (await snapshots.take(checkout)).tree };
}

test('placing ten times the comments starts no more gits', async () => {
  const gitsFor = async (count: number) => {
    const names = Array.from({ length: count }, (_, at) => `${count}-${at}.txt`);
    const repository = Repository.alone({
      ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
      'edited.txt': lines(100 + count),
    });
    const { checkout, snapshot } = await open(repository);
    const from = await snapshot();
    repository.write({ 'edited.txt': `added\n${lines(100 + count)}` });
    const to = await snapshot();
    const comments = [
      ...names.map((path) => ({ spot: { tree: from, path, range: { start: 0, end: 1 } } })),
      ...names.map((_, at) => ({ spot: { tree: from, path: 'edited.txt', range: { start: at, end: at + 1 } } })),
    ];
    const gits = vi.spyOn(checkout.look, 'run');
    const positions = await positionsOf(checkout, comments, { from, to });
    expect(positions.slice(0, count).map(({ excerpt }) => excerpt)).toEqual(names.map((name) => [`${name}\n`]));
    expect(positions.slice(count).map(({ line }) => line)).toEqual(names.map((_, at) => at + 2));
    return gits.mock.calls.length;
  };
  const few = await gitsFor(4);
  expect(few).toBeGreaterThan(0);
  expect(await gitsFor(40)).toBe(few);
});

test('files that are read together give the lines that each would alone', async () => {
  const repository = Repository.alone({ '.gitattributes': '*.secret filter=coded\n' });
  repository.git('config', 'filter.coded.clean', 'base64');
  repository.submodule('lib', { 'lib.c': 'inner\n' });
  repository.write({
    'folder/plain.txt': 'plain\n',
    'large.txt': `large\n${lines(40_000)}`,
    'wide.txt': Buffer.from('\ufeffwide\n', 'utf16le'),
    'a.secret': 'hidden\n',
  });
  const { checkout, snapshot } = await open(repository);
  const tree = await snapshot();
  const paths = ['folder/plain.txt', 'missing.txt', 'large.txt', 'folder', 'wide.txt', 'a.secret', 'lib/lib.c'];
  const spots = paths.map((path) => ({ tree, path, range: { start: 0, end: 1 } }));
  expect(await linesAt(checkout, spots)).toEqual([
    ['plain\n'],
    [],
    ['large\n'],
    [],
    ['wide\n'],
    ['hidden\n'],
    ['inner\n'],
  ]);
});
