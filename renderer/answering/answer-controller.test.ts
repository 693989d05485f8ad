import { Draft } from '@shared/answering';
import { afterSending, applyEdits } from '@shared/draft-edits';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fakeBridge } from '../../e2e/support/fake-bridge';

const TARGET = { kind: 'preview', checkout: '/shop' };
const seen = () => ({ ...TARGET, to: 'a', errors: [] });
const PIN = { on: 'preview', url: 'http://localhost/', selector: 'p', quote: '' };

/** A core with one draft. A request waits for `core.gate`, and fails with `core.failure`. */
async function setUp(draft = {}) {
  const core = { draft: Draft.parse(draft), gate: undefined, failure: undefined };
  const gated = (work) => async (input) => {
    await core.gate;
    if (core.failure) throw new Error(core.failure);
    return work(input);
  };
  const change = (next, editor?) => {
    core.draft = next;
    bridge.emit('answers', { editor });
  };
  const bridge = fakeBridge({
    'answers.read': () => ({ draft: core.draft, sent: [] }),
    'answers.edit': gated(({ edits, editor }) => change(applyEdits(core.draft, edits), editor)),
    'answers.send': gated((outgoing) => change(afterSending(core.draft, outgoing))),
    'answers.storeImage': gated(({ id }) => `${id}.png`),
  });
  vi.stubGlobal('createImageBitmap', async () => ({ width: 1, height: 1, close() {} }));
  const { AnswerController } = await import('./answer-controller');
  const open = async () => {
    const controller = new AnswerController(TARGET, {});
    onTestFinished(controller.connect());
    await expect.poll(() => controller.state.isLoaded).toBe(true);
    return controller;
  };
  const hold = () => {
    const { promise, resolve } = Promise.withResolvers();
    core.gate = promise;
    return resolve;
  };
  return { core, bridge, open, hold, texts: ({ comments }) => comments.map(({ text }) => text).sort() };
}

test('two viewers each keep their comments, and see the other’s', async () => {
  const { core, open, hold, texts } = await setUp();
  const [desk, phone] = [await open(), await open()];
  const release = hold();
  desk.addComment(PIN, 'Larger');
  phone.addComment(PIN, 'Greener');
  release();
  for (const draftOf of [() => core.draft, () => desk.state.draft, () => phone.state.draft])
    await expect.poll(() => texts(draftOf())).toEqual(['Greener', 'Larger']);
});

test('a box that another viewer has just opened is not tidied away here', async () => {
  const { core, open } = await setUp();
  const [desk, phone] = [await open(), await open()];
  const id = phone.addComment(PIN);
  await expect.poll(() => desk.state.draft.comments).toHaveLength(1);
  desk.tidyComments();
  expect([desk.state.draft.comments[0].id, core.draft.comments.length]).toEqual([id, 1]);
});

test('what is written or changed while an answer is on its way stays in the draft', async () => {
  const { core, bridge, open, hold, texts } = await setUp();
  const controller = await open();
  const [, edited] = ['Larger', 'Greener'].map((text) => controller.addComment(PIN, text));
  controller.writeReply('Nearly');
  await expect.poll(() => controller.state.isDraftSaved).toBe(true);
  const release = hold();
  const sending = controller.send(seen);
  await expect.poll(() => bridge.inputsOf('answers.send')).toHaveLength(1);
  controller.changeComment(edited, { text: 'Much greener' });
  controller.writeReply('Nearly there');
  release();
  expect(await sending).toBe(true);
  await expect.poll(() => [core.draft.text, texts(core.draft)]).toEqual([' there', ['Much greener']]);
  expect(controller.state.draft).toEqual(core.draft);
});

test('an answer waits for an image that is still being attached', async () => {
  const { bridge, open, hold } = await setUp();
  const controller = await open();
  const release = hold();
  void controller.attach([new File(['png'], 'crumb.png')]);
  const sending = controller.send(seen);
  release();
  await sending;
  expect(bridge.inputsOf('answers.send')).toMatchObject([{ draft: { images: [{ name: 'crumb.png' }] } }]);
});

test('screenshots count against the limit on images when one is attached, not at Send', async () => {
  const comments = Array.from({ length: 10 }, (_, at) => ({ ...PIN, id: `${at}`, text: 'x', image: `${at}.png` }));
  const controller = await (await setUp({ comments })).open();
  await controller.attach([new File(['png'], 'crumb.png')]);
  expect(controller.state).toMatchObject({
    draft: { images: [] },
    refusal: 'crumb.png was left out: an answer takes 10 images.',
  });
});

test('a second try goes under the same key, unless the answer has changed', async () => {
  const { core, bridge, open } = await setUp({ text: 'Yes' });
  const controller = await open();
  core.failure = 'The link was lost.';
  await controller.send(seen);
  expect(controller.state).toMatchObject({ refusal: 'Not sent. The link was lost.', draft: { text: 'Yes' } });
  await controller.send(seen);
  controller.writeReply('No');
  await controller.send(seen);
  const [first, again, changed] = bridge.inputsOf('answers.send').map(({ key }) => key);
  expect([again === first, changed === first]).toEqual([true, false]);
});

test('a draft that could not be saved says so, and goes whole with the next edit', async () => {
  const { core, open, texts } = await setUp();
  const controller = await open();
  core.failure = 'The disk is full.';
  controller.addComment(PIN, 'Larger');
  await expect
    .poll(() => controller.state)
    .toMatchObject({ isDraftSaved: false, refusal: 'The draft is not saved. The disk is full.' });
  core.failure = undefined;
  controller.editDraft({ text: 'And soon' });
  await expect.poll(() => controller.state).toMatchObject({ isDraftSaved: true, refusal: undefined });
  expect([core.draft.text, texts(core.draft)]).toEqual(['And soon', ['Larger']]);
});

test('fields past an answer’s limits never reach the draft', async () => {
  const { bridge, open } = await setUp();
  const controller = await open();
  expect(controller.editDraft({ fields: { bulk: 'x'.repeat(5_000_000) } })).toBe(false);
  expect([controller.state.refusal, bridge.inputsOf('answers.edit')]).toEqual([
    expect.stringContaining('over the limit of 32,000'),
    [],
  ]);
});
