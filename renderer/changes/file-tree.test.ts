import { expect, test } from 'vitest';
import { filterFiles, treeRowsOf } from './file-tree';

const files = [
  'README.md',
  'src/middleware/auth/index.ts',
  'src/middleware/cors/index.ts',
  'src/middleware/log.ts',
].map((path) => ({ path }));
const drawn = (shown, ...closed) =>
  treeRowsOf(shown, new Set(closed)).map(({ name, depth }) => ' '.repeat(depth) + name);

test('files of one name are told apart by their folders, and a lone folder joins its parent', () => {
  expect(drawn(files)).toEqual([
    'README.md',
    'src/middleware',
    ' auth',
    '  index.ts',
    ' cors',
    '  index.ts',
    ' log.ts',
  ]);
  expect(drawn(files, 'src/middleware/')).toEqual(['README.md', 'src/middleware']);
});

test('a filter takes words in any order and case', () => {
  expect(drawn(filterFiles(files, ' INDEX  cors'))).toEqual(['src/middleware/cors', ' index.ts']);
});
