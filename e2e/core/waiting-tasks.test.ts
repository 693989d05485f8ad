import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/random';
import { OPENCODE } from '../support/stand-in-agent';
import { withTasks } from './support/task-rig';

const HOUR_S = 3600;

/** The stand-in agent notes each prompt that it is given, with the commit that it starts from. */
async function withQueue(options = {}) {
  const tasks = await withTasks(options);
  const { rig, main } = tasks;
  const notes = `prompt="\${OPENCODE_TUI_CONFIG%/*/*}/prompt.txt"
grep -q '"prompt"' "$OPENCODE_TUI_CONFIG" && echo "$(cat "$prompt") $(git rev-parse HEAD)" >> "$HOME/starts"`;
  const install = () =>
    rig.sandbox.script('opencode', OPENCODE.replace('\n', `\n${notes}\n`).replace('"idle"', '"working"'));
  install();
  const starts = () =>
    rig.sandbox
      .read('../starts')
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));
  return {
    ...tasks,
    install,
    starts,
    started: () => starts().map(([name]) => name),
    add: (name: string, wait: object = { until: 'room' }, more = {}) =>
      rig.call('tasks.add', { agent: 'opencode', dir: main.dir, worktree: name, prompt: name, wait, ...more }),
    /** Any change has the queue looked at, without the wait for its timer. */
    nudge: () => rig.call('settings.change', {}),
    async finish(branch: string, more = {}) {
      await expect
        .poll(async () => (await rig.state()).tabs.find(({ dir }) => dir.endsWith(`/${branch}`))?.state)
        .toBe('working');
      const tab = (await rig.state()).tabs.find(({ dir }) => dir.endsWith(`/${branch}`));
      rig.enterConversation(tab, `ses_${branch}`, 'idle', { turns: 1, ...more });
      await rig.reaches(tab.id, { conversationId: `ses_${branch}` });
    },
  };
}

test('tasks wait for room and for quota, say so, and start from what the remote has by then', async () => {
  const { rig, main, colleague, add, started, starts, finish, taskOn, nudge } = await withQueue({ hasRemote: true });
  await rig.call('settings.change', { maxWorking: 1, quotaReserve: 20 });
  expect(await add('one')).toMatchObject({ id: expect.any(String), wait: undefined });
  await expect(add('never', { until: 'reset' })).rejects.toThrow('has not reported when its quota resets');
  expect(await add('two')).toMatchObject({ id: undefined, wait: { words: 'for room: 1 of 1 at work' } });
  expect(await taskOn('two')).toMatchObject({ stage: 'waiting', sessions: [] });
  await expect(rig.call('tasks.open', { dir: (await taskOn('two')).dir })).rejects.toThrow('still waiting');

  colleague.write({ 'new.ts': 'new\n' });
  colleague.git('add', '.');
  colleague.git('commit', '--quiet', '-m', 'New');
  colleague.git('push', '--quiet');
  const resetsAt = new Date(Date.now() + HOUR_S * 1000).toISOString();
  const quotas = [{ windowMinutes: 300, leftPercent: 15, resetsAt }];
  await finish('one', { status: { quotas, updatedAt: new Date().toISOString() } });
  await expect
    .poll(() => taskOn('two'))
    .toMatchObject({ wait: { words: 'for quota (15% left, 20% in reserve) until', time: resetsAt } });
  expect((await add('three', { until: 'reset' })).wait).toMatchObject({ time: resetsAt });
  await rig.quit();
  await rig.start();
  expect([(await taskOn('two')).stage, started()]).toEqual(['waiting', ['one']]);

  rig.setClock(HOUR_S + 10);
  await nudge();
  await expect.poll(started).toEqual(['one', 'two']);
  expect(starts()[1][1]).toBe(colleague.git('rev-parse', 'HEAD').trim());
  expect(main.git('rev-parse', 'main')).not.toBe(main.git('rev-parse', 'origin/main'));
  await rig.call('tasks.startNow', { dir: (await taskOn('three')).dir });
  await expect.poll(started).toEqual(['one', 'two', 'three']);
});

test('a task that follows another starts with its work, runs its set-up only then, and says if the other will never land', async () => {
  const { rig, main, add, start, started, taskOn, install } = await withQueue({ hasRemote: true });
  rig.sandbox.script('opencode', OPENCODE);
  const [first, dropped] = [await start('first'), await start('dropped')];
  install();
  await rig.call('newTask.agreeToSetUp', { dir: main.dir, setUp: { command: 'cp first.ts seen', copies: [] } });
  await expect(add('lost', { until: 'landed', branch: 'none' })).rejects.toThrow('no open task "none"');
  const second = await add('second', { until: 'landed', branch: 'first' });
  await add('stuck', { until: 'landed', dir: dropped.repository.dir });
  expect(second.wait.words).toBe('for first to land');

  first.repository.write({ 'first.ts': 'first\n' });
  first.repository.git('add', '.');
  first.repository.git('commit', '--quiet', '-m', 'First');
  await taskOn('first');
  main.git('merge', '--quiet', 'first');
  await taskOn('first');
  await expect.poll(started).toEqual(['second']);
  expect(main.in(second.dir).read('seen')).toBe('first\n');
  await rig.call('tasks.archive', { dir: dropped.repository.dir });
  expect(await taskOn('stuck')).toMatchObject({
    stage: 'failing',
    problem: expect.stringContaining('without landing'),
  });
  const stuck = async () => (await rig.state()).inbox.filter(({ title }) => title === 'stuck');
  await expect.poll(stuck).toMatchObject([{ kind: 'error', text: expect.stringContaining('without landing') }]);
  await rig.call('inbox.dismiss', { key: (await stuck())[0].key });
  await rig.quit();
  await rig.start();
  expect(await stuck()).toEqual([]);
});

