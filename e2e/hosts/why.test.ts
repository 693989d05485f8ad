import { expect, test } from 'vitest';
import { lines, Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { writeOlderOpencode } from '../support/stores';
import { HostRig } from './host-rig';

test.skipIf(!canHaveHost)('a line and a commit on a host lead to that host’s conversation', async () => {
  const rig = await HostRig.start();
  const { near, far } = rig;
  const there = Repository.at(far.sandbox.project, far.sandbox.env, { 'a.ts': lines(3) });
  const { id } = await near.call('sessions.create', { agent: 'opencode', dir: rig.dir });
  const tab = await near.reaches(id, { state: 'idle' });
  const enter = async (state: string) => {
    far.enterConversation(tab, 'ses_a', state);
    await near.reaches(id, { state });
    await near.call('sessions.list');
  };
  await enter('working');
  const exchanges = [{ prompt: 'Oil the hinge', reply: 'Done.' }];
  writeOlderOpencode(
    far.sandbox.home,
    { id: 'ses_a', dir: there.dir, startMs: Date.now() - 2000, exchanges },
    'Hinges',
  );
  there.write({ 'a.ts': lines(3, { 2: 'oil' }) });
  await enter('idle');
  there.commit();
  const conversation = { agent: 'opencode', id: 'ses_a', host: 'mill' };
  const { turn } = await near.call('origins.ofLine', { id, path: 'a.ts', line: 2 });
  expect(turn).toMatchObject({ conversation });
  expect(await near.call('origins.background', { id, conversation, at: Date.now() })).toEqual({
    plans: [],
    answers: [],
  });
  const search = { text: there.git('rev-parse', 'HEAD'), filter: {}, limit: 5 };
  await expect.poll(() => near.call('history.search', search)).toMatchObject([conversation]);
});
