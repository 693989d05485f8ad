import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { offerAsk } from '../../electron/agents/ask-socket';
import { PNG } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { Rig } from './support/rig';

async function inCheckout() {
  const rig = await Rig.start();
  const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.ts': lines(9) });
  repository.write({ 'a.ts': lines(9, { 2: 'two' }) });
  const openAgent = async (conversationId: string) => {
    const tab = await rig.open('opencode');
    rig.enterConversation(tab, conversationId);
    return rig.reaches(tab.id, { conversationId });
  };
  const read = ({ id }, scope?) => rig.call('review.read', { id, scope, ignoresWhitespace: false });
  const target = { kind: 'changes', checkout: repository.dir };
  const review = async (from, said, key?) =>
    rig.viewer.send({ ...target, to: (await rig.tab(from.id)).recipientId, tree: (await read(from)).tree }, said, key);
  const turn = async (tab, edits) => {
    for (const state of ['working', 'idle']) {
      if (state === 'idle') repository.write(edits);
      rig.enterConversation(tab, tab.conversationId, state);
      await rig.reaches(tab.id, { state });
      await rig.call('sessions.list');
    }
  };
  return { rig, repository, openAgent, read, target, review, turn };
}

test('an answer from a shell goes to the agent last worked with, or to the one that the user picks, and never to nobody', async () => {
  const { rig, openAgent, review, read } = await inCheckout();
  const shell = await rig.open('shell');
  expect(shell.recipientId).toBeUndefined();
  const [first, second] = [await openAgent('ses_first'), await openAgent('ses_second')];
  await rig.reaches(shell.id, { recipientId: second.id });
  await rig.call('test.type', { terminalId: first.terminalId, data: 'hello\r' });
  await rig.reaches(shell.id, { recipientId: first.id });
  await review(shell, { text: 'From the shell' });
  await review(second, { text: 'From its own tab' });
  expect([await rig.fetch(first.id), await rig.fetch(second.id), await rig.fetch(shell.id)]).toEqual([
    ['From the shell'],
    ['From its own tab'],
    [],
  ]);
  expect([(await read(shell)).threads.length, await rig.call('sessions.pages', { id: first.id })]).toEqual([2, []]);

  await rig.call('sessions.makeLead', { id: first.id });
  await rig.call('test.type', { terminalId: second.terminalId, data: 'hello\r' });
  await rig.quit();
  await rig.start();
  await rig.reaches(shell.id, { recipientId: first.id });
  await rig.call('sessions.close', { id: first.id });
  await rig.reaches(shell.id, { recipientId: second.id });
});

test('a review that its agent never fetched stays on show past a later one and a closed tab, and can go to another agent', async () => {
  const { rig, openAgent, review, target } = await inCheckout();
  const [live, gone, shell] = [await openAgent('ses_live'), await openAgent('ses_gone'), await rig.open('shell')];
  await rig.call('sessions.makeLead', { id: gone.id });
  process.kill(gone.pid, 'SIGKILL');
  await rig.reaches(shell.id, { recipientId: live.id });
  await review(gone, { text: 'Stuck' });
  await expect
    .poll(async () => (await rig.state()).inbox)
    .toMatchObject([{ text: expect.stringContaining('has not fetched your answer') }]);
  await review(shell, { text: 'Arrives' });
  expect(await rig.fetch(live.id)).toEqual(['Arrives']);
  await rig.call('sessions.close', { id: gone.id });
  await rig.quit();
  await rig.start();
  const stages = async () => (await rig.viewer.read(target)).sent.map(({ answer, stage }) => [answer.text, stage]);
  await expect.poll(stages).toEqual([
    ['Stuck', 'saved'],
    ['Arrives', 'delivered'],
  ]);

  const [{ conversation, answer }] = (await rig.viewer.read(target)).sent;
  for (let tries = 0; tries < 2; tries++)
    await rig.call('pages.handOver', { id: live.id, page: { conversation, name: answer.page } });
  expect(await rig.fetch(live.id)).toEqual(['Stuck']);
  await expect.poll(stages).toEqual([['Stuck', 'delivered']]);
  expect([...rig.files('pages').values()].filter((text) => text.includes('"Stuck"'))).toHaveLength(1);
});

