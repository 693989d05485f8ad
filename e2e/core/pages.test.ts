import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { noticeText } from '@shared/answering';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { longMarkdown } from '../support/workloads';
import { FORM, Rig } from './support/rig';

const list = (rig: Rig, id: string) => rig.call('sessions.pages', { id });

test.each([
  ['removed', (rig, page) => rmSync(rig.pathOf(page))],
  ['moved to the trash', (rig, page) => rig.call('pages.remove', { page })],
  [
    'removed while the app is closed',
    (rig, page) =>
      rig
        .quit()
        .then(() => rmSync(rig.pathOf(page)))
        .then(() => rig.start()),
  ],
])(
  'an answer whose page was %s before the first message moves to the conversation, and is delivered',
  async (_how, remove) => {
    const rig = await Rig.start();
    const session = await rig.open('opencode');
    const page = await rig.publish(session.id, `# Pick\n${FORM}`);
    await rig.answer(page, 'rye');
    await remove(rig, page);
    await expect.poll(() => list(rig, session.id)).toEqual([]);

    rig.enterConversation(session, 'ses_first');
    const notices = () => [...rig.files('exchange', session.id, 'agent')].filter(([path]) => path.endsWith('.notice'));
    await expect
      .poll(notices)
      .toEqual([[expect.stringContaining('ses_first'), expect.stringContaining('answered page 1 ')]]);
    expect(await rig.fetch(session.id)).toEqual(['rye']);
  },
);

test('an answer and a draft for a page that has just moved follow it, and a file that cannot be read is kept', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  const page = await rig.publish(session.id, `# Pick\n${FORM}`);
  writeFile(`${dirname(rig.pathOf(page))}/feedback/01-pick-1.json`, '{"version": 2, "text": "from the future"}');
  rig.enterConversation(session, 'ses_first');
  await expect.poll(() => rig.call('pages.list', { agent: 'opencode', id: 'ses_first' })).toHaveLength(1);
  await rig.viewer.write({ kind: 'page', page }, { text: 'later' });
  await rig.answer(page, 'late');
  expect(await list(rig, session.id)).toMatchObject([{ hasDraft: true, answers: [{}] }]);
  expect(await rig.fetch(session.id)).toEqual(['late']);
  expect([...rig.files('pages').values()].join()).toContain('from the future');
  expect((await rig.messages()).join()).toContain('did not move to their conversation');
});

test('a page that was "kept" stays until it is stored, across a restart, and its revisions keep their order', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  await rig.quit();
  await rig.leavePage(id, '# Kept');
  for (const text of ['second', 'third', 'fourth', 'fifth']) await rig.leavePage(id, text, { replace: '1' });
  // Root can write in a read-only folder, but nobody can write under a file.
  writeFileSync(rig.home.path('pages'), '');
  for (let start = 0; start < 2; start++) {
    await rig.kill();
    await rig.start();
    await expect.poll(async () => (await rig.messages()).join()).toMatch(/could not be stored\..*ENOTDIR.*It is kept/);
  }
  rmSync(rig.home.path('pages'));
  const conversation = { agent: 'shell', id };
  await expect.poll(() => rig.call('pages.list', conversation)).toMatchObject([{ name: '01-kept', revision: 5 }]);
  const read = async (revision) =>
    Buffer.from((await rig.call('pages.read', { page: { conversation, name: '01-kept' }, revision })).bytes);
  expect((await Promise.all([1, 2, 3, 4, 5].map(read))).join()).toBe('# Kept,second,third,fourth,fifth');
});

test('a page whose replacement was cut short keeps its first revision when it moves', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  const page = await rig.publish(session.id, 'first', { title: 'Plan' });
  await rig.quit();
  writeFile(`${dirname(rig.pathOf(page))}/.recto/revisions/01-plan.r1.md`, 'first');
  writeFile(rig.pathOf(page), 'second');
  rig.enterConversation(session, 'ses_first');
  await rig.start();
  await rig.reaches(session.id, { conversationId: 'ses_first' });
  const moved = await rig.publish(session.id, 'second', { replace: '1' });
  expect(Buffer.from((await rig.call('pages.read', { page: moved, revision: 1 })).bytes).toString()).toBe('first');
});

test('a request that is seen again after the tab has moved on makes no second page', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  await rig.quit();
  await rig.leavePage(session.id, '# Once');
  const [[path, request]] = rig.files('exchange', session.id, 'requests');
  await rig.start();
  await expect.poll(() => list(rig, session.id)).toHaveLength(1);
  for (const conversationId of ['ses_first', 'ses_second']) {
    rig.enterConversation(session, conversationId);
    await rig.reaches(session.id, { conversationId });
    await list(rig, session.id);
  }
  writeFileSync(`${path}.tmp`, request);
  renameSync(`${path}.tmp`, path);
  expect(await list(rig, session.id)).toEqual([]);
  expect(await rig.call('pages.list', { agent: 'opencode', id: 'ses_first' })).toHaveLength(1);
});

