import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { answerForm, askForForm, expectDelivered } from '../support/pages';
import { expect, test } from '../support/test';

test.skip(!['zsh', 'fish', 'direnv'].every((name) => existsSync(`/usr/bin/${name}`)), 'It needs zsh, fish and direnv.');

test('bash: claude is only an alias, and its commands have the folder’s variables; so has a run', async ({
  recto: app,
  sandbox,
  model,
}) => {
  app.installsAgents = false;
  mkdirSync(join(sandbox.home, 'apps'));
  sandbox.installAgents(['claude'], join(sandbox.home, 'apps'));
  const rc = `eval "$(direnv hook bash)"\nalias claude='~/apps/claude --allowedTools=Bash'\n`;
  const path = writeFile(join(sandbox.home, '.bashrc'), rc);
  sandbox.write('.envrc', 'export SHOP_DB=quince\nPATH_add tools\n');
  writeFile(join(sandbox.project, 'tools', 'which-db'), '#!/bin/sh\necho "db=$SHOP_DB"\n', 0o755);
  execFileSync('direnv', ['allow', sandbox.project], { env: sandbox.env });
  await app.launch(sandbox.project);
  await expect(app.button('Claude Code 2.1.358')).toBeVisible();

  const id = await app.open('claude');
  model.on('which one', { shell: 'which-db' });
  await app.ask(id, 'which one?');
  expect(model.results).toEqual(['db=quince']);
  await askForForm(app, model, id);
  await expect(app.strip).toContainText('Context');
  await answerForm(app, 'through an alias');
  await expectDelivered(app, model, 'through an alias');
  await app.reaches(id, 'idle');
  await app.send(id, '/model');
  await expect(app.send(id, 'hello'), 'its pickers are known of').rejects.toThrow('dialog or picker');

  model.on('unattended', { say: 'Ran.' });
  const run = JSON.parse(await app.recto('run', '--agent', 'claude', '--json', 'unattended'));
  expect(run).toMatchObject({ outcome: 'ok', text: 'Ran.' });
  expect([sandbox.read(path), await app.recto('doctor')]).toEqual([
    rc,
    expect.stringContaining('your shell\'s own "claude"'),
  ]);
});

for (const [shell, agent, variable, rc] of [
  [
    'zsh',
    'claude',
    'CLAUDE_CONFIG_DIR',
    'claude() { SHOP_ACCOUNT=work CLAUDE_CONFIG_DIR=~/work command claude "$@"; }',
  ],
  ['fish', 'codex', 'CODEX_HOME', 'function codex; SHOP_ACCOUNT=work CODEX_HOME=~/work command codex $argv; end'],
]) {
  test(`${shell}: a function gives ${agent} another account and ${variable}, and the tab resumes there`, async ({
    recto: app,
    sandbox,
    model,
  }) => {
    sandbox.env.SHELL = `/usr/bin/${shell}`;
    writeFile(join(sandbox.home, shell === 'zsh' ? '.zshrc' : '.config/fish/config.fish'), `${rc}\n`);
    // Or fish would build its completions in the background.
    mkdirSync(join(sandbox.home, '.local/share/fish/generated_completions'), { recursive: true });
    cpSync(join(sandbox.home, `.${agent}`), join(sandbox.home, 'work'), { recursive: true });
    cpSync(join(sandbox.home, '.claude.json'), join(sandbox.home, 'work', '.claude.json'));
    await app.launch();
    const id = await app.open(agent, ...(agent === 'claude' ? ['--allowedTools=Bash'] : []));
    model.on('whose is it', { shell: 'printenv SHOP_ACCOUNT' });
    await app.ask(id, 'whose is it?');
    expect(model.results[0]).toContain('work');
    await askForForm(app, model, id);
    await expect(app.strip).toContainText('Context');
    await answerForm(app, 'through a function');
    await expectDelivered(app, model, 'through a function');
    const conversationId = await app.conversationOtherThan(id);

    await app.quit('--stop-agents');
    await app.launch();
    await app.reaches(id, 'idle');
    await app.ask(id, 'still there?');
    expect(model.requests.at(-1)?.body).toContain('whose is it');
    expect((await app.session(id)).conversationId).toBe(conversationId);
  });
}

test('an alias’s own --settings is kept, and the tab says what that costs', async ({ recto: app, sandbox, model }) => {
  const settings = writeFile(join(sandbox.home, 'other.json'), {
    env: { PROVIDER: 'other' },
    permissions: { allow: ['Bash'] },
  });
  writeFile(join(sandbox.home, '.bashrc'), `alias claude='claude --settings ${settings}'`);
  await app.launch();
  const id = await app.open('claude');
  model.on('whose is it', { shell: 'printenv PROVIDER' });
  await app.ask(id, 'whose is it?');
  expect(model.results).toEqual(['other']);
  await askForForm(app, model, id);
  await expect(app.strip).toContainText(
    'Claude Code 2.1.358: your shell\'s "claude" passes --settings, so it reports no context',
  );
});
