import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withChecks } from '../core/support/check-rig';
import { lines } from '../support/repository';
import { ADAPTERS } from './forge-rig';
import { GH_PATHS } from './github';
import { host, PROJECT } from './hosted';

const TEMPLATES = {
  '.github/pull_request_template.md': '## Tested\n',
  '.gitlab/merge_request_templates/Default.md': '## Tested\n',
};

async function withProject(adapter, fork?: string) {
  const standIn = await adapter.start();
  onTestFinished(() => standIn.close());
  const core = await withChecks('', {}, { files: { ...TEMPLATES, '.gitignore': '.env\n' } });
  const { rig, main } = core;
  const pushOrder = async (dir: string) => {
    const { branch, commit, remote, remoteBranch } = await rig.call('landing.read', { dir });
    return { dir, branch, commit, remote, remoteBranch, base: 'main' };
  };
  const look = async (dir: string) => {
    await rig.call('pullRequests.refresh', { dir });
    return (await rig.state()).tasks.find((task) => task.dir === dir);
  };
  return {
    ...core,
    ...host(standIn, rig.sandbox, main, fork),
    server: standIn.server,
    pushOrder,
    look,
    async open(dir: string, more = {}) {
      const { project, draft } = await rig.call('pullRequests.offer', { dir, base: 'main' });
      return rig.call('pullRequests.open', { ...(await pushOrder(dir)), project, ...draft, isDraft: false, ...more });
    },
    async startFrom(name: string) {
      const { prompt, number, isIssue, ...point } = await rig.call('topics.read', { dir: main.dir, name });
      const order = { dir: main.dir, agents: ['opencode'], prompt, issue: isIssue ? number : undefined };
      await rig.call('newTask.start', { ...order, base: point.base, branch: point.branch, fork: point.fork });
      const task = (await rig.call('tasks.list', { withArchived: false })).at(-1);
      return { prompt, task, repository: main.in(task.dir) };
    },
  };
}

/** One program for each forge. Only the adapter can tell an older gh from the current one, and its tests run on both. */
const FORGES = ADAPTERS.filter(({ path }) => path && path !== GH_PATHS.old);

