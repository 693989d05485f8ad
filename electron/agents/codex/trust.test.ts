import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trustFlags } from './trust';

test('trust is carried only from a trusted repository, to a worktree of its own that has no setting', async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'trust')));
  const [shop, tax, stranger] = ['shop', 'shop.tax', 'stranger'].map((name) => join(root, name));
  const own = join(shop, '.git', 'worktrees', 'tax');
  for (const folder of [own, tax, stranger]) mkdirSync(folder, { recursive: true });
  for (const folder of [tax, stranger]) writeFileSync(join(folder, '.git'), `gitdir: ${own}\n`);
  writeFileSync(join(own, 'gitdir'), `${join(tax, '.git')}\n`);
  const flagsFor = (dir: string, levels: Record<string, string>) => {
    const tables = Object.entries(levels).map(([path, level]) => `[projects.'${path}']\ntrust_level = "${level}"\n`);
    writeFileSync(join(root, 'config.toml'), tables.join(''));
    return trustFlags(dir, root);
  };
  expect(await flagsFor(tax, { [shop]: 'trusted' })).toEqual([
    '-c',
    `projects={${JSON.stringify(tax)}={trust_level="trusted"}}`,
  ]);
  expect(await flagsFor(tax, {})).toEqual([]);
  expect(await flagsFor(tax, { [shop]: 'untrusted' })).toEqual([]);
  expect(await flagsFor(tax, { [shop]: 'trusted', [tax]: 'untrusted' })).toEqual([]);
  expect(await flagsFor(stranger, { [shop]: 'trusted' })).toEqual([]);
});