test('an agent that was only opened does not take the lead, and one that is suspended is woken by a review', async () => {
  const { rig, openAgent, review } = await inCheckout();
  const [worked, shell] = [await openAgent('ses_worked'), await rig.open('shell')];
  await rig.call('test.type', { terminalId: worked.terminalId, data: 'hello\r' });
  await openAgent('ses_opened');
  await rig.quit(true);
  await rig.start();
  await rig.reaches(worked.id, { state: 'suspended' });
  await review(shell, { text: 'Wake up' });
  await expect.poll(async () => (await rig.tab(worked.id)).state).not.toBe('suspended');
  expect(await rig.fetch(worked.id)).toEqual(['Wake up']);
});

test('a program in a shell that waits for an answer gets what is sent from its own tab', async () => {
  const { rig, openAgent, review } = await inCheckout();
  await openAgent('ses_lead');
  const shell = await rig.open('shell');
  const fetching = rig.fetch(shell.id, { wait: AbortSignal.timeout(30_000) });
  await rig.reaches(shell.id, { recipientId: shell.id });
  await review(shell, { text: 'For the script' });
  expect(await fetching).toEqual(['For the script']);
});

test('two agents’ turns are the checkout’s, and the last turn in an agent’s tab is its own', async () => {
  const { rig, openAgent, read, turn } = await inCheckout();
  const [first, second, shell] = [await openAgent('ses_first'), await openAgent('ses_second'), await rig.open('shell')];
  await turn(first, { 'first.ts': '1\n' });
  await turn(second, { 'second.ts': '2\n' });
  const lastTurnIn = async (tab) => (await read(tab, { since: 'turn' })).diff.files.map(({ path }) => path);
  expect([await lastTurnIn(first), await lastTurnIn(second), await lastTurnIn(shell)]).toEqual([
    ['first.ts'],
    ['second.ts'],
    ['second.ts'],
  ]);
  expect((await read(shell)).turns).toMatchObject([{ number: 1, agentName: 'OpenCode' }, { number: 2 }]);
});

test('a review whose later writes fail counts as sent, and sending it again changes nothing', async () => {
  const { rig, openAgent, read, review, target } = await inCheckout();
  const agent = await openAgent('ses_a');
  const draft = await rig.viewer.write(target, { text: 'Use 3' });
  await rig.call('review.markViewed', { id: agent.id, key: 'a.ts', isViewed: true });
  const [file] = [...rig.files('checkouts').keys()].filter((path) => path.endsWith('checkout.json'));
  rmSync(file);
  mkdirSync(file);
  const answers = [await review(agent, draft, 'one-key'), await review(agent, draft, 'one-key')];
  expect([answers[1], await rig.fetch(agent.id), (await read(agent)).rounds]).toEqual([answers[0], ['Use 3'], 1]);
  expect([(await rig.viewer.read(target)).draft.text, await rig.messages()]).toEqual([
    '',
    [expect.stringContaining('checkout.json could not be saved')],
  ]);
});

test('a round that was committed and left is not where the next agent’s review starts', async () => {
  const { rig, repository, openAgent, read, review } = await inCheckout();
  const first = await openAgent('ses_first');
  await review(first, {});
  repository.commit({ 'b.ts': 'b\n' });
  expect((await read(first)).scope.since).toBe('review');
  await rig.call('sessions.close', { id: first.id });
  expect((await read(await openAgent('ses_next'))).scope.since).toBe('base');
});

