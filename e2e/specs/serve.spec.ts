import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { answerForm, CACHE_FORM } from '../support/pages';
import { electronFlags, electronPath, repository } from '../support/sandbox';
import { expect, test } from '../support/test';

test('recto serve hands its sessions over when the app starts, and refuses while the app runs', async ({
  recto: app,
  sandbox,
}) => {
  const serving = sandbox.run('recto', ['serve']);
  await expect.poll(async () => (await sandbox.run('recto', ['ls'])).code).toBe(0);
  const id = await app.recto('new', '--agent', 'shell');
  await app.recto('wait', id, '--state', 'idle');
  sandbox.write('cache.md', CACHE_FORM);
  await app.recto('send', id, 'webpane cache.md --wait');
  await expect.poll(() => app.recto('pages', id)).toContain('01-');
  const [{ pid }] = JSON.parse(await app.recto('ls', '--json'));

  await app.launch();
  expect(await serving).toMatchObject({ code: 0, stderr: expect.stringContaining('sessions keep running') });
  expect(await app.sessions()).toMatchObject([{ id, pid, reachable: true }]);
  await expect(app.window.getByRole('note').filter({ hasText: 'No sandbox' })).toHaveCount(
    process.getuid?.() === 0 ? 1 : 0,
  );
  await answerForm(app, 'asked with no window');
  await expect(app.terminal).toContainText('asked with no window');

  expect(await sandbox.run('recto', ['serve'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`The Recto app is running on the data folder ${sandbox.data()}`),
  });
  expect(await app.sessions()).toMatchObject([{ id, pid }]);
});

test('when the app ends as it starts, recto gives its last words', async ({ sandbox }) => {
  sandbox.env.DISPLAY = ':65000';
  expect(await sandbox.run('recto', ['new', '--agent', 'shell'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Recto did not start\. It said:.*Missing X server/s),
  });
});

test('an app that cannot write its data folder says so', async ({ sandbox }) => {
  // Root can write in a read-only folder, but nobody can write under a file.
  const RECTO_HOME = `${sandbox.write('a-file', '')}/data`;
  const app = spawn(electronPath, [...electronFlags, repository], {
    env: { ...sandbox.env, RECTO_HOME },
  });
  let said = '';
  app.stderr.on('data', (text) => (said += text));
  await expect
    .poll(() => said)
    .toContain(`The data folder ${RECTO_HOME} cannot be written: a part of its path is a file`);
  app.kill('SIGKILL');
  await once(app, 'exit');
});
