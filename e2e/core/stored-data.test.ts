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