test('a draft’s image goes with the draft, and a checkout’s files a month after the checkout', async () => {
  const { rig, repository } = await inCheckout();
  const { id } = await rig.call('sessions.create', { agent: 'shell', dir: repository.dir, worktree: 'topic' });
  const target = { kind: 'changes', checkout: (await rig.tab(id)).checkout };
  const [dropped, kept] = [await rig.viewer.storeImage(target, PNG), await rig.viewer.storeImage(target, PNG)];
  await rig.viewer.write(target, { images: [dropped, kept] });
  await rig.call('answers.edit', { target, edits: [{ part: 'images', key: dropped }] });
  const imagesIn = (folder) => [...rig.files(folder).keys()].flatMap((path) => /[^/]+\.png$/.exec(path) ?? []);
  await rig.call('sessions.close', { id });
  rmSync(target.checkout, { recursive: true });
  await rig.quit();
  await rig.start();
  await expect.poll(() => [...rig.files('checkouts').values()].join()).toContain('goneAt');
  expect(imagesIn('checkouts')).toEqual([kept]);
  await rig.quit();
  rig.setClock(31 * 86_400);
  await rig.start();
  await expect.poll(() => [imagesIn('checkouts'), imagesIn('trash')]).toEqual([[], [kept]]);
});

test('the reviews and previews that 0.2.0 kept for two tabs of one checkout become one, with nothing lost or doubled', async () => {
  const { rig, repository, openAgent, read, target } = await inCheckout();
  const [first, second] = [await openAgent('ses_first'), await openAgent('ses_second')];
  const [{ tree: earlier, diff }, root] = [await read(first), repository.dir];
  repository.write({ 'b.ts': 'b\n' });
  const { tree } = await read(first);
  await rig.quit();

  const store = (path, value) =>
    rig.sandbox.write(rig.home.path(...path.split('/')), JSON.stringify({ version: 1, ...value }));
  const round = (seen) => ({ root, tree: seen, base: diff.from });
  const turn = (number, day) => ({
    number,
    root,
    startedAt: `2026-12-0${day}`,
    isUnderWay: false,
    start: earlier,
    end: tree,
    sharedWith: [],
  });
  const thread = (id, ...messages) => ({
    id,
    snapshot: tree,
    quote: '',
    isResolved: false,
    messages: messages.map(([text, at]) => ({ text, round: at })),
  });
  const comment = (text, more = {}) => ({ quote: '', selector: '', text, ...more });
  const image = rig.sandbox.write(
    rig.home.path('pages', 'opencode', 'ses_second', '.recto', 'images', 'shot.png'),
    PNG,
  );
  const ofFirst = {
    conversation: 'opencode/ses_first',
    rounds: [round(earlier)],
    turns: [turn(1, 1)],
    threads: [thread('shared', ['Use 3', 1])],
  };
  store('reviews/closed.json', { ...ofFirst, savedAt: 1, draft: { text: 'Sent since, from the tab that resumed it' } });
  store(`reviews/${first.id}.json`, {
    ...ofFirst,
    savedAt: 2,
    viewed: ['a'],
    turns: [turn(1, 1), turn(2, 3)],
    draft: { text: 'Mine', comments: [comment('One', { id: 'c1' })] },
  });
  store(`reviews/${second.id}.json`, {
    conversation: 'opencode/ses_second',
    savedAt: 3,
    rounds: [round(earlier), round(tree)],
    turns: [turn(1, 2)],
    threads: [thread('shared', ['Use 3', 1], ['Still 99', 2]), thread('own', ['Name it', 2])],
    findings: [comment('A bug', { id: 'f', by: 'Codex' })],
    viewed: ['b'],
    draft: { text: 'Theirs', comments: [comment('Two', { id: 'c2' })], images: [{ path: image, name: 'shot.png' }] },
  });
  const preview = ({ id }, url, text) => ({
    sessionId: id,
    url,
    loads: 1,
    calls: 1,
    draft: { comments: [comment(text, { url })] },
  });
  store('previews.json', {
    previews: [preview(first, 'http://localhost:1/', 'Larger'), preview(second, 'http://localhost:2/', 'Greener')],
  });

  // The first start is killed part of the way through.
  rig.killAtWrite(9);
  await rig
    .start()
    .then(() => read(first))
    .catch(() => {});
  await rig.kill();
  rig.killAtWrite(0);
  await rig.start();
  for (const tab of [first, second])
    expect(await read(tab)).toMatchObject({
      rounds: 2,
      turns: [1, 2, 3].map((number) => ({ number, startedAt: `2026-12-0${number}` })),
      threads: [thread('shared', ['Use 3', 1], ['Still 99', 2]), thread('own', ['Name it', 2])],
      findings: [{ text: 'A bug', by: 'Codex' }],
      viewed: ['a', 'b'],
    });
  expect((await read(second, { since: 'turn' })).diff.turn).toBe(2);
  const { draft } = await rig.viewer.read(target);
  expect(draft).toMatchObject({ text: 'Mine\nTheirs', comments: [{ text: 'One' }, { text: 'Two' }] });
  expect([...(await rig.call('answers.readImage', { target, path: draft.images[0].path }))]).toEqual([...PNG]);
  expect((await rig.viewer.read({ ...target, kind: 'preview' })).draft.comments).toMatchObject([
    { text: 'Greener' },
    { text: 'Larger' },
  ]);
  await rig.reaches(first.id, { preview: { url: 'http://localhost:2/', offered: 'http://localhost:1/' } });
  expect([[...rig.files('reviews').keys()], await rig.messages()]).toEqual([[], []]);
});