describe.for(FORGES)('with $name', (adapter) => {
  test('a pull request is opened, fails, is sent to the agent, is pushed to, and is merged as it was shown', async () => {
    const { rig, start, turn, world, project, open, look, pushOrder, pushTo, inbox, answersOf } =
      await withProject(adapter);
    const { id, tab, repository } = await start('rye');
    const { dir } = tab;
    await turn(tab, () => repository.commit({ 'b.ts': 'b\n' }));
    expect(await open(dir, { title: '--Rye $(x)', isDraft: true })).toMatchObject({ isDone: true });
    const pull = project.pull(1);
    expect(pull).toMatchObject({ base: 'main', isDraft: true, body: expect.stringContaining('## Tested') });
    expect(pull.title).toContain('--Rye $(x)');

    world.report(pull.commit, 'unit', 'failed', 'AssertionError: too sour\n');
    const { stage, pullRequest } = await look(dir);
    await expect
      .poll(async () => [stage, await inbox('pull-request')])
      .toMatchObject(['failing', [{ text: '#1: unit failed' }]]);
    await rig.call('pullRequests.sendFailures', { dir, checks: pullRequest.checks.failed.map((check) => check.id) });
    expect(await answersOf(id)).toMatchObject([{ check: { log: expect.stringContaining('too sour') } }]);
    await expect.poll(() => inbox('pull-request')).toEqual([]);

    repository.commit({ 'b.ts': 'sweeter\n' });
    expect(await look(dir)).toMatchObject({ stage: 'to-review', pullRequest: { hasAllWork: false } });
    expect(await rig.call('pullRequests.push', await pushOrder(dir))).toMatchObject({ isDone: true });
    const shown = { dir, number: 1, commit: pull.commit, base: 'main' };
    expect(await rig.call('pullRequests.markReady', shown)).toMatchObject({ isDone: true });
    pull.review = 'awaited';
    expect((await look(dir)).stage).toBe('with-reviewers');

    pull.review = 'approved';
    pushTo(project, 'rye', { 'c.ts': 'theirs\n' });
    expect(await rig.call('pullRequests.merge', { ...shown, method: 'squash' })).toMatchObject({
      isDone: false,
      summary: expect.stringContaining('another commit than the one shown'),
    });
    expect(await rig.call('pullRequests.merge', { ...shown, commit: pull.commit, method: 'squash' })).toMatchObject({
      isDone: true,
    });
    expect([pull.state, (await look(dir)).stage]).toEqual(['merged', 'landed']);
    await rig.call('tasks.archive', { dir });
  });

  test('one from a fork is opened against its parent, and one that was opened elsewhere is found', async () => {
    const { rig, start, project, open, look } = await withProject(adapter, 'user/shop');
    const [ours, theirs] = [await start('rye'), await start('oat')];
    for (const { repository } of [ours, theirs]) repository.commit({ 'b.ts': repository.dir });
    expect(await rig.call('pullRequests.offer', { dir: ours.tab.dir })).toMatchObject({
      project: PROJECT,
      fork: 'user/shop',
    });
    await (await rig.client(ours.id)).report({ title: 'Add rye', summary: 'It was asked for.' });
    await rig.call('sessions.pages', { id: ours.id });
    expect(await open(ours.tab.dir)).toMatchObject({ isDone: true });
    expect(project.pull(1)).toMatchObject({
      title: 'Add rye',
      body: expect.stringMatching(/^It was asked for.*## Tested/s),
    });
    expect([project.pull(1).head, project.tipOf('rye')]).toEqual([{ path: 'user/shop', branch: 'rye' }, undefined]);
    theirs.repository.git('push', '--quiet', 'origin', 'oat');
    project.open({ head: { path: 'user/shop', branch: 'oat' }, title: 'Oat' });
    expect((await look(theirs.tab.dir)).pullRequest).toMatchObject({ number: 2, hasAllWork: true });
  });

  test('a reviewer’s comment stands at its line, reaches no agent, and is answered and resolved', async () => {
    const { rig, start, turn, project, open, look, answersOf } = await withProject(adapter);
    const { id, tab, repository } = await start('rye');
    const { dir } = tab;
    await turn(tab, () => repository.commit({ 'a.ts': lines(20, { 9: 'rye' }) }));
    await open(dir);
    const thread = project.comment(project.pull(1), 'Why rye?', { file: 'a.ts', line: 9, side: 'new' });
    repository.write({ 'a.ts': `one more\n${repository.read('a.ts')}` });
    expect((await look(dir)).pullRequest.openThreads).toBe(1);
    await rig.call('reviewers.refresh', { dir });
    const { tree } = await rig.call('landing.read', { dir });
    const from = repository.git('rev-parse', 'main');
    const { url, threads } = await rig.call('reviewers.read', { dir, from, to: tree, tree });
    expect(threads).toMatchObject([
      { anchor: { file: 'a.ts', line: 9 }, position: { line: 10 }, messages: [{ text: 'Why rye?' }] },
    ]);
    expect(await answersOf(id)).toEqual([]);
    const inThread = { dir, url, threadId: threads[0].id };
    await expect(rig.call('reviewers.resolve', { ...inThread, isResolved: true, shown: [] })).rejects.toThrow();
    await rig.call('reviewers.resolve', { ...inThread, isResolved: true, shown: threads[0].messages });
    for (const _again of [1, 2]) await rig.call('reviewers.reply', { ...inThread, key: 'once', text: 'It keeps.' });
    expect(thread).toMatchObject({ isResolved: true, messages: [{}, { text: 'It keeps.' }] });
  });

  test('a task starts from an issue, from a pull request, and from a fork’s with nothing run or copied', async () => {
    const { rig, main, server, project, fork, pushTo, startFrom, open, look, pushOrder, runs } =
      await withProject(adapter);
    project.addIssue('Burnt\u202e crust', 'It is black.');
    const issue = await startFrom(`https://${server}/${PROJECT}/issues/1#top`);
    expect(issue.prompt).toMatch(/^Issue #1: Burnt crust\n.*It is black\.$/s);
    issue.repository.commit({ 'b.ts': 'b\n' });
    await open(issue.task.dir);
    expect(project.pull(2).body).toContain('Closes #1');
    await expect(startFrom(`https://${server}/other/shop/issues/1`)).rejects.toThrow('this repository is');

    pushTo(project, 'oat', { 'oat.ts': 'oat\n' });
    project.open({ head: { path: PROJECT, branch: 'oat' }, title: 'Oat' });
    const own = await startFrom('!3');
    expect([own.repository.read('oat.ts'), (await look(own.task.dir)).pullRequest?.number]).toEqual(['oat\n', 3]);

    main.write({ '.env': 'SECRET=1\n' });
    await rig.call('newTask.agreeToSetUp', { dir: main.dir, setUp: { command: 'touch ~/set-up', copies: ['.env'] } });
    const strangers = fork('stranger/shop');
    pushTo(strangers, 'main', { 'spelt.ts': 'spelt\n' });
    project.open({ head: { path: 'stranger/shop', branch: 'main' }, title: 'Spelt' });
    const { task, repository } = await startFrom('!4');
    await expect(rig.call('checks.start', { dir: task.dir })).rejects.toThrow('not been agreed');
    const isThere = [repository.path('spelt.ts'), repository.path('.env'), join(rig.sandbox.home, 'set-up')].map(
      existsSync,
    );
    expect([isThere, runs(), (await look(task.dir)).pullRequest?.number]).toEqual([[true, false, false], [], 4]);
    repository.commit({ 'spelt.ts': 'mended\n' });
    expect(await rig.call('pullRequests.push', await pushOrder(task.dir))).toMatchObject({ isDone: true });
    expect(strangers.bare.git('show', 'main:spelt.ts')).toBe('mended');
    pushTo(strangers, 'main', { 'later.ts': 'later\n' });
    const { commit } = (await look(task.dir)).pullRequest;
    const taken = await rig.call('pullRequests.takeCommits', { dir: task.dir, number: 4, commit, base: 'main' });
    expect([taken.isDone, repository.git('rev-parse', 'HEAD')]).toEqual([true, commit]);
  });
});

describe.runIf(ADAPTERS[0].path)('on any forge', () => {
  test('a push is forced only over the commits that were listed', async () => {
    const { rig, start, project, open, pushOrder, pushTo } = await withProject(ADAPTERS[0]);
    const { tab, repository } = await start('rye');
    repository.commit({ 'b.ts': 'b\n' });
    await open(tab.dir);
    repository.git('commit', '--quiet', '--amend', '-m', 'Reworded');
    const push = async (replaces?: string) =>
      rig.call('pullRequests.push', { ...(await pushOrder(tab.dir)), replaces });
    const first = await push();
    expect(first).toMatchObject({ isDone: false, overwrite: { count: 1 } });
    pushTo(project, 'rye', { 'c.ts': 'theirs\n' });
    const second = await push(first.overwrite.replaces);
    expect(second).toMatchObject({ isDone: false, overwrite: { count: 2 } });
    expect(await push(second.overwrite.replaces)).toMatchObject({ isDone: true });
    expect(project.tipOf('rye')).toBe(repository.git('rev-parse', 'HEAD'));
  });

  test('another’s commits are told from an amended one, and are brought in beside uncommitted work', async () => {
    const { rig, start, project, open, look, pushOrder, pushTo } = await withProject(ADAPTERS[0]);
    const { tab, repository } = await start('rye');
    const { dir } = tab;
    const hasTheirs = async () => (await look(dir)).pullRequest.hasOthersCommits;
    repository.commit({ 'b.ts': 'b\n' });
    await open(dir);
    const pushed = repository.git('rev-parse', 'HEAD');
    repository.git('commit', '--quiet', '--amend', '-m', 'Reworded');
    expect(await hasTheirs()).toBe(false);
    repository.git('reset', '--quiet', pushed);
    pushTo(project, 'rye', { 'c.ts': 'theirs\n' });
    expect(await hasTheirs()).toBe(true);
    repository.commit({ 'd.ts': 'mine\n' });
    repository.write({ 'b.ts': 'not committed\n' });
    expect(await hasTheirs()).toBe(true);

    const shown = { dir, number: 1, commit: project.tipOf('rye'), base: 'main' };
    expect(await rig.call('pullRequests.takeCommits', shown)).toMatchObject({ summary: 'Merged origin/rye into rye.' });
    expect([repository.read('b.ts'), repository.read('c.ts')]).toEqual(['not committed\n', 'theirs\n']);
    expect(await hasTheirs()).toBe(false);
    expect(await rig.call('pullRequests.push', await pushOrder(dir))).toMatchObject({ isDone: true });
  });

  test('one message gives the present trouble, and goes with it at any reply', async () => {
    const { rig, start, world, open, look } = await withProject(ADAPTERS[0]);
    const { tab, repository } = await start('rye');
    repository.commit({ 'b.ts': 'b\n' });
    await open(tab.dir);
    for (const trouble of ['signed-out', 'offline']) {
      world.trouble = trouble;
      await expect(look(tab.dir)).rejects.toThrow();
    }
    expect(await rig.messages()).toEqual([expect.stringContaining('cannot be reached')]);
    world.trouble = undefined;
    await rig.call('reviewers.refresh', { dir: tab.dir });
    expect([await rig.messages(), (await rig.state()).tasks[0].pullRequest.trouble]).toEqual([[], undefined]);
  });

  test.for(['signed-out', 'offline', 'rate-limited'])(
    'being %s is said once, and the last state stays through a restart',
    async (trouble) => {
      const { rig, start, world, open, look } = await withProject(ADAPTERS[0]);
      const { tab, repository } = await start('rye');
      repository.commit({ 'b.ts': 'b\n' });
      await open(tab.dir);
      world.trouble = trouble;
      await expect(look(tab.dir)).rejects.toThrow();
      const asked = world.requests.length;
      await expect(look(tab.dir)).rejects.toThrow();
      expect(world.requests.length > asked).toBe(trouble !== 'rate-limited');
      expect(await rig.messages()).toEqual([expect.stringContaining('Pull requests are not up to date')]);
      const { pullRequest } = (await rig.state()).tasks[0];
      expect(pullRequest).toMatchObject({ number: 1, state: 'open', trouble: expect.any(String) });
      await rig.quit();
      await rig.start();
      expect((await rig.state()).tasks[0].pullRequest).toMatchObject({ number: 1, lookedAt: pullRequest.lookedAt });
      world.trouble = undefined;
      expect((await look(tab.dir)).pullRequest.trouble).toBeUndefined();
    },
  );
});
