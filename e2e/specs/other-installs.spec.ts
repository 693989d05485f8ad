import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gate } from '../model/gate';
import { writeFile } from '../support/agent-homes';
import { answerForm, askForForm, CACHE_FORM } from '../support/pages';
import { AGENTS, type Sandbox } from '../support/sandbox';
import { expect, test } from '../support/test';

const LACKS = {
  claude: /Claude Code 2\.1\.280 does not report a failed turn .* needs 2\.1\.295 or later: npm install -g/,
  codex: /Codex 0\.150\.0 does not report a turn .* needs 0\.163\.0 or later: npm install -g/,
  // It lacks nothing.
  opencode: /Context.*\$[\d.]+$/,
};

for (const agent of AGENTS) {
  test(`an older ${agent} opens, works, finishes turns and says what it lacks`, async ({ app, sandbox, model }) => {
    sandbox.installAgents([agent], sandbox.bin, 'older-agents');
    const id = await app.create(agent);
    await app.recto('wait', id, '--state', 'idle', '--timeout', '60');
    await askForForm(app, model, id);
    await answerForm(app, 'older');
    await expect(app.pane.getByRole('status')).toHaveText('Delivered');
    await expect.poll(() => model.results.join()).toContain('older');
    await app.reaches(id, 'idle');

    const turn = gate();
    model.on('think hard', { say: 'Thought.', until: turn.until });
    await app.send(id, 'think hard');
    await app.reaches(id, 'working');
    await app.open('shell');
    turn.open();
    await expect(app.window.getByRole('button', { name: /Inbox/ })).toContainText('1');
    await app.tabs.first().click();

    const conversationId = await app.conversationOtherThan(id);
    await app.quit('--stop-agents');
    await app.launch();
    await app.reaches(id, 'idle');
    await app.ask(id, 'still there?');
    expect(model.requests.at(-1)?.body).toContain('think hard');
    expect((await app.session(id)).conversationId).toBe(conversationId);
    await expect(app.strip).toContainText(LACKS[agent]);

    model.on('break it', { fail: 400 });
    await app.send(id, 'break it');
    await app.shows(id, /Scripted\s+failure/);
    await app.reaches(id, agent === 'claude' ? 'idle' : 'error');
  });
}

/** Claude Code reads a policy only from /etc, so it gets an /etc of its own. */
function underPolicy(sandbox: Sandbox, files: Record<string, object>): void {
  const policy = join(sandbox.root, 'policy');
  for (const [name, content] of Object.entries(files)) writeFile(join(policy, name), content);
  mkdirSync(join(sandbox.root, 'real'));
  sandbox.installAgents(['claude'], join(sandbox.root, 'real'));
  sandbox.script(
    'claude',
    `for path in /etc/*; do [ "$path" = /etc/claude-code ] || kept+=(--ro-bind-try "$path" "$path"); done
     exec bwrap --dev-bind / / --tmpfs /etc "\${kept[@]}" --ro-bind ${policy} /etc/claude-code ${sandbox.root}/real/claude "$@"`,
  );
}

const POLICIES = {
  'refuses our flags': {
    files: { 'managed-settings.json': { disableSideloadFlags: true } },
    says: /Claude Code 2\.1\.358: a policy refuses --mcp-config and --plugin-dir, so .* administrator/,
  },
  'has MCP servers of its own': {
    files: { 'managed-mcp.json': { mcpServers: {} } },
    says: /Claude Code 2\.1\.358: a policy refuses --mcp-config, so pages need `webpane`/,
  },
  'allows no other server and no other hook': {
    files: { 'managed-settings.json': { allowedMcpServers: [], allowManagedHooksOnly: true } },
    says: /Claude Code 2\.1\.358: Hooks are off.*MCP server has not connected/,
  },
};

test.describe('with bubblewrap', () => {
  test.skip(!existsSync('/usr/bin/bwrap') || !existsSync('/usr/bin/socat'), 'It needs bubblewrap and socat.');

  for (const [policy, { files, says }] of Object.entries(POLICIES)) {
    test(`claude works under a policy that ${policy}, and says what that costs`, async ({ app, sandbox, model }) => {
      underPolicy(sandbox, files);
      sandbox.write('cache.md', CACHE_FORM);
      model.on('show it', { shell: 'webpane cache.md --wait' });
      const id = await app.create('claude', ['--permission-mode', 'manual', '--allowedTools=Bash', '--', 'show it']);
      await app.recto('wait', id, '--state', 'working', '--timeout', '60');
      await answerForm(app, 'under a policy');
      await expect.poll(() => model.results.join()).toContain('under a policy');
      await app.reaches(id, 'idle');
      await expect(app.strip).toContainText(says);
      expect(model.heard.match(/show it/g), 'the first prompt was given once').toHaveLength(1);
      await app.conversationOtherThan(id);
    });
  }

  test('under Claude Code’s sandbox, webpane publishes and fetches, and nothing else is opened', async ({
    app,
    sandbox,
    model,
  }) => {
    const own = { enabled: true, allowUnsandboxedCommands: false, failIfUnavailable: true };
    writeFile(join(sandbox.home, '.claude', 'settings.json'), { disableDeepLinkRegistration: 'disable', sandbox: own });
    sandbox.write('cache.md', CACHE_FORM);
    const id = await app.open('claude', '--allowedTools=Bash');
    model.on(
      'show it',
      { shell: 'for place in "$RECTO_HOME" "$RECTO_DROP/.."; do touch "$place/out" 2>&1; done' },
      { shell: 'webpane cache.md --wait' },
    );
    await app.send(id, 'show it');
    await answerForm(app, 'sandboxed');
    await expect.poll(() => model.results.join()).toContain('sandboxed');
    await expect(app.pane.getByRole('status')).toHaveText('Delivered');
    expect(model.results[0]?.match(/Read-only file system/g)).toHaveLength(2);
  });
});
