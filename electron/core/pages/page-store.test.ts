import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { AnswerContent } from '@shared/page';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { isWindows } from '../../../e2e/support/system';
import { renderPage } from '../../formats/render';
import { Home } from '../../system/home/home';
import { PageStore } from './page-store';
import type { NewPage } from './publisher';

/** Counts down the writes until the process "dies": from then on none happens. */
const life = vi.hoisted(() => ({ writesLeft: Number.POSITIVE_INFINITY, steps: [] }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  const rename: typeof real.rename = async (from, to) => {
    if (life.writesLeft-- <= 0) throw new Error('killed');
    await real.rename(from, to);
    life.steps.push(`rename ${to}`);
  };
  const rm: typeof real.rm = async (...given) => {
    if (life.writesLeft-- <= 0) throw new Error('killed');
    await real.rm(...given);
  };
  const open: typeof real.open = async (path, ...rest) => {
    const file = await real.open(path, ...rest);
    const sync = file.sync.bind(file);
    file.sync = () => sync().then(() => void life.steps.push(`sync ${path}`));
    return file;
  };
  return { ...real, rename, rm, open };
});
afterEach(() => vi.useRealTimers());

const [A, B] = [
  { agent: 'claude', id: 'a' },
  { agent: 'claude', id: 'b' },
];
const said = (change: Partial<AnswerContent> = {}, more = {}) => ({
  key: randomUUID(),
  sentAt: Date.now(),
  revision: 1,
  content: { action: null, fields: {}, text: 'yes', comments: [], ...change },
  ...more,
});
const page = (text: string, more: Partial<NewPage> = {}): NewPage => ({
  bytes: Buffer.from(text),
  format: 'markdown',
  warnings: [],
  requestId: text,
  ...more,
});

function storeAt(root = mkdtempSync(join(tmpdir(), 'pages')), render = renderPage) {
  const store = new PageStore(new Home(root), { renderer: { render }, warn: () => {} });
  const close = (): void => [A, B].forEach((each) => void store.release(each));
  onTestFinished(close);
  return { store, root, close };
}

test('a crash after any write, and the same requests again, leave each page, revision and answer once', async () => {
  const work = async (store: PageStore): Promise<void> => {
    const pages = await store.open(A);
    await pages.publish(page('# One'));
    await pages.publish(page('# One again', { replace: '01-one' }));
    if (pages.answers.all.length === 0) await pages.answer('01-one', said({}, { revision: 2 }));
    await store.move(A, B);
  };
  for (let writes = 0, survived = false; !survived; writes++) {
    const first = storeAt();
    life.writesLeft = writes;
    survived = await work(first.store).then(
      () => true,
      () => false,
    );
    first.close();
    life.writesLeft = Number.POSITIVE_INFINITY;
    const { store } = storeAt(first.root);
    if (!survived) await work(store);
    const pages = await store.open(B);
    expect(pages.list(), `after ${writes} writes`).toMatchObject([
      { name: '01-one', revision: 2, answers: [{ stage: 'saved' }] },
    ]);
    expect([String((await pages.read('01-one', 1)).bytes), String((await pages.read('01-one', 2)).bytes)]).toEqual([
      '# One',
      '# One again',
    ]);
    const copies = readdirSync(first.root, { recursive: true }).filter((path) => /feedback.+json$/.test(path));
    expect(copies, `after ${writes} writes`).toHaveLength(1);
  }
});

test('an answer is accepted only once its bytes, its name and its new folder have reached the disk', async () => {
  const pages = await storeAt().store.open(A);
  const name = await pages.publish(page('# One'));
  life.steps.length = 0;
  const { id } = await pages.answer(name, said());
  expect(life.steps).toEqual([
    expect.stringMatching(/^sync .*feedback.*\.tmp$/),
    `rename ${pages.files.answer(id)}`,
    // Windows cannot sync a folder.
    ...(isWindows ? [] : [`sync ${pages.files.answers}`, `sync ${pages.files.root}`]),
  ]);
});

