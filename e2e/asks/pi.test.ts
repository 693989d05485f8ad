import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AgentRig, eventually } from './agent-rig';

const GUARD = `export default (pi) => pi.on('tool_call', async (call, { ui }) =>
  (await ui.confirm('Run it?', call.toolName)) ? undefined : { block: true });`;

test('Pi is followed through /new and a fork, keeps the user’s own prompt, and shows their extension’s dialog', async () => {
  const rig = await AgentRig.empty(['pi']);
  const { sandbox, model } = rig;
  sandbox.write(join(sandbox.home, '.pi/agent/APPEND_SYSTEM.md'), 'Always bake.');
  const args = ['-nc', '--model=m1', '-e', sandbox.write('guard.mjs', GUARD)];
  const { id } = await rig.call('sessions.create', { agent: 'pi', dir: sandbox.project, args });
  rig.id = id;
  await rig.isIdle();
  model.on('make it', { shell: 'touch made.txt' }, { say: 'Made.' });
  await rig.say('make it');
  await eventually(async () =>
    expect((await rig.tab(id)).asks).toMatchObject([{ kind: 'permission', title: 'Run it?', answerable: false }]),
  );
  await expect(rig.say('yes')).rejects.toThrow('dialog');
  await rig.press('\r');
  const { conversationId: first } = await rig.reaches(id, { state: 'idle', said: 'Made.', status: { costUsd: 0.087 } });
  expect(model.requests[0].body).toContain('Always bake.');

  await rig.say('/model');
  await eventually(async () => expect(await rig.screen()).toContain('Model Name'));
  await expect(rig.say('a message')).rejects.toThrow('no input box');
  await rig.press('\x1b');
  await rig.say('/clone');
  await eventually(async () => expect((await rig.tab(id)).conversationId).not.toBe(first));
  await rig.say('after the fork');
  await rig.reaches(id, { state: 'idle', said: 'Done.' });
  // The fork's copies of the first two responses are not counted again.
  const usage = JSON.parse((await sandbox.run('recto', ['usage', '--by', 'agent', '--json'])).stdout);
  expect(usage).toMatchObject([{ agent: 'pi', outputTokens: 1500 }]);

  const { conversationId: fork } = await rig.tab(id);
  await rig.say('/new');
  await eventually(async () => expect([first, fork]).not.toContain((await rig.tab(id)).conversationId));
  model.on('show it', { shell: 'echo Rye | webpane -' }, { say: 'Shown.' });
  await rig.say('show it');
  await eventually(async () => expect((await rig.tab(id)).state).toBe('needs-you'));
  await rig.press('\r');
  await rig.reaches(id, { said: 'Shown.', hasPages: true });

  model.on('too much', { fail: 'limit', resetSeconds: 900 });
  await rig.say('too much');
  await rig.reaches(id, {
    state: 'error',
    detail: '429: Rate limit reached',
    limit: { continuation: 'offered', resetsAt: expect.any(String) },
  });
});

test('a Pi with no model keeps its first prompt and says what to do, and a deleted conversation is not started blank', async () => {
  const rig = await AgentRig.with('pi');
  const { sandbox } = rig;
  await rig.say('hello');
  const { conversationId } = await rig.reaches(rig.id, { state: 'idle', said: 'Done.' });
  await rig.call('sessions.sleep', { id: rig.id });
  rmSync(join(sandbox.home, '.pi'), { recursive: true });
  await expect(rig.call('sessions.restart', { id: rig.id })).rejects.toThrow(
    `Pi has no conversation ${conversationId}`,
  );

  const { id } = await rig.call('sessions.create', { agent: 'pi', dir: sandbox.project, prompt: 'Weigh the flour' });
  await eventually(async () =>
    expect(await rig.tab(id)).toMatchObject({ state: 'error', detail: expect.stringContaining('/login') }),
  );
  expect(existsSync(sandbox.data('exchange', id, 'prompt.txt'))).toBe(true);
});
