import { expect, test } from 'vitest';
import { isPath, typedFolder } from './typed-folder';

test.each([
  ['~', '/home/$&', true],
  [' ~/code ', '/home/$&/code', true],
  ['"/srv/my shop"', '/srv/my shop', true],
  ['C:\\code', 'C:\\code', true],
  ['../mill', '/bakery/../mill', true],
  ['shop/web', '/bakery/shop/web', false],
  ['~old', '/bakery/~old', false],
  ['.github', '/bakery/.github', false],
])('%s is the folder %s', (typed, folder, isOnlyAPath) => {
  expect([typedFolder(typed, '/bakery', '/home/$&'), isPath(typed)]).toEqual([folder, isOnlyAPath]);
});

test.each([
  ['~/code', 'mill:~/code'],
  ['/srv', 'mill:/srv'],
  ['web', 'mill:/shop/web'],
  ['mill:/shop', 'mill:/shop'],
])('in a workspace on a host, %s is %s', (typed, folder) => {
  expect(typedFolder(typed, 'mill:/shop', '/home/here')).toBe(folder);
});
