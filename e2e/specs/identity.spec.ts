import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { ModelServer } from '../model/server';
import { writeFile } from '../support/agent-homes';
import type { App } from '../support/app';
import { answerForm, askForForm, expectDelivered } from '../support/pages';
import { expect, test } from '../support/test';

/** Leaves the conversation with `command`, and answers its page from the new one, where the answer must wait. */
async function answerAfterLeaving(
  app: App,
  model: ModelServer,
  id: string,
  command: string,
): Promise<[first: string, second: string]> {
  await askForForm(app, model, id);
  const first = await app.conversationOtherThan(id);
  await app.send(id, command);
  await expect.poll(async () => (await app.session(id)).conversationId).not.toBe(first);
  expect(await app.pageNames(id)).toEqual([]);
  await answerForm(app, 'for the first');
  await expect(app.pane.getByRole('status')).toContainText(/Saved.*on another conversation/);

  model.on(
    'anything for me',
    { mcp: 'get_answers' },
    { mcp: 'publish_page', args: { title: 'Second', content: 'Two' } },
  );
  await app.ask(id, 'anything for me?');
  expect(model.results.at(-2)).toMatch(/\[\]$/);
  expect(await app.pageNames(id)).toEqual(['01-second']);
  return [first, await app.conversationOtherThan(id, first)];
}

/** A nested CLI asks for the answers, and must get none while one is pending. */
async function runNested(app: App, model: ModelServer, id: string, command: string): Promise<void> {
  const { conversationId } = await app.session(id);
  model.on('delegate', { shell: `${command} "nested job" < /dev/null; echo child ended` });
  model.on('nested job', { shell: '"$RECTO_WEBPANE" answers --all; echo fetched' });
  await app.ask(id, 'delegate');
  expect(model.results.at(-1)).toContain('child ended');
  expect(model.results.findLast((text) => text.includes('fetched'))).toMatch(/\[\]\s+fetched/);
  expect((await app.session(id)).conversationId).toBe(conversationId);
}

test('claude: a tab follows clear, resume, compact, rewind and branch, and ignores a nested CLI', async ({
  app,
  model,
}) => {
  const id = await app.open('claude', '--allowedTools', 'Bash');
  const [first, second] = await answerAfterLeaving(app, model, id, '/clear');
  await app.send(id, `/resume ${first}`);
  await app.isIn(id, first);
  await expect.poll(() => model.results.join()).toContain('for the first');
  await app.reaches(id, 'idle');
  await runNested(app, model, id, 'CLAUDE_CODE_OAUTH_TOKEN=made-up claude --allowedTools=Bash -p');

  await app.send(id, '/compact');
  await app.shows(id, /Compacted/);
  await app.ask(id, 'to be undone');
  await app.send(id, '/rewind');
  await app.shows(id, /Rewind/);
  await app.press('ArrowUp', 'Enter');
  await app.shows(id, /Restore conversation/);
  await app.press('Enter');
  await app.shows(id, /─\n❯\sto be undone/);
  await app.press('Control+u');
  expect(await app.pageNames(id)).toEqual(['01-pick-a-cache']);

  const rewound = await app.conversationOtherThan(id);
  await app.send(id, '/branch');
  await app.conversationOtherThan(id, first, second, rewound);
  await expect.poll(() => app.pageNames(id), 'a fork shows its parent’s pages').toEqual(['01-pick-a-cache']);
});

test('claude: the user’s arguments are understood, and not repeated on restore', async ({ app, model }) => {
  const id = await app.create('claude', ['--add-dir', '.', '--model', 'haiku', '--', 'first prompt']);
  await expect.poll(() => model.requests.length).toBe(1);
  expect(model.requests[0]?.body).toContain('mcp__recto__publish_page');
  await app.reaches(id, 'idle');
  const first = await app.conversationOtherThan(id);
  await askForForm(app, model, id);

  expect(await app.create('claude', [`--resume=${first}`]), 'a live conversation goes to its tab').toBe(id);
  await app.create('claude', ['--continue']);
  await expect(app.window.getByRole('alert')).toContainText('already open');
  await expect(app.tabs).toHaveCount(1);

  const fork = await app.open('claude', '--resume', first, '--fork-session');
  const forked = await app.conversationOtherThan(fork, first);
  await expect.poll(() => app.pageNames(fork)).toEqual(['01-pick-a-cache']);
  await app.ask(fork, 'in the fork');
  await app.quit('--stop-agents');
  await app.launch();
  await app.reaches(fork, 'idle');
  await app.tabs.first().click();
  await app.reaches(id, 'idle');
  await app.ask(id, 'again');
  expect((await app.sessions()).map(({ conversationId }) => conversationId)).toEqual([first, forked]);
  expect(model.requests.filter(({ text }) => text.includes('first prompt'))).toHaveLength(1);
  expect(JSON.parse(model.requests.at(-1)?.body ?? '').model).toContain('haiku');
});

