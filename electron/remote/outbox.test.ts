import { randomUUID } from 'node:crypto';
import { Draft } from '@shared/answering';
import { Refusal } from '@shared/errors';
import { expect, onTestFinished, test } from 'vitest';
import { PNG } from '../../e2e/support/desktop';
import { writeJson } from '../system/files/atomic-file';
import { Home } from '../system/home/home';
import { wordsIn } from './kept-answers';
import { Outbox } from './outbox';

const page = { conversation: { agent: 'claude', id: 'a' }, name: '01-plan' };
const message = (text) => ({ name: 'composer.save', input: { id: 'a', draft: { text, images: [] } } });
const answer = (text) => {
  const target = { kind: 'page', page, revision: 1, action: null, fields: {}, covered: {} };
  return { name: 'answers.send', input: { key: randomUUID(), sentAt: 0, target, draft: Draft.parse({ text }) } };
};

/** The host is away until `connect`. */
async function open(folder = new Home().path(randomUUID()), tabs = []) {
  const line = { call: undefined, connection: undefined };
  const outbox = new Outbox(folder, line);
  onTestFinished(() => outbox.close());
  await outbox.load(tabs, expect.unreachable);
  const connect = async (take = (_input) => {}) => {
    const calls = [];
    Object.assign(line, {
      connection: {},
      call: async (name, input) => void [take(input), calls.push({ ...input, name })],
    });
    await outbox.flush();
    return calls;
  };
  return { outbox, folder, connect };
}

test('a draft that is being kept as the outbox closes is there at the next start', async () => {
  const { outbox, folder } = await open();
  await outbox.keep(message('half'));
  await Promise.all([outbox.keep(message('half a thought')), outbox.close()]);
  await expect(outbox.keep(message('late'))).rejects.toThrow('disconnected');
  expect((await open(folder)).outbox.waiting.map(wordsIn)).toEqual(['half a thought']);
});

test('an answer that is refused for good holds up no other, is never sent again, and stays to be copied', async () => {
  const { outbox, folder, connect } = await open();
  for (const text of ['Approved', 'The next plan']) await outbox.keepAnswer(answer(text), 'Plan');
  const calls = await connect(({ draft }) => {
    if (draft.text === 'Approved') throw new Refusal('The agent is no longer waiting for this.');
  });
  expect(calls).toMatchObject([{ draft: { text: 'The next plan' } }]);
  const next = await open(folder);
  expect([await next.connect(), next.outbox.shown.map((kept) => [wordsIn(kept), kept.refusal])]).toEqual([
    [],
    [['Approved', 'The agent is no longer waiting for this.']],
  ]);
});

test('a failure that may pass keeps the later answers to that page behind it', async () => {
  const { outbox, connect } = await open();
  for (const text of ['First', 'Second']) await outbox.keepAnswer(answer(text), 'Plan');
  const calls = await connect(({ draft }) => {
    if (draft.text === 'First') throw new Error('The disk is full.');
  });
  expect([calls, outbox.waiting.map(wordsIn)]).toEqual([[], ['First', 'Second']]);
});

test('a hundred keys typed while the host is away go as one edit', async () => {
  const { outbox, connect } = await open();
  for (let count = 0; count < 100; count++) {
    const edits = [{ part: 'text', was: 'x'.repeat(count), value: 'x'.repeat(count + 1) }];
    await outbox.keep({ name: 'answers.edit', input: { target: { kind: 'page', page }, edits } });
  }
  expect(await connect()).toMatchObject([{ edits: [{ was: '', value: 'x'.repeat(100) }] }]);
});

test('all that 0.2.0 left waiting goes, in order and under its own keys', async () => {
  const [folder, tree] = [new Home().path(randomUUID()), 'a'.repeat(40)];
  const said = { quote: 'q', selector: '', text: 'Why?' };
  const content = {
    action: 'approve',
    fields: { mode: 'default' },
    text: 'Go',
    comments: [said],
    images: ['image-1', 'image-2'],
  };
  const stored = [
    { key: 'image-1', name: 'pages.storeImage', input: {}, path: '/data/images/sent.png' },
    { key: 'image-2', name: 'pages.storeImage', input: { page, name: 'a.png', bytes: PNG.toString('base64') } },
    { key: 'ask', name: 'asks.answer', page, input: { sessionId: 's', askId: 'q1', revision: 2, content } },
    {
      key: 'review',
      name: 'review.send',
      input: { id: 's', tree, draft: { comments: [{ ...said, id: 'c', file: 'a.ts' }] } },
    },
    {
      key: 'preview',
      name: 'previews.send',
      input: { id: 's', errors: [], draft: { comments: [{ ...said, url: 'http://localhost/' }] } },
    },
    { key: 'draft-1', name: 'pages.saveDraft', input: { page, draft: { text: 'later', scrollY: 3 } } },
    { key: 'draft-2', ...message('half') },
  ];
  for (const [order, entry] of stored.entries())
    await writeJson(`${folder}/${entry.key}.json`, {
      version: 1,
      title: '',
      order,
      keptAt: new Date(order).toJSON(),
      ...entry,
    });
  const tabs = [{ id: 's', dir: '/shop/src', workspace: '/shop', branch: 'main' }];
  await (await open(folder, tabs)).outbox.close();
  expect(await (await open(folder, tabs)).connect()).toMatchObject([
    { name: 'answers.storeImage', id: 'image-2', bytes: PNG },
    {
      key: 'ask',
      target: {
        kind: 'page',
        page,
        revision: 2,
        action: 'approve',
        fields: content.fields,
        ask: { sessionId: 's', id: 'q1' },
      },
      draft: {
        text: 'Go',
        comments: [{ on: 'page', text: 'Why?' }],
        images: [{ path: '/data/images/sent.png' }, { path: 'image-2.png' }],
      },
    },
    {
      key: 'review',
      target: { kind: 'changes', checkout: '/shop/src', to: 's', tree },
      draft: { comments: [{ id: 'c', file: 'a.ts' }] },
    },
    { key: 'preview', target: { kind: 'preview', to: 's' }, draft: { comments: [{ on: 'preview' }] } },
    { name: 'answers.edit', edits: [{ part: 'text', value: 'later' }] },
    { name: 'composer.save', draft: { text: 'half' } },
  ]);
});
