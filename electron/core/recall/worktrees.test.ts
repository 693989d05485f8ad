import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HistoryRig } from '../../../e2e/support/history-rig';
import { writeClaude } from '../../../e2e/support/stores';

test("a workspace's conversations include those in its worktrees, even in a task's that is gone", async () => {
  const rig = await HistoryRig.open();
  const at = (name) => join(rig.root, name);
  const git = (...args) =>
    execFileSync('git', ['-C', at('shop'), '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      env: { PATH: process.env.PATH, HOME: rig.root },
      stdio: 'ignore',
    });
  mkdirSync(at('shop'));
  git('init');
  git('commit', '--allow-empty', '-m', 'Open');
  for (const name of ['shop.worktrees/feat', 'elsewhere']) git('worktree', 'add', at(name));
  const dirs = [
    'shop',
    'shop.worktrees/feat',
    'shop.worktrees/gone/web',
    'elsewhere/web',
    'shop2',
    'inn.worktrees/feat',
  ];
  for (const [place, dir] of dirs.entries()) {
    const exchanges = [{ prompt: dir, reply: 'Done.' }];
    writeClaude(rig.root, { id: `id${place}`, dir: at(dir), startMs: 1.7e12 - place * 1000, exchanges });
  }
  const titlesIn = async (dir) => (await rig.list({ dir: at(dir) })).map(({ title }) => title);

  expect(await titlesIn('shop')).toEqual(dirs.slice(0, 4));
  expect(await titlesIn('shop/web')).toEqual(['shop.worktrees/gone/web', 'elsewhere/web']);
  expect(await titlesIn('shop.worktrees/feat')).toEqual(['shop.worktrees/feat']);
});