test('a record or draft from a newer Recto is left alone, and costs only its own page', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const folder = dirname(rig.pathOf(await rig.publish(id, '# Later')));
  // The reply comes before the request goes, and only the record that is overwritten here says that it was taken.
  await expect.poll(() => rig.files('exchange', id, 'requests').size).toBe(0);
  await rig.quit();
  const newer = ['records', 'drafts'].map((kind) =>
    writeFile(`${folder}/.recto/${kind}/01-later.json`, '{"version":2}'),
  );
  await rig.leavePage(id, '# Kept');
  await rig.start();
  expect(await list(rig, id)).toMatchObject([{ name: '02-kept' }]);
  expect((await rig.messages()).join()).toContain('newer Recto');
  expect(newer.map((path) => rig.sandbox.read(path))).toEqual(['{"version":2}', '{"version":2}']);
});

test('a kept page that is refused, or whose tab closes first, is put aside and the user is told where', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  await rig.quit();
  await rig.leavePage(id, 'orphan', { replace: '07-nope' });
  await rig.start();
  await expect
    .poll(async () => (await rig.messages()).join())
    .toMatch(/no page "07-nope".*content is in .*unpublished/);

  rig.failEvery(1);
  await rig.leavePage(id, 'no room');
  await expect(rig.call('sessions.close', { id })).rejects.toThrow('has not been stored yet. The disk is full.');
  rmSync(rig.home.path('pages'), { recursive: true, force: true });
  writeFileSync(rig.home.path('pages'), '');
  rig.failEvery(0);
  await rig.call('sessions.close', { id });
  expect([...rig.files('unpublished').values()].sort()).toEqual(['no room', 'orphan']);
});

test('a page that is moved away and back, with the app open or closed, is as it was; it can be answered meanwhile', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const page = await rig.publish(id, 'first', { title: 'Store' });
  await rig.publish(id, FORM, { replace: page.name });
  const [path, away] = [rig.pathOf(page), rig.home.path('away')];
  renameSync(path, away);
  await expect.poll(() => rig.call('pages.list', page.conversation)).toEqual([]);
  await rig.answer(page, 'meanwhile', 2);
  renameSync(away, path);
  await expect
    .poll(() => rig.call('pages.list', page.conversation))
    .toMatchObject([{ title: 'Store', revision: 2, answers: [{}] }]);
  const before = await list(rig, id);

  renameSync(path, away);
  await rig.quit();
  await rig.start();
  expect(await list(rig, id)).toEqual([]);
  writeFileSync(path, FORM);
  expect(await list(rig, id)).toEqual(before);
  expect(Buffer.from((await rig.call('pages.read', { page, revision: 1 })).bytes).toString()).toBe('first');
});

test('a page that is slow to render, published or dropped in, holds up no answer, receipt or other page', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const form = await rig.publish(id, `# Form\n${FORM}`);
  const huge = (title) => `# ${title}\n${'## Part\n\n| a | b |\n|---|---|\n| *1* | `2` |\n\n'.repeat(200_000)}`;
  await rig.leavePage(id, huge('Published'));
  writeFileSync(`${dirname(rig.pathOf(form))}/20-dropped.md`, huge('Dropped'));
  await rig.answer(form, 'at once');
  expect(await rig.fetch(id)).toEqual(['at once']);
  const small = await rig.publish(id, '# Small');
  await rig.call('pages.render', { page: small, revision: 1 });
  await expect
    .poll(() => rig.call('pages.list', form.conversation))
    .toMatchObject([{ title: 'Form', answers: [{ stage: 'delivered' }] }, { title: 'Published' }, { title: 'Small' }]);
});

test('a long page has a first screen to show, and its writer still hears of what is at its end', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const text = `${longMarkdown(300_000)}\n![](https://example.com/oven.png)\n\n${FORM}`;
  const { name, warnings } = await rig.leavePage(id, text, {}, AbortSignal.timeout(50_000));
  expect(warnings).toEqual([expect.stringContaining('oven.png will not load')]);
  expect(await list(rig, id)).toMatchObject([{ title: 'The year in the bakery', awaitsAnswer: true, warnings }]);
  const wanted = { page: { conversation: { agent: 'shell', id }, name }, revision: 1 };
  const [firstScreen, whole] = [
    await rig.call('pages.render', { ...wanted, mayBeFirstScreen: true }),
    await rig.call('pages.render', wanted),
  ];
  expect([firstScreen.isFirstScreen, whole.isFirstScreen]).toEqual([true, undefined]);
  expect(firstScreen.rendered.html).not.toContain('Caraway');
  expect(whole.rendered.html).toContain('Caraway');
  expect(whole.rendered.html.startsWith(firstScreen.rendered.html.slice(0, 5000))).toBe(true);
});

