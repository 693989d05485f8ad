import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectMcp, sessionEnvironment } from '../support/mcp';
import { lines } from '../support/repository';
import { seemOpen } from './support/control-socket';
import { withTasks } from './support/task-rig';

async function reporting() {
  const { rig, start } = await withTasks();
  const { id, tab, repository } = await start('job');
  rig.enterConversation(tab, 'ses_job');
  await rig.reaches(id, { conversationId: 'ses_job' });
  const webpane = (args: string[], input?: string) =>
    spawnSync(rig.sandbox.data('bin', 'webpane'), args, {
      env: sessionEnvironment(rig.sandbox, id),
      input,
      encoding: 'utf8',
    });
  const read = () => rig.call('review.read', { id, ignoresWhitespace: false });
  return {
    rig,
    id,
    tab,
    seemClosed: await seemOpen(rig),
    repository,
    webpane,
    report: async (report: object) => (await rig.client(id)).report(report),
    threads: async () => (await read()).threads,
    landing: () => rig.call('landing.read', { dir: repository.dir }),
    async review(comments: object[], text = '') {
      const { tree } = await read();
      const placed = comments.map((each) => ({ file: 'a.ts', line: 3, side: 'new', snapshot: tree, ...each }));
      return rig.viewer.send({ kind: 'changes', checkout: repository.dir, to: id, tree }, { comments: placed, text });
    },
  };
}

test('replies stand in a review’s threads, once, and a follow-up goes on from the user’s own last comment', async () => {
  const { rig, id, repository, webpane, report, threads, review } = await reporting();
  repository.write({ 'a.ts': lines(20, { 3: 'retries = 99' }) });
  await review(
    [
      { id: 'one', text: 'Too many', suggestion: 'retries = 3' },
      { id: 'two', text: 'Why?' },
    ],
    'Add tests',
  );
  const [answer] = JSON.parse(webpane(['answers']).stdout);
  expect(answer.howToReply).toMatch(/report_work.*suggestion/);
  expect(answer.comments).toMatchObject([{ id: expect.stringMatching(/^c\w{7}$/), suggestion: 'retries = 3' }, {}]);

  await rig.call('review.resolve', { id, threadId: 'two', isResolved: true });
  const replies = [
    { comment: answer.comments[0].id, text: 'Now 5' },
    { comment: answer.comments[1].id, text: 'For speed' },
    { comment: answer.id, text: 'Added' },
  ];
  for (const _ of [1, 2])
    expect(webpane(['report'], JSON.stringify({ replies }))).toMatchObject({ status: 0, stdout: 'Reported.\n' });
  const reply = (text: string, round = 1) => ({ text, round, by: 'OpenCode', isReply: true });
  expect(await threads()).toMatchObject([
    { isResolved: false, messages: [{ text: 'Too many' }, reply('Now 5')] },
    { isResolved: true, messages: [{ text: 'Why?' }, reply('For speed')] },
    { isResolved: false, messages: [{ text: 'Add tests' }, reply('Added')] },
  ]);

  const [followUp] = (await review([{ threadId: 'one', text: 'I said 3' }])).comments;
  expect(followUp.inReplyTo).toBe('Too many');
  expect(followUp.id).not.toBe(answer.comments[0].id);
  await report({ replies: [{ comment: followUp.id, text: 'Now 3' }] });
  expect((await threads()).at(-1)).toMatchObject({
    id: 'one',
    messages: [{}, reply('Now 5'), { text: 'I said 3' }, reply('Now 3', 2)],
  });
  expect(rig.log).toBe('');
});

test('a report with anything wrong in it is refused by name and whole, with the app open or closed', async () => {
  const { rig, id, repository, webpane, report, threads, landing, review, seemClosed } = await reporting();
  repository.write({ 'a.ts': lines(20, { 3: 'new' }) });
  const [{ id: comment }] = (await review([{ text: 'Why?' }])).comments;
  const good = { comment, text: 'Because' };
  const mixed = { title: 'Refused', replies: [good, { comment: 'c0ffee', text: 'Lost?' }] };
  for (const [input, reason] of [
    [mixed, 'Unknown comment id "c0ffee"'],
    [{ replies: [{ ...good, resolved: true }] }, '"resolved"'],
    [{ replies: [{ comment, text: ' \0' }] }, `The reply to "${comment}" is empty`],
    [{ replies: Array.from({ length: 21 }, (_, at) => ({ comment, text: `${at}` })) }, 'limit of 20 replies'],
    [{ title: 'x'.repeat(201) }, 'title: it is over the limit of 200'],
    [{ summary: 'x'.repeat(300_000) }, 'over the limit of 256 KiB'],
    [{}, 'The report is empty'],
    ['{"title":', 'not valid'],
  ]) {
    const refused = webpane(['report'], typeof input === 'string' ? input : JSON.stringify(input));
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  }
  const mcp = await connectMcp(rig.sandbox, id);
  await expect(mcp.call('report_work', mixed)).rejects.toThrow('c0ffee');
  await mcp.close();
  expect([(await threads())[0].messages.length, (await landing()).commitMessage]).toEqual([1, '']);

  seemClosed();
  await rig.kill();
  await expect(report(mixed)).rejects.toThrow('Unknown comment id "c0ffee"');
  expect(await report({ title: 'Kept', replies: [good] })).toContain('Recto is closed');
  // The first is seen again, as after a crash, and the second was never checked by its writer.
  const requests = rig.home.path('exchange', id, 'requests');
  const name = readdirSync(requests).find((each) => each.endsWith('-report.json'));
  const request = readFileSync(join(requests, name), 'utf8');
  writeFileSync(join(rig.sandbox.dropFolder(id), name), request);
  writeFileSync(join(requests, name.replace(/-\d{4}-/, '-9999-')), request.replace(comment, 'c0ffee'));
  await rig.start();
  await rig.call('sessions.pages', { id });
  expect((await threads())[0].messages).toMatchObject([{ text: 'Why?' }, { text: 'Because' }]);
  expect((await landing()).commitMessage).toBe('Kept');
  expect(await rig.messages()).toEqual([expect.stringMatching(/A report from .*c0ffee.*unpublished/)]);
  expect([...rig.files('unpublished').values()]).toEqual([expect.stringContaining('Because')]);
});

