import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { rectoJson } from '../support/conversations';
import { catchOpenedLinks, dropFiles, PNG } from '../support/desktop';
import { answerForm, answersOnceThereAre, CACHE_FORM, chip } from '../support/pages';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

const FILE = `# The bakery
before: echo ran >> before.log # once for each start
sessions:
  # The lead
  - title: Lead
    agent: claude
    focus: true
  # The shop
  - command: echo "port $PORT in $(basename $PWD)"; cat
    title: Shop
    dir: shop
    env: { PORT: 4100 }
`;

test('a workspace file runs only after the user agrees, starts only what is missing, and asks again when it changes', async ({
  recto: app,
  sandbox,
}) => {
  sandbox.installAgents(['claude']);
  sandbox.write('shop/readme', '');
  sandbox.write('.recto/workspace.yml', FILE);
  expect(await rectoJson(sandbox, 'workspace', 'check', 'shop')).toMatchObject({
    ok: true,
    sessions: [{ title: 'Lead' }, { title: 'Shop' }],
  });
  await app.launch(sandbox.project);
  const dialog = app.window.getByRole('dialog');
  await app.button('Start them').click();
  await expect(dialog).toContainText('PORT=4100 echo "port $PORT');
  await app.button('Cancel').click();
  expect(await sandbox.run('recto', ['workspace', 'up', 'shop'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('agree'),
  });
  expect([sandbox.read('before.log'), await app.sessions()]).toEqual(['', []]);

  await app.button('Run them').click();
  await expect(app.tabs).toHaveText([/Lead/, /Shop/]);
  await expect(app.tabs.first()).toHaveAttribute('aria-selected', 'true');
  const [lead, shop] = await app.sessions();
  await app.shows(shop.id, 'port 4100 in shop');
  expect(await rectoJson(sandbox, 'workspace', 'up')).toEqual({ started: [], running: [lead.id, shop.id] });
  await app.recto('close', shop.id);
  expect(await rectoJson(sandbox, 'workspace', 'up')).toEqual({ started: [expect.any(String)], running: [lead.id] });
  expect(sandbox.read('before.log')).toBe('ran\nran\n');

  sandbox.write('.recto/workspace.local.yml', 'before: echo no flour; exit 3\nsessions: [{command: touch made}]');
  expect((await sandbox.run('recto', ['workspace', 'up'])).code).toBe(1);
  await expect(dialog).toContainText('have changed');
  await app.button('Run them').click();
  await expect(app.window.getByRole('alert').filter({ hasText: 'failed with code 3' })).toBeVisible();
  await expect(app.terminal).toContainText('no flour');
  expect(existsSync(join(sandbox.project, 'made'))).toBe(false);
});

test('saving the sessions keeps the comments, and an import is offered', async ({ recto: app, sandbox }) => {
  sandbox.write('shop/readme', '');
  sandbox.write('ide.yml', 'name: bakery\nrows:\n  - panes: [{title: Lead}]');
  await app.launch(sandbox.project);
  await app.button('Import…').click();
  await expect(app.window.getByRole('dialog')).toContainText('Not carried over: name');
  await app.button('Import').click();
  await expect(app.button('Start them')).toBeVisible();

  sandbox.write('.recto/workspace.yml', FILE.replace('agent: claude', 'agent: shell').replaceAll('\n', '\r\n'));
  await app.button('Start them').click();
  await app.button('Run them').click();
  await expect(app.tabs).toHaveText([/Lead/, /Shop/]);
  await app.recto('close', (await app.sessions())[0].id);
  await app.open('claude', 'a first prompt');
  await app.command('Save these sessions as the workspace');
  const dialog = app.window.getByRole('dialog', { name: 'Saved' });
  await expect(dialog).toContainText('have no tab: Lead.');
  await app.button('Remove those from the file').click();
  await expect(dialog).not.toContainText('Lead');
  const saved = sandbox.read('.recto/workspace.yml');
  for (const comment of ['# The bakery\r\n', '# once for each start', '# The lead', '# The shop'])
    expect(saved).toContain(comment);
  expect(await rectoJson(sandbox, 'workspace', 'check')).toMatchObject({
    sessions: [
      { title: 'Shop', env: { PORT: '4100' } },
      { agent: 'claude', args: ['--permission-mode', 'manual'] },
    ],
  });
  expect(await rectoJson(sandbox, 'workspace', 'up')).toMatchObject({ started: [] });
});

test('a worktree is reviewed as a page, and is removed only with the user’s word', async ({ app, sandbox }) => {
  expect((await sandbox.run('recto', ['new', '--agent', 'shell', '--worktree', 'x'])).stderr).toContain(
    'not in a git repository',
  );
  const main = Repository.at(sandbox.project, sandbox.env, { 'menu.txt': 'rye\n' });
  const git = (...args: string[]): string => main.git(...args);
  expect((await sandbox.run('recto', ['new', '--agent', 'codex', '--worktree', 'never'])).stderr).toContain(
    'not installed',
  );
  expect(git('branch')).not.toContain('never');
  const id = await app.recto('new', '--agent', 'shell', '--worktree', 'try/spelt');
  const { dir } = await app.session(id);
  await expect(app.tabs.last()).toContainText('try/spelt');
  writeFile(join(dir, 'menu.txt'), 'spelt\n');
  git('-C', dir, 'commit', '--quiet', '-am', 'Spelt');
  writeFile(join(dir, 'neu é.txt'), 'oats\n');

  await app.recto('review', id);
  await expect(app.page.locator('.diff-line.add')).toHaveText(['spelt', 'oats']);
  expect(git('-C', dir, 'status', '--porcelain')).toMatch(/^\?\?/);
  await app.page.locator('.diff-line.add .diff-gutter').last().click();
  await app.window.keyboard.type('Why oats?');
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    { comments: [{ file: 'neu é.txt', line: 1, text: 'Why oats?' }] },
  ]);

  await app.command('Worktrees');
  await app.button('Remove try-spelt').click();
  const dialog = app.window.getByRole('dialog');
  await expect(dialog).toContainText(/in no commit.*neu é.txt.*1 unmerged commit/);
  writeFile(join(dir, 'late.txt'), 'late');
  await app.button('Discard and remove').click();
  await expect(dialog).toContainText('work that you were not shown');
  await expect(dialog.getByLabel('Files in no commit')).toContainText('late.txt');
  await app.button('Discard and remove').click();
  await expect(dialog).toContainText('no worktrees yet');
  expect([existsSync(dir), git('show', 'try/spelt:menu.txt'), sandbox.read('menu.txt')]).toEqual([
    false,
    'spelt',
    'rye\n',
  ]);
});