test('claude: with hooks off, the terminal and the id still work, and the tab says what does not', async ({
  app,
  sandbox,
  model,
}) => {
  writeFile(join(sandbox.home, '.claude', 'settings.json'), {
    disableAllHooks: true,
    disableDeepLinkRegistration: 'disable',
  });
  const id = await app.open('claude');
  await expect(app.strip).toContainText('Hooks are off');
  const first = await app.conversationOtherThan(id);
  await app.send(id, '/clear');
  await app.conversationOtherThan(id, first);
  await askForForm(app, model, id);
  await answerForm(app, 'by hand');
  await app.button('Paste into prompt').click();
  await app.shows(id, /❯\sThe user answered page 1/);
  await app.press('Enter');
  await expectDelivered(app, model, 'by hand');
});

test('codex: a tab follows new, resume, compact, rewind and fork, and ignores a nested CLI', async ({ app, model }) => {
  const id = await app.open('codex', '--sandbox', 'danger-full-access');
  const [first, second] = await answerAfterLeaving(app, model, id, '/new');
  await app.send(id, `/resume ${first}`);
  await app.isIn(id, first);
  await expect.poll(() => model.results.join()).toContain('for the first');
  await app.reaches(id, 'idle');
  await runNested(app, model, id, 'codex exec --skip-git-repo-check');

  await app.send(id, '/compact');
  await app.shows(id, /compacted/i);
  await app.reaches(id, 'idle');
  await app.ask(id, 'to be undone');
  await app.press('Escape');
  await app.shows(id, /esc again/i);
  await app.press('Escape');
  await app.shows(id, /enter|↵/i);
  await app.press('Enter');
  await app.shows(id, /› to be undone\n\n.*GPT/);
  const { updatedAt } = (await app.session(id)).status;
  await app.type(' and redone');
  await app.shows(id, '› to be undone and redone');
  // Codex takes an Enter that follows a burst of keys for part of a paste.
  await expect(async () => {
    await app.press('Enter');
    expect(model.heard).toContain('and redone');
  }).toPass({ intervals: [1000], timeout: 45_000 });
  await expect
    .poll(async () => (await app.session(id)).status.updatedAt, 'status comes from the new rollout')
    .not.toBe(updatedAt);
  await app.isIn(id, first);

  await app.send(id, '/fork');
  await app.conversationOtherThan(id, first, second);
  await expect.poll(() => app.pageNames(id)).toEqual(['01-pick-a-cache']);
});

test('codex: two tabs started together, and a third Codex outside, each keep their own across a restart', async ({
  app,
  sandbox,
  model,
}) => {
  sandbox.installAgents(['codex']);
  const outside = spawn('codex', ['exec', '--skip-git-repo-check', 'from outside'], {
    env: sandbox.env,
    cwd: sandbox.project,
    stdio: 'ignore',
  });
  const opening = Promise.all([app.requestTab('codex'), app.requestTab('codex')]);
  const [ids] = await Promise.all([opening, once(outside, 'exit')]);
  for (const id of ids) await app.reaches(id, 'idle');
  for (const id of ids) await app.ask(id, `I am ${id}`);
  const conversations = await Promise.all(ids.map((id) => app.conversationOtherThan(id)));
  expect(new Set(conversations).size).toBe(2);
  await app.quit('--stop-agents');
  await app.launch();
  for (const [index, { id }] of (await app.sessions()).entries()) {
    await app.tabs.nth(index).click();
    await app.reaches(id, 'idle');
    await app.ask(id, 'who am I?');
    expect(model.requests.at(-1)?.body.match(/I am [0-9a-f]{8}|from outside/g)).toEqual([`I am ${id}`]);
  }

  const [last] = (await app.sessions()).slice(-1);
  await app.recto('close', last?.id ?? '');
  await app.isIn(await app.open('codex', 'resume', '--last'), last?.conversationId ?? '');
  await app.conversationOtherThan(await app.open('codex', 'fork', conversations[0] ?? ''), ...conversations);
});

test('opencode: a tab follows new, the picker, compact, undo and fork, and ignores a nested CLI', async ({
  app,
  model,
}) => {
  const id = await app.open('opencode');
  await app.publish(id, 'early.md', '# Early');
  await app.ask(id, 'hello');
  await expect.poll(() => app.pageNames(id), 'a page from before the id was known moves over').toEqual(['01-early']);
  await app.send(id, '/new');
  await app.isIn(id, null);

  const [first, second] = await answerAfterLeaving(app, model, id, '/new');
  await app.send(id, '/sessions');
  await app.shows(id, /Sessions/);
  await app.press('ArrowDown', 'Enter');
  await app.isIn(id, first);
  await expect.poll(() => model.results.join()).toContain('for the first');
  await app.reaches(id, 'idle');
  await runNested(app, model, id, 'opencode run');

  await app.send(id, '/compact');
  await app.shows(id, /Compaction/);
  await app.reaches(id, 'idle');
  await app.ask(id, 'to be undone');
  await app.press('Control+x', 'u');
  await app.shows(id, /reverted/);
  await app.isIn(id, first);

  expect(await app.create('opencode', ['-s', first])).toBe(id);
  await app.recto('close', id);
  const fork = await app.open('opencode', '--session', first, '--fork');
  await app.conversationOtherThan(fork, first, second);
  await expect.poll(() => app.pageNames(fork)).toEqual(['01-pick-a-cache']);
});
