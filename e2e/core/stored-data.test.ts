import { chmodSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { PNG } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { unpackDataFolder } from '../support/stored-data';
import { Rig } from './support/rig';

test('the data folder of 0.2.0 opens whole', async () => {
  const rig = new Rig();
  onTestFinished(() => rig.dispose());
  const { sandbox } = rig;
  const main = Repository.at(sandbox.project, sandbox.env, { 'a.ts': lines(20) });
  main.git('worktree', 'add', '-b', 'till', '../bakery.worktrees/till');
  main.write({ 'a.ts': lines(20, { 10: 'retries = 99' }) });
  sandbox.script('ssh', '[ "$1" = -G ] || exit 255');
  unpackDataFolder('0.2.0', sandbox);
  await rig.start();

  const { tabs, splits, hosts } = await rig.state();
  const [shell, { id }, task] = tabs;
  expect(tabs).toMatchObject([
    { agent: 'shell' },
    { title: 'Menu work', queue: [{ opening: 'Then the till' }] },
    { agent: 'shell' },
    { host: 'mill', reachable: false },
  ]);
  expect(splits).toMatchObject([{ ids: [id, shell.id] }]);
  expect(hosts).toMatchObject([{ name: 'mill', keptAnswers: [{ title: 'Flour', words: 'From the train' }] }]);
  expect(await rig.call('composer.load', { id })).toMatchObject({ draft: { text: 'half a thought' } });
  expect(await rig.call('landing.read', { dir: task.dir })).toMatchObject({ branch: 'till' });

  const page = { conversation: { agent: 'opencode', id: 'ses_menu' }, name: '01-plan' };
  const { rendered } = await rig.call('pages.render', { page, revision: 2, since: 1 });
  expect(rendered.html).toMatch(/First.*Second/s);
  const target = { kind: 'page', page };
  const { draft, sent } = await rig.viewer.read(target);
  expect(sent).toMatchObject([{ answer: { text: 'Shorter' } }]);
  expect(draft).toMatchObject({ fields: { why: 'not sent yet' }, comments: [{ text: 'Third?' }] });
  expect([...(await rig.call('answers.readImage', { target, path: draft.images[0].path }))]).toEqual([...PNG]);
  await rig.viewer.look({ id });
  await rig.reaches(id, { state: 'idle' });
  expect(await rig.fetch(id)).toHaveLength(1);

  expect((await rig.viewer.read({ kind: 'changes', checkout: main.dir })).draft).toMatchObject({
    comments: [{ text: 'And name it' }],
  });
  expect(JSON.stringify(await rig.call('review.read', { id, ignoresWhitespace: false }))).toContain('Use 3');
  expect(await rig.viewer.read({ kind: 'preview', checkout: main.dir })).toMatchObject({
    draft: { comments: [{ text: 'Larger' }] },
  });
  expect((await rig.tab(id)).preview).toMatchObject({ url: 'http://localhost:5173/', hasDraft: true });
  expect((await rig.call('pages.list', page.conversation)).map(({ title }) => title)).toContain('Review');
  expect([await rig.messages(), rig.log]).toEqual([[], '']);
});

test('the data folder of 0.3.0 opens whole', async () => {
  const rig = new Rig();
  onTestFinished(() => rig.dispose());
  const { sandbox } = rig;
  // The folder names this very commit, and keeps its archived task for only 30 days from then.
  const writtenAt = 1799081105;
  const date = `${writtenAt} +0000`;
  rig.setClock(Math.round(writtenAt + 60 - Date.now() / 1000));
  const files = { 'a.ts': lines(20), 'check.sh': 'echo "AssertionError: expected 1250"; exit 3' };
  const main = Repository.at(
    sandbox.project,
    { ...sandbox.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    files,
  );
  for (const name of ['till', 'tax']) main.git('worktree', 'add', '-b', name, `../bakery.worktrees/${name}`);
  const till = main.in(`${main.dir}.worktrees/till`);
  till.write({ 'a.ts': lines(20, { 10: 'retries = 99' }) });
  unpackDataFolder('0.3.0', sandbox);
  // As a restored backup may have it.
  chmodSync(sandbox.data('origins'), 0o755);
  const origins = new DatabaseSync(sandbox.data('origins', 'origins.db'));
  origins.prepare('UPDATE turns SET repository = ?, root = ?').run(main.path('.git'), till.dir);
  origins.close();
  await rig.start();

  const { tabs, settings, accounts } = await rig.state();
  const [{ id }] = tabs;
  expect(settings).toMatchObject({ branchPrefix: 'team/', accounts: [{ name: 'work' }] });
  expect(accounts).toMatchObject([{ name: 'default', quotas: [{ leftPercent: 15 }] }, { name: 'work' }]);
  expect((await rig.call('phones.status')).phones).toMatchObject([{ name: 'Android' }]);
  const tasks = await rig.call('tasks.list', { withArchived: true });
  expect(tasks).toMatchObject([
    { branch: 'till', leadId: id, check: { state: 'failed', headline: 'AssertionError: expected 1250' } },
    { branch: 'tax', stage: 'waiting' },
    { branch: 'menu', stage: 'archived' },
  ]);

  const review = JSON.stringify(await rig.call('review.read', { id, ignoresWhitespace: false }));
  for (const text of ['Use 3', 'retries = 3', 'The bank asks for 99', 'It tries again.'])
    expect(review).toContain(text);
  expect((await rig.viewer.read({ kind: 'changes', checkout: till.dir })).draft).toMatchObject({
    comments: [{ text: 'And name it' }],
  });
  expect(JSON.stringify(await rig.call('origins.ofLine', { id, path: 'a.ts', line: 10 }))).toContain('ses_till');

  const target = { kind: 'page', page: { conversation: { agent: 'opencode', id: 'ses_till' }, name: '01-plan' } };
  const { draft, sent } = await rig.viewer.read(target);
  expect([draft, sent]).toMatchObject([{ text: 'not sent yet' }, [{ answer: { text: 'Shorter' } }]]);
  expect([...(await rig.call('answers.readImage', { target, path: draft.images[0].path }))]).toEqual([...PNG]);
  await rig.viewer.look({ id });
  await rig.reaches(id, { state: 'idle' });
  expect(await rig.fetch(id)).toEqual(['Shorter']);

  await rig.call('tasks.bringBack', { dir: main.dir, taskId: tasks[2].id });
  expect(main.in(tasks[2].dir).git('status', '--porcelain')).toBe('?? menu.txt');
  expect([await rig.messages(), rig.log]).toEqual([[], expect.not.stringContaining('Error')]);
});