test('a reply on a page is kept with its answer, through a revision, a new conversation and a crash at any write', async () => {
  const { rig, id, tab, report, seemClosed } = await reporting();
  const page = await rig.publish(id, '# Plan\n\nUse Redis.');
  const summary = async () => (await rig.call('pages.list', page.conversation))[0];
  const replies = async () => (await rig.viewer.read({ kind: 'page', page })).sent[0].replies.map(({ text }) => text);
  await rig.call('pages.markRead', { page });
  const [{ id: comment }] = (await rig.answer(page, '', 1, { comments: [{ quote: 'Redis', text: 'Why?' }] })).comments;
  await report({ replies: [{ comment, text: 'It is there' }] });
  expect(await summary()).toMatchObject({ replies: 'unread', unread: false });
  expect(await rig.tab(id)).toMatchObject({ unreadPages: 1 });
  await rig.publish(id, '# Plan\n\nUse a map.', { replace: page.name });
  await rig.call('pages.markRead', { page });
  expect(await summary()).toMatchObject({ replies: 'read', changedSince: 1 });

  seemClosed();
  const expected = ['It is there'];
  for (const write of [1, 2, 3]) {
    await rig.kill();
    expected.push(`Reply ${write}`);
    await report({ title: `Title ${write}`, replies: [{ comment, text: expected.at(-1) }] });
    rig.killAtWrite(write);
    await rig
      .start()
      .then(() => rig.call('sessions.pages', { id }))
      .catch(() => {});
    await rig.kill();
    rig.killAtWrite(0);
    await rig.start();
    await rig.call('sessions.pages', { id });
    expect(await replies()).toEqual(expected);
  }

  await seemOpen(rig);
  rig.enterConversation(tab, 'ses_next');
  await rig.reaches(id, { conversationId: 'ses_next' });
  await report({ replies: [{ comment, text: 'Later' }] });
  expect(await replies()).toEqual([...expected, 'Later']);
});

test('a reply on a preview is given with its answer, even when a later answer has been sent', async () => {
  const { rig, id, repository, report } = await reporting();
  const target = { kind: 'preview', checkout: repository.dir };
  const send = (text: string) =>
    rig.viewer.send({ ...target, to: id }, { comments: [{ url: 'http://localhost/', text }] });
  const [first] = [await send('Larger'), await send('Greener')];
  await rig.fetch(id);
  await report({ replies: [{ comment: first.comments[0].id, text: 'Now 18px' }] });
  expect((await rig.viewer.read(target)).sent).toMatchObject([
    { stage: 'delivered', replies: [{ text: 'Now 18px' }] },
    { answer: { comments: [{ text: 'Greener' }] } },
  ]);
});

test('outside a task, a report drafts nothing once a commit has come after it', async () => {
  const { rig, main } = await withTasks();
  await seemOpen(rig);
  const { id } = await rig.open('opencode');
  const draft = async () => (await rig.call('landing.read', { dir: main.dir })).commitMessage;
  main.write({ 'b.ts': 'b\n' });
  await (await rig.client(id)).report({ title: 'Add b', summary: 'It was missing.' });
  expect(await draft()).toBe('Add b\n\nIt was missing.');
  main.git('add', '.');
  main.git('commit', '--quiet', '--message', 'Add b');
  expect(await draft()).toBe('');
});

test('a report drafts the commit until a commit has used it, and the squash after that too', async () => {
  const { repository, report, landing } = await reporting();
  repository.write({ 'b.ts': 'b\n' });
  await report({ title: 'Add\nb', summary: 'It was missing.' });
  const message = 'Add b\n\nIt was missing.';
  expect(await landing()).toMatchObject({ commitMessage: message, squashMessage: message });

  repository.git('add', '.');
  repository.git('commit', '--quiet', '--message', `${message} Edited.`);
  repository.write({ 'c.ts': 'c\n' });
  expect(await landing()).toMatchObject({ commitMessage: '', squashMessage: `${message} Edited.` });

  await report({ title: 'Add b', summary: 'It was missing. Edited.' });
  expect(await landing(), 'said again').toMatchObject({ commitMessage: '' });
  await report({ title: 'Add b and c' });
  expect(await landing()).toMatchObject({ commitMessage: 'Add b and c' });
  repository.git('add', '.');
  repository.git('commit', '--quiet', '--message', 'Own words', '--date', new Date(Date.now() + 5000).toISOString());
  expect(await landing()).toMatchObject({ commitMessage: '', squashMessage: 'Add b and c\n\n- Add b\n- Own words' });
});
