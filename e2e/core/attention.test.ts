import { expect, test } from 'vitest';
import { FORM, Rig } from './support/rig';

test('an inbox item keeps its age across a restart, and one that came meanwhile has its own', async () => {
  const rig = await Rig.start();
  const inbox = async () => (await rig.state()).inbox.map(({ kind, since }) => [kind, since]);
  const report = (state: string) => `printf '\\033]7501;state=${state}\\007'`;
  const script = `${report('idle')}; until [ -e go ]; do sleep 0.05; done; ${report('error')}; exec cat`;
  const later = await rig.open('command', 'sh', '-c', script);
  await rig.publish(later.id, `# Pick\n${FORM}`);
  await rig.call('sessions.create', {
    agent: 'command',
    args: ['sh', '-c', `${report('blocked')}; exec cat`],
    dir: rig.sandbox.project,
  });
  await expect.poll(inbox).toHaveLength(2);
  const earlier = await inbox();

  await rig.quit();
  rig.sandbox.write('go', '');
  await expect
    .poll(() => [...rig.files('exchange', later.id).values()].join())
    .toContain('"programStatus":"state=error');
  const reopenedAt = new Date().toISOString();
  await rig.start();
  await expect.poll(inbox).toEqual([...earlier, ['error', expect.toSatisfy((since) => since <= reopenedAt)]]);
});

test('a quiet job in a shell’s foreground is known, and one in its background is not', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const job = (of = id) => rig.call('sessions.foregroundJob', { id: of });
  await rig.call('sessions.send', { id, text: 'sleep 500 & echo $((6 * 7))' });
  await rig.shows(id, /^42/m);
  expect(await job()).toBeUndefined();
  await rig.call('sessions.send', { id, text: 'true | sleep 600' });
  await expect.poll(job).toBe('sleep 600');
  expect(await job((await rig.open('command', 'sleep', '700')).id)).toBe('sleep 700');
  expect(await job((await rig.open('opencode')).id)).toBeUndefined();
});
