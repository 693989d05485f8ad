import { expect, test } from 'vitest';
import { PNG } from '../support/desktop';
import { Rig } from './support/rig';

test('an agent only offers; an origin is agreed to for its workspace; the draft outlives a crash and /clear', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  const { id } = session;
  rig.enterConversation(session, 'ses_a');
  await rig.reaches(id, { conversationId: 'ses_a' });
  const offer = async (url: string) => (await rig.client(id)).offerPreview(url);
  const [home, cart] = ['http://localhost:5173/', 'http://localhost:5173/cart'];
  await expect(offer('example.com')).rejects.toThrow('example.com is not a loopback address');
  await offer('5173');
  expect((await rig.reaches(id, { preview: { offered: home, origins: [] } })).preview.url).toBeUndefined();
  await rig.call('previews.agree', { id, url: home });
  await offer(cart);
  await rig.reaches(id, { preview: { url: home, offered: cart } });

  const near = await rig.open('shell');
  const far = await rig.call('sessions.create', { agent: 'shell', dir: rig.sandbox.env.TMPDIR });
  for (const each of [near, far]) await rig.call('previews.open', { id: each.id, url: cart });
  expect([(await rig.tab(near.id)).preview.url, (await rig.tab(far.id)).preview.url]).toEqual([cart, undefined]);

  const target = { kind: 'preview', checkout: rig.sandbox.project };
  const image = await rig.viewer.storeImage(target, PNG);
  await rig.viewer.write(target, { comments: [{ url: cart, selector: '#pay', quote: 'Pay', text: 'Larger', image }] });
  await rig.kill();
  await rig.start();
  rig.enterConversation(session, 'ses_b');
  await rig.reaches(id, { conversationId: 'ses_b', preview: { url: cart, hasDraft: true } });
  await rig.viewer.send({ ...target, to: (await rig.tab(near.id)).recipientId }, (await rig.viewer.read(target)).draft);
  const { answers, readImage } = await (await rig.client(id)).fetchAnswers({});
  expect(answers).toMatchObject([{ comments: [{ url: cart, text: 'Larger', image: answers[0].images[0] }] }]);
  expect(await readImage(answers[0].images[0])).toEqual(PNG);
  await rig.reaches(id, { hasPages: false, preview: { hasDraft: false } });
  expect([
    await rig.call('sessions.pages', { id }),
    [...rig.files('checkouts').keys()].filter((path) => path.endsWith('.png')),
  ]).toEqual([[], []]);
});