test('a fork gets its parent’s pages and delivered answers, but not its pending ones or drafts', async () => {
  const { store } = storeAt();
  const parent = await store.open(A);
  for (const text of ['# One', '# Two\n<form>']) await parent.answer(await parent.publish(page(text)), said());
  for (const mark of parent.answers.to('01-one')) await parent.answers.markDelivered(mark);
  await parent.drafts.change('02-two', (draft) => ({ ...draft, text: 'mine' }));
  await store.fork(A, B);
  await parent.publish(page('# Later'));
  await store.fork(A, B);
  expect((await store.open(B)).list()).toMatchObject([
    { name: '01-one', answers: [{ stage: 'delivered' }] },
    { name: '02-two', answers: [], awaitsAnswer: false, hasDraft: false },
  ]);
  expect(parent.answers.undelivered).toHaveLength(1);
});

test('pages that move into a conversation with pages of its own keep their answers', async () => {
  const { store } = storeAt();
  await (await store.open(B)).publish(page('# One\nits own'));
  const pending = await store.open(A);
  await pending.answer(await pending.publish(page('# One\nmoved')), said());
  await store.move(A, B);
  const pages = await store.open(B);
  expect(pages.list().map(({ name, answers }) => [name, answers.length])).toEqual([
    ['01-one', 0],
    ['02-one', 1],
  ]);
  expect(readFileSync(pages.files.page('02-one.md'), 'utf8')).toContain('moved');
});

test('a page whose request was taken again in its conversation, and revised there, does not come twice with the move', async () => {
  const { store } = storeAt();
  const request = page('# One');
  const [pending, pages] = [await store.open(A), await store.open(B)];
  await pending.answer(await pending.publish(request), said());
  await pages.publish(page('# One\nrevised', { replace: await pages.publish(request) }));
  await store.move(A, B);
  expect(pages.list()).toMatchObject([{ name: '01-one', revision: 2, answers: [{ revision: 1 }] }]);
});

test('a move that was cut short ends where it began, though the session has left that conversation', async () => {
  const { store } = storeAt();
  const pending = await store.open(A);
  await pending.answer(await pending.publish(page('# One')), said());
  life.writesLeft = 3;
  await expect(store.move(A, B)).rejects.toThrow('killed');
  life.writesLeft = Number.POSITIVE_INFINITY;
  await store.move(A, A);
  expect((await store.open(B)).list()).toMatchObject([{ name: '01-one', answers: [{ revision: 1 }] }]);
  expect((await store.open(A)).list()).toEqual([]);
});

test('a long page that is put in the folder by hand is listed before all of it is rendered', async () => {
  const whole = Promise.withResolvers<void>();
  const text = `# The year\n\n${'Rye again.\n\n'.repeat(15_000)}<form><input name="why"></form>`;
  const { store } = storeAt(undefined, async (bytes, format) => {
    if (bytes.length === text.length) await whole.promise;
    return renderPage(bytes, format);
  });
  const pages = await store.open(A);
  await pages.publish(page('# First'));
  writeFileSync(pages.files.page('year.md'), text);
  const read = pages.catchUp();
  await expect.poll(() => pages.summary('year')).toMatchObject({ title: 'The year', awaitsAnswer: false });
  whole.resolve();
  await read;
  expect(pages.summary('year')).toMatchObject({ title: 'The year', awaitsAnswer: true });
});

test('a copied data folder opens with nothing changed', async () => {
  const { store, root } = storeAt();
  const pages = await store.open(A);
  await pages.markRead(await pages.publish(page('# One')));
  cpSync(root, `${root}-copy`, { recursive: true });
  const copy = await storeAt(`${root}-copy`).store.open(A);
  expect(copy.list()).toEqual(pages.list().map((each) => ({ ...each, path: expect.any(String) })));
});

