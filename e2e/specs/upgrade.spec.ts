import { readFileSync } from 'node:fs';
import type { SessionSummary } from '@shared/session';
import { listProcesses } from '../../electron/system/processes/process-list';
import { gate } from '../model/gate';
import { answerForm, CACHE_FORM, chip, expectDelivered, PUBLISH_FORM } from '../support/pages';
import { ReleasedApp } from '../support/released-app';
import { expectViewToMatchHost } from '../support/terminal';
import { expect, test } from '../support/test';

function identityOf({ id, agent, dir, title, pid, conversationId }: SessionSummary): object {
  return { id, agent, dir, title, pid, conversationId };
}

async function parentOf(pid: number | null | undefined): Promise<number | undefined> {
  return (await listProcesses()).find((entry) => entry.pid === pid)?.parent;
}

/** The command lines of the agent's MCP servers, by pid. */
async function mcpServersOf(agentPid: number | null | undefined): Promise<string[]> {
  const children = (await listProcesses()).filter(({ parent }) => parent === agentPid);
  return children.map(({ pid }) => `${pid} ${commandLineOf(pid)}`).filter((line) => line.includes('webpane.js mcp'));
}

function commandLineOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  } catch {
    // A hook, which has ended since it was listed.
    return '';
  }
}

test('sessions of the released version carry on in its PTY host, with the same pids, pages and answers', async ({
  recto: app,
  sandbox,
  model,
}) => {
  sandbox.installAgents(['claude']);
  sandbox.write('cache.md', CACHE_FORM);
  const old = await ReleasedApp.launch(sandbox);
  const longTurn = gate();

  const shell = await test.step('before: a shell has an answer that it has not fetched, and drafts', async () => {
    const id = await old.open('shell');
    await old.recto('send', id, 'seq 1 300; webpane cache.md');
    await answerForm(old, 'for the shell');
    await expect(old.pane.getByRole('status')).toContainText('Saved');
    await old.page.getByLabel('Why').fill('half');
    await expect(old.pane).toContainText('draft kept');
    await old.window.getByRole('textbox', { name: 'Message', exact: true }).fill('an unsent thought');
    return id;
  });

  const claude = await test.step('before: an agent has had one answer, and is too busy for the next', async () => {
    const id = await old.open('claude', '--permission-mode', 'manual');
    model.on('our options', PUBLISH_FORM);
    await old.recto('send', id, 'what are our options?');
    await old.recto('wait', id, '--state', 'idle');
    await answerForm(old, 'delivered before');
    await expectDelivered(old, model, 'delivered before');
    await old.recto('wait', id, '--state', 'idle');
    model.on('think hard', { say: 'Thought.', until: longTurn.until });
    await old.recto('send', id, 'think hard');
    await expect.poll(() => model.heard).toContain('think hard');
    await answerForm(old, 'queued before');
    await expect(old.pane.getByRole('status')).toContainText('Queued');
    return id;
  });

  const before: SessionSummary[] = JSON.parse(await old.recto('ls', '--json'));
  const pagesIn = (version: Pick<ReleasedApp, 'recto'>) =>
    Promise.all(before.map(async ({ id }) => JSON.parse(await version.recto('pages', id, '--json'))));
  const pagesBefore = await pagesIn(old);
  expect(pagesBefore).toMatchObject([
    [{ hasDraft: true, answers: [{ stage: 'saved' }] }],
    [{ answers: [{ stage: 'delivered' }, { stage: 'queued' }] }],
  ]);
  const [host, mcpServers] = [await parentOf(before[0]?.pid), await mcpServersOf(before[1]?.pid)];
  expect(commandLineOf(host ?? 0)).toContain('/released/');
  expect(mcpServers).toEqual([expect.stringContaining('/released/')]);

  await old.uninstall();
  await app.launch();

  await test.step('the sessions, pages and answers are as they were', async () => {
    await app.reaches(shell, 'idle');
    await app.reaches(claude, 'working');
    expect((await app.sessions()).map(identityOf)).toEqual(before.map(identityOf));
    // 0.1.0 at times puts a sent answer back in its draft. Showing the page takes it out again.
    const [shellPages, [answered]] = pagesBefore;
    await expect.poll(() => pagesIn(app)).toMatchObject([shellPages, [{ ...answered, hasDraft: false }]]);
  });

  await test.step('the old MCP server fetches only the waiting answer, then publishes and fetches again', async () => {
    longTurn.open();
    await expectDelivered(app, model, 'queued before');
    await app.reaches(claude, 'idle');
    model.on('once more', { mcp: 'publish_page', args: { title: 'Again', content: `Asked again\n\n${CACHE_FORM}` } });
    await app.ask(claude, 'once more');
    expect(model.results.at(-1)).toContain('Published 02-again');
    await chip(app, 'Again').click();
    await expect(app.page.getByText('Asked again')).toBeVisible();
    await answerForm(app, 'sent after');
    await expectDelivered(app, model, 'sent after');
    const fetched = model.results.join().match(/(?<="why":")[^"]+/g);
    expect(fetched).toEqual(['delivered before', 'queued before', 'sent after']);
    expect(await mcpServersOf(before[1]?.pid)).toEqual(mcpServers);
  });

  await test.step('the shell has its scrollback and drafts, takes typing, fetches and publishes', async () => {
    await app.tabs.first().click();
    await expect(app.page.getByLabel('Why')).toHaveValue('half');
    await expect(app.composer).toHaveValue('an unsent thought');
    await expectViewToMatchHost(app, shell);
    expect(await app.screen(shell, true)).toMatch(/^1\n2\n3$/m);
    await app.type('webpane answers\n');
    await expect(app.terminal).toContainText('for the shell');
    await app.send(shell, 'echo "# Upgraded" | webpane -');
    await expect.poll(() => app.pageNames(shell)).toContain('02-upgraded');
  });

  await test.step('a new session starts in the old PTY host', async () => {
    const id = await app.open('shell');
    expect(await parentOf((await app.session(id)).pid)).toBe(host);
    await app.send(id, 'echo new $((2 + 2))');
    await expect(app.terminal).toContainText('new 4');
  });
});
