import { expect, test } from 'vitest';
import { lines } from '../support/repository';
import { writeOlderOpencode } from '../support/stores';
import { withTasks } from './support/task-rig';

test('`recto why` gives git’s blame for a line that it did not see written, and names what is wrong with a call', async () => {
  const { rig, main } = await withTasks();
  const why = (...args: string[]) => rig.sandbox.run('recto', ['why', ...args]);
  const blame = new RegExp(
    `did not see this line written.\\ngit blame: ${main.git('rev-parse', '--short', 'HEAD')}.* Test`,
  );
  expect(await why('a.ts:3')).toMatchObject({ code: 1, stdout: expect.stringMatching(blame) });
  expect(await why('a.ts:3:14', '--json')).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(blame) });
  for (const [place, code, words] of [
    ['a.ts', 2, 'not a file and a line'],
    ['a.ts:0', 2, 'counting from 1'],
    ['gone.ts:1', 1, 'gone.ts does not exist'],
    ['a.ts:21', 1, 'a.ts has no line 21: its last is 20'],
    [`${rig.sandbox.home}/.gitconfig:1`, 1, 'is not in a git repository'],
  ])
    expect(await why(place)).toMatchObject({ code, stderr: expect.stringContaining(words) });
});

test('a line written while two agents worked in one checkout is given to neither', async () => {
  const { rig, main } = await withTasks();
  const [one, two] = [await rig.open('opencode'), await rig.open('opencode')];
  const enter = async (tab, state: string) => {
    rig.enterConversation(tab, tab === one ? 'ses_one' : 'ses_two', state);
    await rig.reaches(tab.id, { state });
    await rig.call('sessions.list');
  };
  await enter(one, 'working');
  main.write({ 'a.ts': lines(20, { 1: 'alone' }) });
  await enter(two, 'working');
  main.write({ 'a.ts': lines(20, { 1: 'alone', 5: 'either' }) });
  await enter(one, 'idle');
  main.write({ 'a.ts': lines(20, { 1: 'alone', 5: 'either', 9: 'afterwards' }) });
  await enter(two, 'idle');
  const origins = await Promise.all(
    [1, 5, 9].map((line) => rig.call('origins.ofLine', { id: one.id, path: 'a.ts', line })),
  );
  expect(origins.map(({ turn }) => turn?.conversation.id)).toEqual(['ses_one', undefined, 'ses_two']);
});

test.each([
  ['one prompt names its turn', ['Knead'], 'Knead'],
  ['two prompts with no rest between name neither', ['Knead', 'Bake'], undefined],
])('a line written during %s', async (_name, prompts, expected) => {
  const { rig, main } = await withTasks();
  const tab = await rig.open('opencode');
  const enter = async (state: string) => {
    rig.enterConversation(tab, 'ses_one', state);
    await rig.reaches(tab.id, { state });
    await rig.call('sessions.list');
  };
  await enter('working');
  const exchanges = prompts.map((prompt) => ({ prompt, reply: 'Done.' }));
  writeOlderOpencode(rig.sandbox.home, { id: 'ses_one', dir: main.dir, startMs: Date.now(), exchanges }, 'Bread');
  const lastAt = async () => (await rig.call('timeline.read', { id: tab.id })).turns[prompts.length - 1]?.lastAt;
  await expect.poll(async () => (await lastAt()) < Date.now(), { timeout: 10_000 }).toBe(true);
  main.write({ 'a.ts': lines(20, { 1: 'dough' }) });
  await enter('idle');
  const { turn, blame } = await rig.call('origins.ofLine', { id: tab.id, path: 'a.ts', line: 1 });
  expect([turn?.conversation.id, turn?.prompt, blame]).toEqual([expected && 'ses_one', expected, 'uncommitted']);
});
