import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { answerForm, CACHE_FORM } from '../support/pages';
import { repository } from '../support/sandbox';
import { expect, test } from '../support/test';

test('recto starts the app and drives a tab from new to close', async ({ recto: app, sandbox }) => {
  expect(await sandbox.run('recto', ['ls'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not running') });
  const { id } = JSON.parse(await app.recto('new', '--agent', 'shell', '--json'));
  await app.recto('wait', id, '--state', 'idle');
  expect(JSON.parse(await app.recto('ls', '--json'))).toEqual([
    {
      id,
      agent: 'shell',
      account: null,
      dir: sandbox.project,
      title: 'bakery',
      pid: expect.any(Number),
      state: 'idle',
      reachable: true,
      conversationId: id,
      status: {},
      ports: [],
      workspace: sandbox.project,
      host: null,
      since: expect.stringMatching(/^\d{4}-.*Z$/),
      activity: null,
      branch: null,
      conflicts: [],
      memoryBytes: expect.any(Number),
      paused: false,
    },
  ]);

  await app.recto('send', id, 'echo "# Hello $((6 * 7))" | webpane -');
  await expect.poll(() => app.recto('screen', id)).toContain('01-hello-42');
  expect(JSON.parse(await app.recto('pages', id, '--json'))).toMatchObject([
    { name: '01-hello-42', title: 'Hello 42' },
  ]);
  expect(readFileSync(sandbox.data('pages', 'shell', id, '01-hello-42.md'), 'utf8')).toBe('# Hello 42\n');
  expect(await sandbox.run('recto', ['wait', id, '--state', 'error', '--timeout', '0.1'])).toMatchObject({ code: 1 });

  await app.recto('close', id);
  // Through the file that package.json names, on the user's own Node.
  const listed = execFileSync(process.execPath, [join(repository, 'bin/recto.mjs'), 'ls', '--json'], {
    env: sandbox.env,
  });
  expect(listed.toString()).toBe('[]\n');
  await app.quit();
  await expect.poll(() => existsSync(sandbox.data('run', 'host.sock')), 'the unused host exits').toBe(false);
});

test('a page shows only in its own tab, and webpane --wait gets its answer with no Node on the PATH', async ({
  app,
  sandbox,
}) => {
  const other = await app.open('shell');
  const id = await app.open('shell');
  sandbox.write('cache.md', CACHE_FORM);
  await app.send(id, 'PATH=/nowhere "$RECTO_WEBPANE" cache.md --title Cache --wait > answer.json; echo "exit $?"');
  await expect(app.pane).toContainText('Shell is waiting for an answer');

  await app.tabs.first().click();
  await expect(app.pane).toHaveCount(0);
  expect(await app.pageNames(other)).toEqual([]);
  await app.tabs.last().click();
  await answerForm(app, '<b>because</b> $(reboot)');
  await app.shows(id, 'exit 0');
  const [saved] = await app.savedAnswers(id);
  expect(saved?.fields).toEqual({ cache: 'redis', why: '<b>because</b> $(reboot)' });
  expect(JSON.parse(readFileSync(join(sandbox.project, 'answer.json'), 'utf8'))).toEqual(saved);
  await expect(app.pane.getByRole('status')).toHaveText('Delivered');
  expect((await app.webpane(id, ['answers'])).stdout).toBe('[]\n');
  expect(JSON.parse((await app.webpane(id, ['answers', '--all'])).stdout)).toEqual([saved]);
  expect((await app.webpane(other, ['answers', '--all'])).stdout).toBe('[]\n');
});

test('with nothing waiting, an answer stays Saved until it is fetched', async ({ app }) => {
  const id = await app.open('shell');
  await app.publish(id, 'cache.md', CACHE_FORM);
  await answerForm(app, 'later');
  await expect(app.pane.getByRole('status')).toContainText('Saved');
  await app.button('Paste into prompt').click();
  await app.shows(id, /\$ webpane answers$/);
  await expect(app.pane.getByRole('status')).toContainText('Saved');
  await app.press('Enter');
  await expect(app.pane.getByRole('status')).toHaveText('Delivered');
});

test('bad input gets a clear message and a non-zero exit, and disturbs nothing', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const before = await app.sessions();
  const failure = (code: number, text: string) => ({ code, stdout: '', stderr: expect.stringContaining(text) });
  const recto = (...args: string[]) => sandbox.run('recto', args);

  expect(await recto('new', '--agent', 'codex')).toEqual(failure(1, 'npm install -g @openai/codex'));
  expect(await recto('new', '--agent', 'clod')).toEqual(failure(2, 'Unknown agent "clod". Use one of: claude, codex'));
  expect(await recto('new', '--agent', 'shell', '--dir', 'gone')).toEqual(failure(1, '/bakery/gone does not exist'));
  expect(await recto('new', '--agent', 'command')).toEqual(failure(2, 'Name the program'));
  expect(await recto('new', '--agent', 'command', '--', 'no-such')).toEqual(failure(1, '"no-such" was not found'));
  expect(await recto('./gone')).toEqual(failure(1, 'does not exist'));
  expect(await recto('lss')).toEqual(failure(2, '"lss" is not a command'));
  expect(await recto('screen', 'nope')).toEqual(failure(1, 'no session "nope"'));
  expect(await recto('wait', id, '--state', 'happy')).toEqual(failure(2, 'The states are'));

  const page = sandbox.write('page.md', '# Page');
  symlinkSync(page, join(sandbox.project, 'link.md'));
  execFileSync('mkfifo', [join(sandbox.project, 'pipe.md')]);
  sandbox.write('huge.html', Buffer.alloc(16 * 1024 * 1024 + 1, 'a'));
  expect(await sandbox.run('webpane', [page])).toEqual(failure(1, 'not inside a Recto session'));
  expect(await app.webpane(id, [])).toEqual(failure(2, 'Name a file'));
  expect(await app.webpane(id, ['absent.md'])).toEqual(failure(1, 'absent.md does not exist'));
  expect(await app.webpane(id, ['huge.html'])).toEqual(failure(1, 'over the limit of 16 MiB'));
  expect(await app.webpane(id, ['link.md'])).toEqual(failure(1, 'symbolic link'));
  expect(await app.webpane(id, ['pipe.md'])).toEqual(failure(1, 'not a regular file'));
  expect(await app.webpane(id, ['/dev/zero'])).toEqual(failure(1, 'not a regular file'));
  expect(await app.webpane(id, ['-'])).toEqual(failure(1, 'is empty'));
  expect(await app.webpane(id, [page, '--replace', '07-nope'])).toEqual(failure(1, 'no page "07-nope"'));
  rmSync(join(sandbox.project, 'huge.html'));

  // A `webpane` that was running at the last look counts as the session's memory.
  expect(await app.sessions()).toEqual([{ ...before[0], memoryBytes: expect.any(Number) }]);
  expect(await app.pageNames(id)).toEqual([]);
});

test('a very long data folder still gets its sockets', async ({ recto: app, sandbox }) => {
  sandbox.env.RECTO_HOME = join(sandbox.root, "it's a long way ".repeat(9), 'data');
  await app.launch();
  const id = await app.open('shell');
  await app.send(id, 'echo "# Far" | webpane -');
  await expect(app.page.getByRole('heading', { name: 'Far' })).toBeVisible();
  await app.quit('--stop-agents');
});
