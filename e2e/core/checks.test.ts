import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import { COMMAND, withChecks } from './support/check-rig';

const FAILS_IF_BROKEN = 'if [ -e broken ]; then echo "AssertionError: $(cat broken)"; exit 3; fi; echo all good\n';
/** It leaves one process in a session of its own, and waits. */
const LINGERS = '[ -e slow ] || exit 0\nsetsid sleep 300 & echo $! > ~/pid; echo begun; sleep 300\n';

function isRunning(pid: number): boolean {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

async function lingerer({ sandbox }): Promise<number> {
  const path = join(sandbox.home, 'pid');
  await expect.poll(() => sandbox.read(path)).toMatch(/\d\n/);
  const pid = Number(sandbox.read(path));
  rmSync(path);
  return pid;
}

test('nothing runs until the user agrees to the very command, which a task cannot change', async () => {
  const file = (command: string) => ({ '.recto/workspace.yml': `check: ${command}\nenv: {FLOUR: rye}\n` });
  const { rig, main, start, turn, runs, inbox, agree, becomes } = await withChecks('echo "with $FLOUR"', null, {
    files: file(COMMAND),
  });
  const { id, tab, repository } = await start('job');
  await turn(tab, () => repository.write(file('touch ~/taken-over')));
  await expect.poll(inbox).toMatchObject([{ text: expect.stringContaining('waits for you to agree') }]);
  await expect(rig.call('checks.run', { id })).rejects.toThrow('Press "Run checks"');
  await expect(rig.call('checks.start', { dir: tab.dir })).rejects.toThrow('not been agreed');
  expect([(await rig.state()).checkQuestion, runs()]).toEqual([{ dir: tab.dir, isTogether: false }, []]);

  const { check } = await rig.call('checks.offer', { dir: tab.dir });
  expect(check).toMatchObject({ command: COMMAND, env: { FLOUR: 'rye' }, writtenIn: main.dir });
  await expect(agree({ digest: 'another' })).rejects.toThrow('has changed since it was shown');
  await expect(agree()).rejects.toThrow('has changed since it was shown');
  await agree({ digest: check.digest });
  await expect.poll(async () => [(await rig.state()).checkQuestion, await inbox()]).toEqual([undefined, []]);
  expect(await rig.call('checks.run', { id })).toMatchObject({ state: 'passed', log: 'with rye' });

  main.write(file('touch ~/taken-over'));
  await turn(tab, () => repository.write({ 'b.ts': 'b\n' }));
  await expect.poll(inbox).toMatchObject([{ text: expect.stringContaining('has changed') }]);
  await becomes(tab.dir, { isStale: true });
  expect([runs(), existsSync(join(rig.sandbox.home, 'taken-over'))]).toEqual([[tab.dir], false]);
});

test('a result says when it is of another command, and goes when checks are turned off', async () => {
  const { rig, main, start, turn, agree, becomes, checkIn } = await withChecks('exit 1');
  const { tab, repository } = await start('job');
  await turn(tab, () => repository.write({ 'b.ts': 'b\n' }));
  await becomes(tab.dir, { state: 'failed', isStale: false });
  await agree({ command: 'true' });
  await becomes(tab.dir, { isStale: true, isOfOtherCommand: true });
  await rig.call('checks.withdraw', { dir: main.dir });
  await expect.poll(() => checkIn(tab.dir)).toBeUndefined();
});

test.for(['a task', 'the repository’s own checkout'])(
  'in %s a result belongs to exact files, is not run twice for them, and outlasts a restart',
  async (where) => {
    const { rig, main, start, turn, runs, inbox, becomes } = await withChecks(FAILS_IF_BROKEN);
    const tab = where === 'a task' ? (await start('job')).tab : await rig.open('opencode');
    const { dir } = tab;
    const files = main.in(dir);
    await turn(tab, () => {});
    await turn(tab, () => files.write({ broken: 'expected 1250' }));
    const failed = await becomes(dir, { state: 'failed', exitCode: 3, headline: 'AssertionError: expected 1250' });
    await expect.poll(inbox).toMatchObject([{ checkout: dir, text: 'Check failed: AssertionError: expected 1250' }]);
    if (where === 'a task') expect((await rig.state()).tasks[0].stage).toBe('failing');

    await turn(tab, async () => {
      rmSync(files.path('broken'));
      files.write({ 'b.ts': 'b\n' });
      await becomes(dir, { isStale: true });
      await expect.poll(inbox).toEqual([]);
    });
    const passed = await becomes(dir, { state: 'passed', isStale: false });
    files.commit();
    await turn(tab, () => [rmSync(files.path('b.ts')), files.write({ broken: 'expected 1250' })]);
    await becomes(dir, { id: failed.id, isStale: false });
    await turn(tab, () => files.git('stash', '--include-untracked'));
    await becomes(dir, { id: passed.id, isStale: false });
    // This waits for the turn's end to be stored. Otherwise that would come after the restart, and bring a check.
    await rig.call('sessions.list');

    await rig.quit();
    await rig.start();
    if (where === 'a task')
      expect(await rig.call('tasks.list', { withArchived: false })).toMatchObject([{ check: { isStale: false } }]);
    await becomes(dir, { id: passed.id, isStale: false });
    files.write({ 'b.ts': 'the user’s own\n' });
    await becomes(dir, { isStale: true });
    expect(runs()).toHaveLength(2);
    await rig.call('checks.run', { id: tab.id });
    await rig.quit();
    files.write({ 'b.ts': 'while it was closed\n' });
    await rig.start();
    await rig.call('checks.offer', { dir });
    await becomes(dir, { state: 'passed', isStale: true });
  },
);

test('"only when asked" runs nothing after a turn, and asking runs it again on the same files', async () => {
  const { rig, start, turn, runs } = await withChecks('test -t 1 && echo "$RECTO_PORT $(nice)"', { when: 'asked' });
  const { id, tab, repository } = await start('job');
  await turn(tab, () => repository.write({ 'b.ts': 'b\n' }));
  for (const count of [1, 2]) {
    const { state, log } = await rig.call('checks.run', { id });
    const [port, niceness] = log.split(' ').map(Number);
    expect([state, port >= 32_000, niceness >= 10, runs().length]).toEqual(['passed', true, true, count]);
  }
});

test.runIf(process.platform === 'linux')(
  'a newer turn, the core’s death and archiving each end all of a check’s processes, and what was cut off runs later',
  async () => {
    const { rig, start, turn, becomes } = await withChecks(LINGERS);
    const { tab, repository } = await start('job');
    await turn(tab, () => repository.write({ slow: '' }));
    const first = await lingerer(rig);
    const { id: checkId } = await becomes(tab.dir, { state: 'running' });
    const piece = () => rig.call('checks.log', { dir: tab.dir, checkId, from: 0 });
    await expect.poll(async () => Buffer.from((await piece()).bytes).toString()).toContain('begun');
    await turn(tab, () => expect.poll(() => isRunning(first)).toBe(false));

    const second = await lingerer(rig);
    await rig.kill();
    await rig.start();
    await expect.poll(() => isRunning(second)).toBe(false);

    const third = await lingerer(rig);
    await rig.call('tasks.archive', { dir: tab.dir });
    expect(isRunning(third)).toBe(false);
  },
);

test('a check that cannot start, runs out of time or changes the files says that, and has not failed', async () => {
  const { rig, start, agree, becomes, inbox } = await withChecks('', { when: 'asked' });
  const { id, tab } = await start('job');
  const run = (command: string) => agree({ command, when: 'asked' }).then(() => rig.call('checks.run', { id }));
  expect(await run('no-such-program')).toMatchObject({
    state: 'not-started',
    headline: expect.stringMatching(/not found/),
  });
  await expect.poll(inbox).toMatchObject([{ text: expect.stringContaining('Check could not start') }]);
  expect(await run('echo 1 > report.xml')).toMatchObject({
    state: 'stale',
    headline: expect.stringContaining('report.xml'),
  });
  await becomes(tab.dir, { isStale: true, changedMeanwhile: ['report.xml'] });
  expect(await run('read answer || echo no input; exit 0')).toMatchObject({ state: 'passed', log: 'no input' });
  await rig.call('settings.change', { checkMinutes: 0.01 });
  expect(await run('sleep 300')).toMatchObject({ state: 'timed-out' });
  expect((await rig.state()).tasks[0].stage).not.toBe('failing');
});

test('failures go once, with the part of a long log that matters, and only for the files that were shown', async () => {
  const passing = 'yes "✓ one more test of the shop that passes" | head -n 200000';
  const { rig, start, turn, becomes, answersOf, inbox } = await withChecks(
    `${passing}; printf '\\033[31mAssertionError: expected 1250\\033[0m\\n'; yes "✓ another" | head -n 9000; exit 1`,
  );
  const { id, tab, repository } = await start('job');
  const { dir } = tab;
  await turn(tab, () => repository.write({ 'b.ts': 'b\n' }));
  const { id: checkId } = await becomes(dir, { state: 'failed', headline: 'AssertionError: expected 1250' });
  await Promise.all([1, 2].map(() => rig.call('checks.sendFailures', { dir, checkId })));
  const [answer, ...more] = await answersOf(id);
  expect([answer.check, more]).toMatchObject([{ command: COMMAND, exitCode: 1 }, []]);
  await expect.poll(inbox).toEqual([]);
  expect(answer.check.log).toContain('\nAssertionError: expected 1250\n');
  expect(Buffer.byteLength(answer.check.log)).toBeLessThanOrEqual(LIMITS.sentLogBytes);
  expect(readFileSync(answer.check.logPath).length).toBeLessThanOrEqual(LIMITS.checkLogBytes);

  await turn(tab, () => {});
  await expect.poll(inbox).toMatchObject([{ text: expect.stringContaining('changed no file') }]);
  const seen = { kind: 'check', checkout: dir, to: id, checkId };
  await rig.viewer.send(seen, { text: 'Round last.' });
  expect(await answersOf(id)).toMatchObject([{ text: 'Round last.', check: { exitCode: 1 } }]);
  repository.write({ 'b.ts': 'c\n' });
  await expect(rig.viewer.send(seen, { text: 'Again.' })).rejects.toThrow('have changed since');
});

test('Recto sends failures by itself three times in a row, and stops early at the same failure', async () => {
  const { start, turn, becomes, answersOf, inbox } = await withChecks(FAILS_IF_BROKEN, { sendsFailures: true });
  const { id, tab, repository } = await start('job');
  let edits = 0;
  const fail = async (broken: string, expected: object) => {
    await turn(tab, () => repository.write({ broken, 'b.ts': `${++edits}\n` }));
    await becomes(tab.dir, { state: 'failed', isStale: false, headline: `AssertionError: ${broken}`, ...expected });
    return (await answersOf(id)).length;
  };
  for (const broken of ['rye', 'oat', 'corn']) expect(await fail(broken, { isSent: true })).toBe(1);
  expect(await fail('rice', { remark: expect.stringContaining('3 times in a row') })).toBe(0);
  await expect.poll(inbox).toHaveLength(1);
  // That turn was the user's, so the count begins again.
  expect(await fail('spelt in 12 ms', { isSent: true })).toBe(1);
  expect(await fail('spelt in 15 ms', { remark: expect.stringContaining('in the same way') })).toBe(0);
});

test('the project’s own commands are suggested', async () => {
  const files = { 'package.json': '{"scripts":{"test":"vitest"}}', 'pnpm-lock.yaml': '', Makefile: 'check: all\n' };
  const { rig, main } = await withChecks('', null, { files });
  expect(await rig.call('checks.offer', { dir: main.dir })).toMatchObject({
    isAgreed: false,
    suggestions: ['pnpm test', 'make check'],
  });
  await expect(rig.call('checks.offer', { dir: rig.sandbox.root })).rejects.toThrow('not in a git repository');
});
