import { expect, test } from 'vitest';
import { Rig } from './support/rig';

test('only a file is a link; a terminal editor gets a tab until it ends, and a missing one is named', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const file = rig.sandbox.write('src/-c $(x).ts', 'a\n');
  const path = 'src/-c $(x).ts';
  expect(
    await rig.call('files.exist', { id, paths: [path, `../bakery/${path}`, 'src', 'gone.ts', '/dev/zero', 'a\0b'] }),
  ).toEqual([true, true, false, false, false, false]);
  const open = () => rig.call('files.open', { id, path, line: 7, prefersEditor: false });
  await expect(
    rig.call('files.open', { id, path: '/etc/hosts', prefersEditor: true, isBehindLink: true }),
  ).rejects.toThrow('That link leads to /etc/hosts, which is outside');
  await rig.call('settings.change', { editor: 'quill --wait' });
  await expect(open()).rejects.toThrow('The editor "quill" was not found.');

  rig.sandbox.script('nvim', 'printf "<%s>" "$@"; read');
  await rig.call('settings.change', { editor: 'nvim -R' });
  await open();
  const { id: activeId } = await rig.viewer.front();
  await expect
    .poll(async () => (await rig.call('sessions.screen', { id: activeId })).join(''))
    .toContain(`<-R><+7><${file}>`);
  await rig.reaches(activeId, { state: 'idle' });
  await rig.call('sessions.send', { id: activeId, text: 'q' });
  await expect.poll(() => rig.state()).toMatchObject({ tabs: [{ id }] });
  expect(await rig.viewer.front()).toMatchObject({ id });
});