test('pages that wait for the app are numbered in the order of writing, even if the clock goes back between them', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  await rig.quit();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const titles = ['One', 'Two', 'Three', 'Four', 'Five'];
  for (const title of titles) {
    await rig.leavePage(id, `# ${title}\n${title === 'One' ? 'slow *to* render\n\n'.repeat(5000) : ''}`);
    vi.setSystemTime(Date.now() - 60_000);
  }
  await rig.start();
  expect((await list(rig, id)).map(({ title }) => title)).toEqual(titles);
});

test('when the clock goes back, each answer is new once, and they keep their order', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  const { id } = session;
  rig.enterConversation(session, 'ses_first');
  await rig.reaches(id, { conversationId: 'ses_first' });
  const [one, two, three] = [
    await rig.publish(id, '# One'),
    await rig.publish(id, '# Two'),
    await rig.publish(id, '# Three'),
  ];
  await rig.answer(one, 'first');
  rig.enterConversation(session, 'ses_first', 'working');
  await rig.reaches(id, { state: 'working' });
  expect(await rig.fetch(id)).toEqual(['first']);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  rig.setClock(-3600);
  await rig.answer(two, 'second');
  rig.setClock(-7200);
  await rig.answer(three, 'third');
  const wait = AbortSignal.timeout(50_000);
  expect(await rig.fetch(id, { wait })).toEqual(['second', 'third']);
  expect((await list(rig, id)).map(({ answers }) => answers[0].stage)).toEqual(['delivered', 'delivered', 'delivered']);
  expect(await rig.fetch(id)).toEqual([]);
  expect(await rig.fetch(id, { all: true })).toEqual(['first', 'second', 'third']);
});

test('a call that waited since an earlier turn does not count as delivery, since nobody reads its output', async () => {
  const rig = await Rig.start();
  const session = await rig.open('opencode');
  rig.enterConversation(session, 'ses_first', 'working');
  await rig.reaches(session.id, { state: 'working' });
  const page = await rig.publish(session.id, '# One');
  const abandoned = rig.fetch(session.id, { wait: AbortSignal.timeout(50_000) });
  await rig.reaches(session.id, { awaitsAnswer: true });
  rig.enterConversation(session, 'ses_first');
  await rig.reaches(session.id, { state: 'idle' });
  await rig.answer(page, 'yes');
  expect(await abandoned).toEqual(['yes']);
  await list(rig, session.id);
  expect(await rig.fetch(session.id)).toEqual(['yes']);
});

test('on a full disk an answer is refused, not called saved, and can be sent again at once', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const page = await rig.publish(id, FORM);
  rig.failEvery(1);
  await expect(rig.answer(page, 'lost?')).rejects.toThrow('The disk is full.');
  rig.failEvery(0);
  await rig.answer(page, 'again');
  expect(await rig.fetch(id)).toEqual(['again']);
});

test('a title that was given outlasts revisions, and one taken from the heading follows it', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('opencode');
  const titles = async () => (await list(rig, id)).map(({ title }) => title);
  const pages = [await rig.publish(id, '# First', { title: 'Store' }), await rig.publish(id, '# First')];
  for (const heading of ['Second', 'Third'])
    for (const { name } of pages) await rig.publish(id, `# ${heading}`, { replace: name });
  expect(await titles()).toEqual(['Store', 'Third']);
  await rig.publish(id, '# Fourth', { replace: pages[0].name, title: 'Cache' });
  expect(await titles()).toEqual(['Cache', 'Third']);
});

test.each(['opencode', 'shell'])(
  'a call in %s is still known to wait after a restart, and gets its answer with no notice',
  async (agent) => {
    const rig = await Rig.start();
    const session = await rig.open(agent);
    if (agent === 'opencode') {
      rig.enterConversation(session, 'ses_a', 'working');
      await rig.reaches(session.id, { conversationId: 'ses_a', state: 'working' });
    }
    const page = await rig.publish(session.id, FORM);
    const fetching = rig.fetch(session.id, { wait: AbortSignal.timeout(100_000) });
    await rig.reaches(session.id, { awaitsAnswer: true });
    await expect
      .poll(() => JSON.parse(rig.sandbox.read(rig.home.path('sessions.json'))))
      .toSatisfy((stored) => JSON.stringify(stored).includes('"waits":["'));
    await rig.kill();
    await rig.start();
    await rig.reaches(session.id, { awaitsAnswer: true });
    await rig.answer(page, 'rye');
    expect(await fetching).toEqual(['rye']);
    await rig.reaches(session.id, { awaitsAnswer: false });
    expect([...rig.files('exchange', session.id, 'agent').values()].join()).not.toContain(noticeText(1));
  },
);
