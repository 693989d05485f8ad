import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PNG } from '../support/desktop';
import { Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.runIf(canHaveHost)('a task on a host is fetched, named and given its image there', async () => {
  const rig = await HostRig.start();
  const { near, far, dir } = rig;
  const main = Repository.at(far.sandbox.project, far.sandbox.env, { 'a.txt': 'a\n', 'Cargo.lock': '' });
  const remote = main.in(join(far.sandbox.home, 'remote'));
  main.git('clone', '--quiet', '.', remote.dir);
  main.git('remote', 'add', 'origin', '../remote');
  remote.commit({ 'b.txt': 'b\n' });
  await near.call('workspaces.open', { dir });
  expect(await near.call('newTask.options', { dir })).toMatchObject({
    dir,
    base: 'main',
    agents: [{ id: 'opencode' }],
  });
  expect((await near.call('newTask.setUpOffer', { dir })).guess.command).toBe('cargo fetch');
  const image = await near.call('newTask.store', { dir, name: 'till.png', bytes: PNG, isImage: true });
  const task = { dir, agents: ['opencode'], prompt: 'Fix the till', images: [image], branchPrefix: 'team/' };
  expect(await near.call('newTask.start', task)).toEqual({
    outcome: 'started',
    branches: ['team/fix-till'],
    remarks: [],
  });

  const [{ id, dir: top }] = await near.call('sessions.list');
  expect([main.in(top).read('b.txt'), image.path.startsWith(far.home.path('uploads'))]).toEqual(['b\n', true]);
  expect(far.sandbox.read(far.home.path('exchange', id, 'agent', 'tui.json'))).toContain(image.path);
  expect((await near.call('newTask.options', { dir: `mill:${top}` })).dir).toBe(dir);
});
