import { expect, test } from 'vitest';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.skipIf(!canHaveHost)('an agent on a host replies to a comment, and the reply is read here', async () => {
  const rig = await HostRig.start();
  const { id } = await rig.openAgent();
  const page = await rig.publish(id, 'Use Redis.');
  await rig.near.answer(page, '', 1, { comments: [{ quote: 'Redis', text: 'Why?' }] });
  const client = await rig.far.client(id);
  const { answers } = await client.fetchAnswers({ wait: AbortSignal.timeout(40_000) });
  const reply = { comment: answers[0].comments[0].id, text: 'It is there' };
  expect(await client.report({ replies: [reply] })).toBe('Reported.');
  expect((await rig.near.viewer.read({ kind: 'page', page })).sent).toMatchObject([{ replies: [reply] }]);
  expect(await rig.near.call('pages.list', page.conversation)).toMatchObject([{ replies: 'unread' }]);
});
