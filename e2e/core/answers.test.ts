import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PNG } from '../support/desktop';
import { Rig } from './support/rig';

test('an answer’s images move with it to the conversation, and one taken out of a draft is removed', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  const page = await rig.publish(session.id, '# Shop');
  const target = { kind: 'page', page };
  const store = (name: string, bytes = PNG) => rig.storeImage(page, bytes, name);
  const send = (images: string[]) => rig.answer(page, '', 1, { images });
  const isStored = (path: string) => [...rig.files('pages').keys()].some((each) => each.endsWith(`/images/${path}`));
  await expect(store('notes.png', Buffer.from('words'))).rejects.toThrow('notes.png is not a PNG');
  const [sent, dropped] = [await store('a.png'), await store('b.png')];
  await rig.viewer.write(target, { images: [sent, dropped] });
  await expect(send(Array(11).fill(sent))).rejects.toThrow('11 images, over the limit of 10');
  await expect(send([rig.sandbox.write('secret.png', PNG)]), 'no path leads elsewhere').rejects.toThrow('is gone');
  await send([sent]);
  await rig.call('answers.edit', { target, edits: [{ part: 'images', key: dropped }] });
  expect([sent, dropped].map(isStored)).toEqual([true, false]);

  rig.enterConversation(session, 'ses_first');
  await expect.poll(() => existsSync(rig.pathOf(page))).toBe(false);
  const { answers } = await (await rig.client(session.id)).fetchAnswers({});
  expect(answers).toMatchObject([{ images: [expect.stringContaining('/ses_first/')] }]);
  expect(readFileSync(answers[0].images[0])).toEqual(PNG);
});

test('a revision is compared with the last that was read, across a restart', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const page = await rig.publish(id, 'One');
  const revise = async (text: string) => {
    await rig.publish(id, text, { replace: page.name });
    return (await rig.call('pages.list', page.conversation))[0].changedSince;
  };
  expect(await revise('Two')).toBeUndefined();
  await rig.call('pages.markRead', { page });
  expect(await revise('Three')).toBe(2);
  await rig.quit();
  await rig.start();
  expect(await revise('Four')).toBe(2);
  const { rendered, changes } = await rig.call('pages.render', { page, revision: 4, since: 2 });
  expect([changes, rendered.html]).toEqual([1, expect.stringMatching(/>Two<\/del><ins[^>]*>Four</)]);
});
