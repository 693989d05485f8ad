import { agreeToPreview } from '../support/dev-app';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('a review from a shell, and words on a server that has its own tab, reach the checkout’s agent', async ({
  app,
  sandbox,
  model,
}) => {
  Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(3) }).write({ 'a.txt': lines(4) });
  const agent = await app.open('claude');
  await app.ask(agent, 'hello');
  const shell = await app.open('shell');
  await app.button('Changes').click();
  await expect(app.button(/^Goes to Claude Code/)).toBeVisible();
  await app.changes.getByRole('textbox').fill('From the shell');
  await app.button('Send to agent').click();
  await expect(app.changes.getByRole('status')).toHaveText('Delivered');
  await expect.poll(() => model.results.join()).toContain('From the shell');
  expect(await app.pageNames(agent)).toEqual([]);

  const server = `require('http').createServer((_, reply) => reply.end('Shop')).listen(0, '127.0.0.1')`;
  await app.send(shell, `${process.execPath} ${sandbox.write('../server.cjs', server)}`);
  await app.window.locator(`[data-session="${agent}"]`).click();
  await expect.poll(async () => (await app.session(shell)).ports).toHaveLength(1);
  await app.window.getByText(`:${(await app.session(shell)).ports[0]}`).click();
  await agreeToPreview(app);
  await app.isInFront(agent);
  await app.pane.getByPlaceholder('Anything else?').fill('From the preview');
  await app.button('Send to agent').click();
  await expect.poll(() => model.results.join()).toContain('From the preview');
});

for (const [agent, name] of Object.entries({ claude: 'Claude Code', codex: 'Codex', opencode: 'OpenCode' }))
  test(`with no agent in the checkout, a review starts ${name} and reaches it`, async ({
    recto: app,
    sandbox,
    model,
  }) => {
    Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(3) }).write({ 'a.txt': lines(4) });
    sandbox.installAgents([agent]);
    await app.launch();
    await app.open('shell');
    await app.button('Changes').click();
    await app.changes.getByRole('textbox').fill('For whoever comes');
    await app.button('Send to agent').click();
    await app.window.getByRole('option', { name: `Start ${name}` }).click();
    await expect.poll(() => model.results.join(), { timeout: 90_000 }).toContain('For whoever comes');
    await expect(app.window.getByRole('alert')).toHaveCount(0);
  });

test('a review outlives the tab that never fetched it, and goes to another agent; a removed comment comes back', async ({
  app,
  sandbox,
  model,
}) => {
  Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(3) }).write({ 'a.txt': lines(4) });
  await app.open('claude');
  const shell = await app.open('shell');
  await app.button('Changes').click();
  await app.button(/^Goes to Claude Code/).click();
  await app.window.getByRole('option', { name: /no agent/ }).click();
  await app.button('Comment on a.txt').click();
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('Nearly lost');
  await app.button('Remove').click();
  await app.button('Bring back the comment').click();
  await app.button('Send to agent').click();
  await expect(app.changes.getByRole('status')).toContainText('Nothing here is waiting');
  await app.recto('close', shell);
  await expect(app.window.getByRole('tab')).toHaveCount(1);
  await app.button('Changes').click();
  await expect(app.changes.getByRole('status')).toContainText('tab was closed before it fetched this');
  await app.button('Send it to another agent…').click();
  await app.window.getByRole('option', { name: /gets them now/ }).click();
  await expect(app.changes.getByRole('status')).toHaveText('Delivered');
  await expect.poll(() => model.results.join().match(/Nearly lost/g) ?? []).toHaveLength(1);
});

test('a tab that a program opens does not take the keyboard', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  sandbox.script('recto', `ELECTRON_RUN_AS_NODE=1 exec ${app.executable} ${app.folder}/out/main/recto.js "$@"`);
  await app.type('recto new --agent shell\n');
  await expect(app.tabs).toHaveCount(2);
  await app.window.keyboard.type('echo still $((1 + 1))\n');
  await app.shows(id, 'still 2');
});