test('a port shows on its own tab and in recto ls, and opens in the browser', async ({ app, sandbox }) => {
  const opened = await catchOpenedLinks(app);
  const [other, id] = [await app.open('codex'), await app.open('shell')];
  sandbox.write(
    'serve.js',
    "const server = require('net').createServer().listen(0, '127.0.0.1', () => console.log('on', server.address().port));",
  );
  await app.send(id, 'node serve.js');
  await app.shows(id, /on \d+/);
  const port = Number(/on (\d+)/.exec(await app.screen(id))?.[1]);
  await app.tabs
    .last()
    .getByText(`:${port}`)
    .click({ modifiers: ['Alt'] });
  await expect.poll(opened).toEqual([`http://localhost:${port}/`]);
  expect(await rectoJson(sandbox, 'ls')).toMatchObject([
    { id: other, ports: [] },
    { id, ports: [port] },
  ]);
  await app.press('Control+c');
  await expect(app.tabs.last()).not.toContainText(`:${port}`);
});

test('hooks get each event as JSON, and one that hangs or fails delays and undoes nothing', async ({
  recto: app,
  sandbox,
}) => {
  writeFile(sandbox.data('settings.json'), {
    hooks: {
      pagePublished: 'cat > page.json; sleep 7000',
      answerSent: 'cat > answer.json; exit 4',
      needsYou: 'cat > needs.json',
    },
  });
  await app.launch();
  const id = await app.open('shell');
  await app.publish(id, 'cache.md', CACHE_FORM, '--title', '$(touch no)');
  await answerForm(app, 'fast');
  await answersOnceThereAre(1, app, id);
  await expect(app.window.getByRole('alert').filter({ hasText: 'answerSent hook failed' })).toBeVisible();
  await app.send(id, "printf '\\e]7501;state=blocked\\a'; read");
  await expect.poll(() => sandbox.read('../needs.json')).toContain('"event":"needsYou"');
  expect(JSON.parse(sandbox.read('../page.json'))).toMatchObject({
    event: 'pagePublished',
    sessionId: id,
    page: { title: '$(touch no)' },
  });
  expect(JSON.parse(sandbox.read('../answer.json'))).toMatchObject({ answer: { fields: { why: 'fast' } } });
});

test('the data folder moves with its pages and stored paths, and is refused where that would do harm', async ({
  app,
  sandbox,
}) => {
  const id = await app.open('shell');
  await app.publish(id, 'plan.md', '# The plan');
  await app.callUpComposer();
  await dropFiles(
    app,
    await app.composer.boundingBox().then((box): [number, number] => [(box?.x ?? 0) + 9, (box?.y ?? 0) + 9]),
    [sandbox.write('shot.png', PNG)],
  );
  await expect.poll(() => sandbox.read(sandbox.data('sessions.json'))).toContain('uploads');
  const refusal = async (dir: string): Promise<string> => (await sandbox.run('recto', ['home', 'move', dir])).stderr;
  const near = dirname(sandbox.write('../near/.DS_Store', ''));
  expect(await refusal(near)).toContain('Sessions are still running');
  await app.quit('--stop-agents');
  expect(await refusal(sandbox.data('inner'))).toContain('inside the data folder');
  expect(await refusal(sandbox.project)).toContain('not empty');
  expect(await rectoJson(sandbox, 'home', 'move', near)).toMatchObject({ how: 'renamed' });
  expect(existsSync(sandbox.data())).toBe(false);

  const far = mkdtempSync('/dev/shm/recto-');
  try {
    execFileSync('mkfifo', [join(near, 'uploads', 'pipe')]);
    expect(await refusal(far)).toContain(`The data folder is still ${near}`);
    expect(readdirSync(far)).toEqual([]);
    rmSync(join(near, 'uploads', 'pipe'));
    expect(await rectoJson(sandbox, 'home', 'move', far)).toMatchObject({ how: 'copied' });
    expect([await app.recto('home'), existsSync(join(near, 'pages'))]).toEqual([far, true]);
    const [{ path }] = JSON.parse(sandbox.read(join(far, 'sessions.json'))).sessions[0].draft.images;
    expect([dirname(path), existsSync(path)]).toEqual([join(far, 'uploads'), true]);

    await app.launch();
    await expect(chip(app, 'The plan')).toBeVisible();
    await app.reaches(id, 'idle');
    await app.send(id, 'echo "# Moved" | webpane -');
    await expect(chip(app, 'Moved')).toBeVisible();
    await app.quit('--stop-agents');
  } finally {
    rmSync(far, { recursive: true, force: true, maxRetries: 5 });
  }
  expect((await sandbox.run('recto', ['home'])).stderr).toContain('which is not there');
});