test('words left on a plan that the terminal answered are in the inbox, and do not go with the next plan', async () => {
  const { rig, openAgent } = await inCheckout();
  const agent = await openAgent('ses_a');
  const propose = async (id: string) => {
    const closing = new AbortController();
    const request = {
      planPath: rig.sandbox.write('plan.md', `# Plan ${id}`),
      questions: [{ question: 'Go?', options: [] }],
    };
    void offerAsk({ home: rig.home, sessionId: agent.id }, { id, at: 0, request }, closing.signal, async () => false);
    rig.enterConversation(agent, 'ses_a', 'needs-you');
    const { asks } = await rig.reaches(agent.id, { asks: [{ id }] });
    return { ...asks[0].shownAs, close: () => [closing.abort(), rig.enterConversation(agent, 'ses_a', 'working')] };
  };
  const { page, close } = await propose('one');
  await rig.viewer.write({ kind: 'page', page }, { comments: [{ text: 'No new server' }] });
  close();
  await expect
    .poll(async () => (await rig.state()).inbox)
    .toMatchObject([{ page, text: 'Your words on this plan have not been sent: Plan one' }]);
  const next = await propose('two');
  const approval = {
    kind: 'page',
    page: next.page,
    action: 'approve',
    fields: { mode: 'build' },
    ask: { sessionId: agent.id, id: 'two' },
  };
  await expect(rig.viewer.send(approval, {}), 'the terminal is first again').rejects.toThrow('no longer waiting');
  next.close();
  expect([next.page.name === page.name, await rig.fetch(agent.id), existsSync(rig.pathOf(page))]).toEqual([
    false,
    [],
    true,
  ]);
});

test('each viewer has its own front tab, and one that leaves ends only its own watching', async () => {
  const { rig, openAgent } = await inCheckout();
  const [first, second] = [await openAgent('ses_first'), await openAgent('ses_second')];
  const [desk, phone] = rig.viewers;
  await desk.look({ id: first.id }, true);
  await phone.look({ id: second.id }, true);
  const { id } = await rig.call('sessions.create', { agent: 'shell', dir: rig.sandbox.project, viewer: undefined });
  expect([(await desk.front()).id, (await phone.front()).id]).toEqual([first.id, second.id]);
  await phone.look({});
  for (const tab of [first, second]) rig.enterConversation(tab, tab.conversationId, 'idle', { turns: 1 });
  await expect.poll(async () => (await rig.state()).inbox).toMatchObject([{ sessionId: second.id, kind: 'finished' }]);
  expect(await rig.tab(id)).toBeDefined();
});
