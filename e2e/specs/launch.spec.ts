import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { askForForm } from '../support/pages';
import { expect, test } from '../support/test';

test('an agent that only the shell’s start-up file puts on the PATH is found, past a banner', async ({
  recto: app,
  sandbox,
}) => {
  const hidden = join(sandbox.home, '.local', 'bin');
  mkdirSync(hidden, { recursive: true });
  sandbox.installAgents(['claude'], hidden);
  sandbox.writeProfile(`echo "Welcome! PATH=/wrong"; export FROM_PROFILE=yes PATH='${hidden}:${sandbox.env.PATH}'`);
  await app.launch(sandbox.project);
  await expect(app.button('Claude Code 2.1.358')).toBeVisible();
  await app.shows(await app.create('command', ['printenv', 'FROM_PROFILE']), /^yes$/);
});

test('a start-up file that hangs does not hold up the window, and is explained', async ({ recto: app, sandbox }) => {
  sandbox.writeProfile('sleep 60');
  await app.launch(sandbox.project);
  await expect(app.window.getByText('Looking for agents…')).toBeVisible();
  await expect(app.window.getByRole('alert')).toContainText('did not finish starting within 8 seconds');
  await app.button('Shell').click();
  await expect(app.terminal).toContainText('$');
});

test('nothing of Recto’s, or of what launched it, reaches a child by any route', async ({ recto: app, sandbox }) => {
  Object.assign(sandbox.env, {
    TMUX: 'outer',
    CLAUDECODE: '1',
    CODEX_THREAD_ID: 'outer',
    TERM_PROGRAM: 'outer',
    RECTO_SESSION: 'outer',
  });
  sandbox.writeProfile(`PATH='${sandbox.env.PATH}'; env > ~/bakery/login.env`);
  sandbox.script('codex', 'env > ~/bakery/version.env; echo 1.0');
  writeFile(join(sandbox.home, '.claude', 'settings.json'), {
    statusLine: { type: 'command', command: 'env > status.env' },
  });
  await app.launch();
  await expect(app.button('Codex 1.0')).toBeVisible();
  await app.create('command', ['sh', '-c', 'env > command.env']);
  await app.send(await app.open('shell'), 'env > shell.env');
  await app.open('claude');

  for (const route of ['login', 'version', 'command', 'shell', 'status']) {
    await expect.poll(() => sandbox.read(`${route}.env`), route).toContain('HOME=');
    expect(sandbox.read(`${route}.env`), route).not.toMatch(/^(ELECTRON|CHROME)_|=outer$/m);
  }
  const names = (text: string): string[] => text.match(/^\w+(?==)/gm) ?? [];
  expect(
    names(sandbox.read('command.env'))
      .filter((name) => !(name in sandbox.env))
      .sort(),
  ).toEqual(['COLORTERM', 'PWD', 'RECTO_DROP', 'RECTO_WEBPANE', 'TERM']);
  expect(sandbox.read('command.env')).not.toContain('CLAUDECODE');
});

test('claude: the user’s settings stay as they are, and their hook, status line and rule still hold', async ({
  app,
  sandbox,
  model,
}) => {
  const path = writeFile(join(sandbox.home, '.claude', 'settings.json'), {
    disableDeepLinkRegistration: 'disable',
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran && echo x > hook-ran' }] }] },
    statusLine: { type: 'command', command: `grep -o '"display_name":"[^"]*' | sed "s/.*\\"/it's my line: /"` },
    permissions: { deny: ['Bash(rm *)'] },
  });
  const before = sandbox.read(path);
  const id = await app.open(
    'claude',
    '--settings',
    '{"env":{"GIVEN":"from-flag"},"permissions":{"allow":["Bash(printenv *)"]}}',
  );
  await askForForm(app, model, id);
  model.on('tidy', { shell: 'printenv GIVEN' }, { shell: 'rm hook-ran' });
  await app.ask(id, 'tidy');
  expect(model.results.slice(1)).toEqual(['from-flag', expect.stringContaining('denied')]);
  await app.shows(id, "it's my line: Sonnet");
  await expect(app.strip).toContainText('Context');
  expect([sandbox.read('hook-ran'), sandbox.read(path)]).toEqual(['x\n', before]);
});

test('codex: the user’s config stays as it is, and their notify program and rule still hold', async ({
  app,
  sandbox,
  model,
}) => {
  const path = join(sandbox.home, '.codex', 'config.toml');
  const own = `notify = ["sh", "-c", "echo x > notified"]\ndeveloper_instructions = "MY OWN WORDS"\nsandbox_mode = "read-only"\n`;
  writeFile(path, own + sandbox.read(path));
  const id = await app.open('codex');
  await askForForm(app, model, id);
  model.on('write it', { shell: 'touch forbidden 2>&1' });
  await app.ask(id, 'write it');
  expect(model.results[1]).toContain('Read-only file system');
  expect(model.requests[0]?.body).toContain('MY OWN WORDS');
  await expect.poll(() => sandbox.read('notified')).toBe('x\n');
  // Codex adds a few keys of its own.
  expect(sandbox.read(path)).toContain(own);
  expect(sandbox.read(path)).not.toMatch(/recto"|mcp_servers|terminal_title|notification_method|shell_environment/);
});

test('opencode: the user’s config stays as it is, and their plugin and rule still hold', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const path = join(sandbox.home, '.config', 'opencode', 'opencode.json');
  const plugin = `import { writeFileSync } from 'node:fs';\nexport default { id: 'mine', async tui() { writeFileSync('plugin-ran', 'x') } }`;
  writeFile(join(sandbox.home, 'mine', 'plugin.mjs'), plugin);
  sandbox.env.OPENCODE_TUI_CONFIG = writeFile(
    join(sandbox.home, 'mine', 'tui.json'),
    '{ // mine\n"plugin": ["./plugin.mjs"] }',
  );
  sandbox.env.OPENCODE_CONFIG_CONTENT = '{"permission":{"bash":{"rm *":"deny"}}}';
  const before = sandbox.read(path);
  await app.launch();
  const id = await app.open('opencode');
  await askForForm(app, model, id);
  model.on('tidy', { shell: 'rm plugin-ran' });
  await app.ask(id, 'tidy');
  expect(model.results[1]).toContain('rule');
  expect([sandbox.read('plugin-ran'), sandbox.read(path)]).toEqual(['x', before]);
});

test('a resume finds its conversation under the remembered folder, or says why not; an unused tab opens fresh', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const config = join(sandbox.home, 'work-claude');
  mkdirSync(config);
  writeFile(join(config, '.claude.json'), sandbox.read(join(sandbox.home, '.claude.json')));
  sandbox.env.CLAUDE_CONFIG_DIR = config;
  await app.launch();
  const unused = [await app.open('claude'), await app.open('codex')];
  const id = await app.open('claude');
  await app.ask(id, 'remember the rye');
  await app.quit('--stop-agents');

  delete sandbox.env.CLAUDE_CONFIG_DIR;
  renameSync(join(config, 'projects'), join(config, 'away'));
  await app.launch();
  await expect(app.terminal).toContainText(/Claude Code has no conversation .* in .*work-claude/);
  rmSync(join(config, 'projects'), { recursive: true, force: true });
  renameSync(join(config, 'away'), join(config, 'projects'));
  await app.button('Start again').click();
  await app.reaches(id, 'idle');
  await app.ask(id, 'which flour?');
  expect(model.requests.at(-1)?.body).toContain('remember the rye');

  for (const [index, each] of unused.entries()) {
    await app.tabs.nth(index).click();
    await app.reaches(each, 'idle');
  }
});
