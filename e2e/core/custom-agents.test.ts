import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withTasks } from './support/task-rig';

/** It says what it was given, and works for as long as a file is there. */
const BAKER = `echo "$OVEN|$*" >> "$HOME/launches"
[ -t 0 ] || cat > "$HOME/given"
touch "$HOME/baking"
while [ -e "$HOME/baking" ]; do echo kneading; sleep 0.1; done
echo loaf > loaf.txt
exec cat < /dev/tty`;

test('any agent gets a task’s prompt in private, has turns and a review, and resumes under its chosen id', async () => {
  const { rig, main, taskOn } = await withTasks();
  const { sandbox } = rig;
  sandbox.script('baker', BAKER);
  const baker = {
    id: 'baker',
    name: 'Baker',
    command: 'baker --warm',
    promptFlags: '--say {prompt}',
    idFlags: '--id {id}',
    resumeFlags: '--again {id}',
    env: { OVEN: 'hot' },
  };
  await expect(rig.call('settings.change', { customAgents: [{ ...baker, promptFlags: '--say' }] })).rejects.toThrow(
    'need {prompt}',
  );
  await expect(rig.call('settings.change', { customAgents: [{ ...baker, idFlags: undefined }] })).rejects.toThrow(
    'chosen id',
  );
  await rig.call('settings.change', { customAgents: [baker] });
  const { id } = await rig.call('sessions.create', {
    agent: 'baker',
    dir: main.dir,
    worktree: 'rye',
    prompt: 'Bake {id} rye',
  });
  const { conversationId } = await rig.reaches(id, { state: 'working' });
  const launches = () => sandbox.read('../launches').trim().split('\n');
  const [, file] = new RegExp(`^hot\\|--warm --id ${conversationId} --say My message is in the file (\\S+)\\. `).exec(
    launches()[0],
  );
  expect(sandbox.read(file)).toBe('Bake {id} rye');
  expect((await taskOn('rye')).stage).toBe('working');

  rmSync(join(sandbox.home, 'baking'));
  await rig.reaches(id, { state: 'idle', turnFiles: { paths: ['loaf.txt'] } });
  expect((await taskOn('rye')).stage).toBe('to-review');
  await rig.quit(true);
  await rig.start();
  await rig.call('sessions.restart', { id });
  await expect.poll(() => launches()[1]).toBe(`hot|--warm --again ${conversationId}`);
});

test('a preset is listed only when installed, as untested, and one with no flag for a prompt has it in the message box', async () => {
  const { rig, main } = await withTasks();
  const { sandbox } = rig;
  for (const name of ['amp', 'kimi']) sandbox.script(name, `[ "$1" = --version ] && exit\n${BAKER}`);
  await rig.call('agents.refresh', {});
  const untested = (await rig.state()).agents.filter(({ isUntested }) => isUntested);
  expect(untested.map(({ id }) => id)).toEqual(['amp', 'kimi']);
  const open = (agent: string) => rig.call('sessions.create', { agent, dir: main.dir, prompt: 'Bake rye' });
  await expect(open('gemini')).rejects.toThrow('"gemini" was not found');
  await open('amp');
  await expect.poll(() => sandbox.read('../given')).toBe('Bake rye');
  expect((await rig.call('composer.load', await open('kimi'))).draft.text).toBe('Bake rye');
});

test('an agent of the user’s own keeps its command when Recto has one with the same id', async () => {
  const { rig, main } = await withTasks();
  rig.sandbox.script('baker', BAKER);
  await rig.call('settings.change', { customAgents: [{ id: 'pi', name: 'Pi', command: 'baker --mine' }] });
  await rig.call('sessions.create', { agent: 'pi', dir: main.dir });
  await expect.poll(() => rig.sandbox.read('../launches')).toBe('|--mine\n');
});
