import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { lines } from '../support/repository';
import { withChecks } from './support/check-rig';

const CLASH = 'if [ -e vat ] && [ -e pence ]; then echo "AssertionError: expected 1250, got 12.5"; exit 1; fi\n';

async function withFinished(script: string, branches: string[], options = {}) {
  const checks = await withChecks(script, { when: 'asked' }, options);
  const { rig, main, start } = checks;
  const tasks = {};
  for (const branch of branches) {
    tasks[branch] = await start(branch);
    await checks.turn(tasks[branch].tab, () => tasks[branch].repository.write({ [branch]: `${branch}\n` }));
  }
  const view = async () => (await rig.state()).repositories[0].together;
  return {
    ...checks,
    tasks,
    view,
    run: () => rig.call('together.run', { dir: main.dir }),
    async land(id: string, method = 'merge') {
      const plan = await rig.call('together.plan', { dir: main.dir, id });
      const messages = Object.fromEntries(plan.tasks.map((task) => [task.id, task.branch]));
      await rig.call('together.land', { dir: main.dir, id, method, messages });
      await expect.poll(async () => (await view()).landing?.state).toMatch(/done|stopped/);
      return (await view()).landing;
    },
  };
}

function branchesOf(tasks): string[] {
  return tasks.map(({ branch }) => branch);
}

test('two tasks that fail only together are named, with nothing written in .git, and an agent gets both diffs', async () => {
  const { rig, main, tasks, run, runs, view, inbox, answersOf } = await withFinished(
    `test -e installed/it || exit 9\n${CLASH}`,
    ['labels', 'vat', 'logging', 'pence', 'printer'],
    { files: { '.gitignore': 'installed\n' } },
  );
  const setUp = { command: 'mkdir -p installed; touch installed/it; echo once >> ~/set-ups', copies: [] };
  await rig.call('newTask.agreeToSetUp', { dir: main.dir, setUp });
  tasks.vat.repository.commit();
  const before = filesUnder(main.path('.git'));
  const result = await run();
  expect(result).toMatchObject({
    state: 'failed',
    finding: 'tasks',
    isEachPassing: true,
    log: expect.stringContaining('12.5'),
  });
  expect([branchesOf(result.culprits), result.tasks.length]).toEqual([['vat', 'pence'], 5]);
  expect(filesUnder(main.path('.git'))).toEqual(before);
  expect([new Set(runs()).size, rig.sandbox.read(join(rig.sandbox.home, 'set-ups'))]).toEqual([1, 'once\n']);
  await expect
    .poll(() => inbox('together'))
    .toMatchObject([{ text: expect.stringContaining('each pass, but fail together') }]);

  await rig.quit();
  await rig.start();
  await expect.poll(view).toMatchObject({ id: result.id, isStale: false });
  await rig.call('together.send', { dir: main.dir, id: result.id, to: tasks.pence.tab.dir });
  const [answer] = await answersOf(tasks.pence.id);
  expect(answer.check.log).toContain('12.5');
  expect(answer.text).toMatch(/\+vat\n.*which is yours.*\+pence/s);

  tasks.pence.repository.git('clean', '-f');
  tasks.pence.repository.write({ pennies: '' });
  await expect.poll(view).toMatchObject({ isStale: true });
  expect(await run()).toMatchObject({ state: 'passed', runs: 1 });
  expect(rig.sandbox.read(join(rig.sandbox.home, 'set-ups'))).toBe('once\n');
});

test.for([
  ['base', 'exit 1'],
  ['flaky', '[ -e ~/failed ] && exit 0; touch ~/failed; exit 1'],
])('a failure that no task causes is put down to: %s', async ([finding, script]) => {
  const { run } = await withFinished(script, ['one', 'two', 'three']);
  expect(await run()).toMatchObject({ state: 'failed', finding, culprits: [] });
});

test('a task at work, one that conflicts and an empty one are left out, and nothing runs unagreed', async () => {
  const { rig, main, tasks, start, run, runs, turn } = await withFinished('', ['one', 'two', 'busy']);
  await start('empty');
  for (const name of ['one', 'two']) tasks[name].repository.write({ 'a.ts': lines(20, { 2: name }) });
  await turn(tasks.busy.tab, async () => {
    const { state, tasks: merged, leftOut } = await run();
    expect([state, branchesOf(merged), leftOut]).toMatchObject([
      'passed',
      ['one'],
      [{ branch: 'busy' }, { branch: 'two', reason: 'it conflicts with an earlier task in a.ts' }],
    ]);
  });
  await rig.call('checks.withdraw', { dir: main.dir });
  await expect(run()).rejects.toThrow('has not been agreed to');
  expect([(await rig.state()).checkQuestion?.isTogether, runs().length]).toEqual([true, 1]);
});

test.for(['merge', 'squash', 'rebase'])('tasks that pass together land in order, by a %s', async (method) => {
  const { rig, main, tasks, run, land } = await withFinished(CLASH, ['one', 'two', 'three']);
  tasks.two.repository.commit();
  expect(await land((await run()).id, method)).toMatchObject({ state: 'done', count: 3 });
  expect(['one', 'two', 'three'].map((name) => main.read(name))).toEqual(['one\n', 'two\n', 'three\n']);
  const stages = (await rig.call('tasks.list', { withArchived: false })).map(({ stage }) => stage);
  expect(stages).toEqual(['landed', 'landed', 'landed']);
});

test('landing does nothing after an edit, and stops at the first surprise', async () => {
  const { main, tasks, run, land } = await withFinished(CLASH, ['one', 'two', 'three']);
  const { id } = await run();
  tasks.three.repository.write({ late: '' });
  await expect(land(id)).rejects.toThrow('has changed since the check');
  main.hook('post-merge', `echo unchecked > '${tasks.two.repository.path('surprise')}'`);
  expect(await land((await run()).id)).toMatchObject({
    state: 'stopped',
    count: 1,
    problem: 'two: Its files have changed since they were checked.',
  });
  expect(['one', 'two', 'three'].map((name) => existsSync(main.path(name)))).toEqual([true, false, false]);
});

test('they are checked on what the remote has, and do not land in a local base that lacks it', async () => {
  const { main, colleague, run, land } = await withFinished(CLASH, ['vat', 'labels'], { hasRemote: true });
  colleague.commit({ news: '' });
  colleague.git('push', '--quiet');
  main.git('fetch', '--quiet');
  await expect(land((await run()).id)).rejects.toThrow('Pull main');
  colleague.commit({ pence: '' });
  colleague.git('push', '--quiet');
  main.git('fetch', '--quiet');
  expect(await run()).toMatchObject({ onto: 'origin/main', finding: 'tasks', culprits: [{ branch: 'vat' }] });
});
