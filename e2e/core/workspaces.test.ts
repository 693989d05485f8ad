import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { Repository } from '../support/repository';
import { Rig } from './support/rig';

test('a workspace whose folder has gone can still be shown, says so, and is forgotten once closed', async () => {
  const rig = await Rig.start();
  const dir = join(realpathSync(rig.sandbox.home), 'mill');
  mkdirSync(dir);
  const { id } = await rig.call('sessions.create', { agent: 'shell', dir });
  await rig.call('workspaces.open', { dir: rig.sandbox.project });
  rmSync(dir, { recursive: true });

  await rig.call('workspaces.open', { dir });
  expect(await rig.viewer.front()).toEqual({ workspace: dir, id });
  expect(await rig.call('workspaces.offer', { dir })).toEqual({ kind: 'gone' });
  await expect(rig.call('workspaces.save', { dir })).rejects.toThrow('does not exist');
  await rig.call('workspaces.close', { dir });
  const { tabs, workspaces, settings } = await rig.state();
  expect([tabs, workspaces.length, settings.recentFolders]).toEqual([[], 1, [rig.sandbox.project]]);

  // With no tab there is nothing to show, and it would stay in the list with no way to close it.
  rmSync(rig.sandbox.project, { recursive: true });
  await expect(rig.call('workspaces.open', { dir: rig.sandbox.project })).rejects.toThrow('does not exist');
  expect((await rig.state()).workspaces).toEqual([]);
});

test('saving keeps the entries that have no tab, as they were written, until asked to remove them', async () => {
  const rig = await Rig.start();
  const dir = rig.sandbox.project;
  const listed = `sessions:
  - title: Server # the shop
    command: npm start
    env: { PORT: 4100 }
  - agent: claude
    args: [ --model, opus ]
`;
  rig.sandbox.write('.recto/workspace.yml', listed);
  await rig.open('shell');
  for (const _time of ['first', 'again']) {
    expect(await rig.call('workspaces.save', { dir })).toMatchObject({ unopened: ['Server', 'claude'] });
    expect(rig.sandbox.read('.recto/workspace.yml')).toBe(`${listed}  - agent: shell\n`);
  }
  expect(await rig.call('workspaces.offer', { dir })).toEqual({ kind: 'start', count: 2 });
  expect(await rig.call('workspaces.save', { dir, removesUnopened: true })).toMatchObject({ unopened: [] });
  expect(await rig.call('workspaces.offer', { dir })).toBeUndefined();
});

test('a worktree’s files are counted one by one, and a refused removal closes no tab', async () => {
  const rig = await Rig.start();
  const { project: dir, env } = rig.sandbox;
  const main = Repository.at(dir, env, { '.gitignore': 'build/\n' });
  const { id } = await rig.call('sessions.create', { agent: 'shell', dir, worktree: 'spelt' });
  const top = (await rig.tab(id)).dir;
  for (const file of ['notes/a b.txt', 'notes/é.txt', 'build/out.js']) writeFile(join(top, file), 'x');
  const [worktree] = await rig.call('worktrees.list', { dir });
  expect(worktree.risks).toEqual({ uncommitted: ['notes/a b.txt', 'notes/é.txt'], ignored: ['build/'], unmerged: 0 });

  const remove = () => rig.call('worktrees.remove', { dir, worktree });
  for (const late of ['notes/late.txt', 'late.txt']) {
    writeFile(join(top, late), 'x');
    await expect(remove()).rejects.toThrow(`such as ${late}. Nothing was removed`);
    rmSync(join(top, late));
  }
  main.git('worktree', 'lock', top);
  await expect(remove()).rejects.toThrow('is locked');
  expect((await rig.tab(id))?.pid).toEqual(expect.any(Number));
  main.git('worktree', 'unlock', top);
  await remove();
  expect([existsSync(top), await rig.tab(id)]).toEqual([false, undefined]);
});
