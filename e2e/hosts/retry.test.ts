import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../asks/agent-rig';
import { ModelServer } from '../model/server';
import { Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.runIf(canHaveHost)('a turn on a host is tried again there, and compared', { timeout: 180_000 }, async () => {
  const model = await ModelServer.start();
  onTestFinished(() => model.stop());
  const { near, far, dir } = await HostRig.start(({ sandbox }) => {
    sandbox.installAgents(['claude']);
    sandbox.env.ANTHROPIC_BASE_URL = model.url;
    return {};
  });
  const main = Repository.at(far.sandbox.project, far.sandbox.env, { 'oven.txt': '' });
  const { id } = await near.call('sessions.create', { agent: 'claude', dir, args: ['--allowedTools=Bash'] });
  for (const loaf of ['rye', 'spelt']) {
    model.on(loaf, { shell: `echo ${loaf} >> oven.txt` }, { say: `Baked ${loaf}.` });
    await near.call('sessions.wait', { id, states: ['idle'] });
    await near.call('sessions.send', { id, text: `Bake ${loaf}` });
    await eventually(async () =>
      expect((await near.call('sessions.screen', { id })).join()).toContain(`Baked ${loaf}.`),
    );
  }
  const conversation = { host: 'mill', agent: 'claude', id: (await near.tab(id)).conversationId };
  const { entries } = await near.call('history.transcript', { conversation, position: {} });
  const turn = { id, conversation, at: entries.findLast(({ kind }) => kind === 'user').at };

  const { branch, ...offer } = await near.call('retries.offer', { ...turn, branchPrefix: 'team/' });
  expect([branch, offer]).toMatchObject(['team/bake-spelt-retry', { prompt: 'Bake spelt', origin: dir }]);
  await near.call('retries.start', { ...turn, branch, prompt: 'Bake millet' });
  await eventually(() => expect(model.heard).toContain('Bake millet'));
  const { body } = model.requests.at(-1);
  expect([body.includes('Baked rye.'), body.includes('Baked spelt.')]).toEqual([true, false]);
  const [task] = await near.call('tasks.list', { withArchived: false });
  const { files } = await near.call('attempts.compare', { dir: task.dir, other: task.retryOf.dir });
  expect([task.retryOf.dir, files, main.read('oven.txt')]).toMatchObject([
    dir,
    [{ path: 'oven.txt', added: 0, removed: 1 }],
    'rye\nspelt\n',
  ]);
});