test('a task whose program or account has gone keeps its prompt, names the cause, and holds up no other', async () => {
  const { rig, add, started, taskOn, nudge, install } = await withQueue();
  const accounts = [{ name: 'work', agent: 'opencode', env: {} }];
  await rig.call('settings.change', { accounts });
  const inAnHour = { until: 'time', at: new Date(Date.now() + HOUR_S * 1000).toISOString() };
  const { dir } = await add('one', inAnHour, { account: 'work' });
  await add('two', inAnHour, { account: 'default' });
  await expect(rig.call('accounts.remove', { agent: 'opencode', name: 'work' })).rejects.toThrow('task one waits');
  await rig.call('settings.change', { accounts: [], customAgents: [{ id: 'mute', name: 'Mute', command: 'cat' }] });
  await expect(add('three', inAnHour, { agent: 'mute' })).rejects.toThrow('Mute has no flags for a first prompt');
  rig.setClock(HOUR_S + 1);
  await nudge();
  await expect.poll(started).toEqual(['two']);
  expect(await taskOn('one')).toMatchObject({
    problem: expect.stringContaining('no account "work"'),
    wait: { prompt: 'one' },
  });
  await expect.poll(async () => (await rig.state()).inbox).toMatchObject([{ title: 'one', kind: 'error' }]);

  await rig.call('settings.change', { accounts });
  rmSync(join(rig.sandbox.bin, 'opencode'));
  await expect(rig.call('tasks.startNow', { dir })).rejects.toThrow('OpenCode is not installed');
  install();
  await rig.call('tasks.startNow', { dir });
  await expect.poll(started).toEqual(['two', 'one']);
});

test.each([1, 2])(
  'through kills and sleeps, ten tasks start in order, each once and none early (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const below = (count: number) => Math.floor(random() * count);
    const { rig, add, started, finish, nudge } = await withQueue();
    await rig.call('settings.change', { maxWorking: 2 });
    const hours = new Map(Array.from({ length: 10 }, (_, at) => [`t${at}`, 1 + below(3)]));
    for (const [name, hour] of hours)
      await add(name, { until: 'time', at: new Date(Date.now() + hour * HOUR_S * 1000).toISOString() });

    const [expected, working]: string[][] = [[], []];
    for (let hour = 0; expected.length < hours.size; ) {
      const killsAt = below(3) > 0 ? 1 + below(25) : 0;
      const isAway = below(4) === 0;
      const ends = working.length > 0 && below(3) > 0;
      if (ends) await finish(working.splice(below(working.length), 1)[0]);
      else {
        // The machine sleeps, with Recto running or not.
        if (isAway) await rig.kill();
        rig.setClock(++hour * HOUR_S + 600);
        if (isAway) await rig.start();
      }
      rig.killAtWrite(killsAt);
      const due = [...hours].filter(([name, at]) => at <= hour && !expected.includes(name)).map(([name]) => name);
      const next = due.slice(0, 2 - working.length);
      expected.push(...next);
      working.push(...next);
      const hasCaughtUp = async () => {
        if (!rig.isUp) await rig.start();
        await nudge();
        const { tasks } = await rig.state();
        return [
          started().toSorted(),
          tasks
            .filter(({ wait }) => !wait)
            .map(({ branch }) => branch)
            .sort(),
        ];
      };
      await expect.poll(hasCaughtUp, { timeout: 60_000 }).toEqual([expected.toSorted(), expected.toSorted()]);
      rig.killAtWrite(0);
      await rig.kill();
      await rig.start();
    }
    const { tabs } = await rig.state();
    expect(tabs.map(({ dir }) => dir.split('/').at(-1))).toEqual(expected);
    expect(started()).toHaveLength(hours.size);
  },
);

test('a turn that ended in the night is still in the inbox after its agent has been stopped', async () => {
  const { rig, add, finish } = await withQueue();
  await add('one');
  await finish('one');
  const inbox = async () => (await rig.state()).inbox;
  await expect.poll(inbox).toMatchObject([{ kind: 'finished' }]);
  const [{ key, since }] = await inbox();
  await rig.quit(true);
  await rig.start();
  await expect.poll(inbox).toMatchObject([{ key, since }]);
  await rig.call('inbox.dismiss', { key });
  await expect.poll(inbox).toEqual([]);
});