test('each limit on answers is refused by name, and nothing is stored', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const pages = await storeAt().store.open(A);
  const name = await pages.publish(page('# One'));
  const send = (change?: Partial<AnswerContent>) => pages.answer(name, said(change));
  const many = Object.fromEntries(Array.from({ length: 501 }, (_, at) => [`f${at}`, '']));
  await expect(send({ fields: many })).rejects.toThrow('over the limit of 500');
  await expect(send({ fields: { list: ['x'.repeat(32_001)] } })).rejects.toThrow('over the limit of 32,000');
  await expect(send({ text: 'x'.repeat(LIMITS.answerBytes) })).rejects.toThrow('over the limit of 256 KiB');
  await send({ fields: { emoji: '😀'.repeat(32_000) } });
  await expect(send()).rejects.toThrow('one answer a second');
  for (let count = 1; count < LIMITS.answersPerRevision; count++) {
    vi.advanceTimersByTime(1000);
    await send();
  }
  vi.advanceTimersByTime(1000);
  await expect(send()).rejects.toThrow('already has 20 answers');
  expect(await pages.files.answerIds()).toHaveLength(20);
});

test('a page past its limit, or a conversation past its own, is refused', async () => {
  const { store, root, close } = storeAt();
  const pages = await store.open(A);
  await expect(pages.publish(page('', { bytes: Buffer.alloc(LIMITS.pageBytes + 1) }))).rejects.toThrow(
    'over the limit of 16 MiB',
  );
  await pages.answer(await pages.publish(page('# One')), said());
  close();
  const filler = join(pages.files.answers, 'filler');
  writeFileSync(filler, '');
  truncateSync(filler, LIMITS.conversationBytes);
  const full = await storeAt(root).store.open(A);
  await expect(full.publish(page('# Two'))).rejects.toThrow('limit of 128 MiB');
  truncateSync(filler, 0);
  for (let count = 0; count < LIMITS.conversationFiles; count++) writeFileSync(`${filler}${count}`, '');
  await expect(full.publish(page('# Two'))).rejects.toThrow('limit of 5,000 files');
  expect(full.list()).toHaveLength(1);
});

test('a key is taken once, across a restart and a move, and is no part of the answer that the agent gets', async () => {
  const first = storeAt();
  const pages = await first.store.open(A);
  const [name, answer] = [await pages.publish(page('# One')), said()];
  const stored = await pages.answer(name, answer);
  expect(await pages.files.readAnswers([stored.id])).toEqual([stored]);
  await first.store.move(A, B);
  first.close();
  const moved = await storeAt(first.root).store.open(B);
  expect([await moved.answer(name, { ...answer, sentAt: 0 }), await moved.files.answerIds()]).toEqual([
    undefined,
    [stored.id],
  ]);
});

test('an answer cannot be fetched while its agent’s own channel has it, nor after that has refused it', async () => {
  const pages = await storeAt().store.open(A);
  const name = await pages.publish(page('# Plan'));
  const carry = async () => {
    expect(readdirSync(pages.files.own('held'))).toHaveLength(1);
    expect(await pages.files.answerIds()).toEqual([]);
    throw new Error('The agent is no longer waiting for this.');
  };
  await expect(pages.answer(name, said({ action: 'approve' }, { carry }))).rejects.toThrow('no longer waiting');
  expect([await pages.files.answerIds(), readdirSync(pages.files.own('held')), pages.list()[0].answers]).toEqual([
    [],
    [],
    [],
  ]);
  await pages.answer(name, said({}, { carry: async () => false }));
  expect(pages.list()[0].answers).toMatchObject([{ stage: 'saved' }]);
});

test('a fork gets a delivered answer that was to no page', async () => {
  const { store } = storeAt();
  const parent = await store.open(A);
  const { id } = await parent.answer('review-of-changes', said({}, { title: 'Review' }));
  await parent.answers.markDelivered(parent.answers.get(id));
  await store.fork(A, B);
  expect([await (await store.open(B)).files.answerIds(), parent.list()]).toEqual([[id], []]);
});
