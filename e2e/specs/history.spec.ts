import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Deletion } from '@shared/history';
import type { UsageRow } from '@shared/usage';
import {
  listHistory,
  rectoJson,
  SUBAGENT_STEPS,
  searchHistory,
  TOKENS_A_RESPONSE,
  talkOutside,
} from '../support/conversations';
import { answerForm, chip, expectDelivered, PUBLISH_FORM } from '../support/pages';
import { AGENTS } from '../support/sandbox';
import { expect, test } from '../support/test';

const COST_A_RESPONSE = { claude: 0.00905, codex: undefined, opencode: 0.0435 };

for (const agent of AGENTS) {
  test(`${agent}: a conversation is listed, searched, exported, deleted, restored and resumed`, async ({
    app,
    sandbox,
    model,
  }) => {
    const tab = await app.open(agent);
    model.on('count the loaves', { say: 'Forty baguettes.' });
    model.on('東京のパン屋', ...SUBAGENT_STEPS[agent], PUBLISH_FORM, {
      say: 'Try <img src=x onerror=alert(1)> with sk-ant-api03-madeupmadeupmadeupmadeup',
    });
    await app.ask(tab, 'plan the 東京のパン屋 menu');
    await answerForm(app, 'pumpernickel');
    await expectDelivered(app, model, 'pumpernickel');
    await app.reaches(tab, 'idle');
    const id = (await app.session(tab)).conversationId as string;

    const refused = await sandbox.run('recto', ['history', 'delete', agent, id, '--yes']);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('open in a tab') });
    await app.recto('close', tab);

    expect(await listHistory(sandbox)).toEqual([
      expect.objectContaining({
        agent,
        id,
        dir: sandbox.project,
        pages: 1,
        archived: false,
        model: expect.any(String),
        problems: [],
      }),
    ]);
    expect(await searchHistory(sandbox, 'パン')).toMatchObject([
      { id, match: { in: 'user' }, snippet: expect.stringContaining('東京のパン屋') },
    ]);
    expect(await searchHistory(sandbox, 'materialised')).toMatchObject([{ id, match: { in: 'page' } }]);
    expect(await searchHistory(sandbox, 'pumpern')).toMatchObject([{ id, match: { in: 'answer' } }]);
    expect(await searchHistory(sandbox, 'forty baguettes')).toMatchObject([{ id }]);
    expect((await sandbox.run('recto', ['history', 'search', 'menu'])).stderr).toBe('');

    for (const name of ['out.md', 'out.html']) {
      await app.recto('history', 'export', agent, id, '--out', name);
      const text = sandbox.read(name);
      for (const part of ['東京のパン屋', 'Subagent: ', 'Forty baguettes.', 'Materialised view', 'why: pumpernickel'])
        expect(text).toContain(part);
      expect(text).not.toMatch(/madeupmadeup|You are (Claude|Codex|opencode)|system-reminder/i);
      expect(text.indexOf('Page: Pick a cache')).toBeLessThan(text.indexOf('Answer to: Pick a cache'));
    }
    expect(sandbox.read('out.html')).not.toContain('<img src=x');

    expect((await sandbox.run('recto', ['history', 'delete', agent, id])).code).toBe(2);
    const { archive, keptElsewhere } = await rectoJson<Deletion>(sandbox, 'history', 'delete', agent, id, '--yes');
    expect(keptElsewhere).toContain('history.jsonl');
    expect(await listHistory(sandbox, '--all')).toEqual([]);
    expect(existsSync(sandbox.data('pages', agent, id))).toBe(false);

    await app.recto('history', 'restore', archive);
    expect(await searchHistory(sandbox, 'forty baguettes')).toMatchObject([{ id, pages: 1 }]);
    await app.button('History').click();
    const transcript = app.window.getByRole('region', { name: 'Transcript' });
    await expect(transcript).toContainText('Try <img src=x onerror=alert(1)>');
    await expect(transcript).toContainText('why: pumpernickel');
    await transcript.getByRole('button', { name: /^Subagent/ }).click();
    await expect(transcript).toContainText('Forty baguettes.');
    await app.window.getByRole('listbox', { name: 'Conversations' }).press('Enter');

    await expect(chip(app, 'Pick a cache')).toBeVisible();
    const [resumed] = await app.sessions();
    await app.reaches(resumed.id, 'idle');
    await app.ask(resumed.id, 'and now?');
    await app.isIn(resumed.id, id);
    expect(model.requests.at(-1)?.body).toContain('東京のパン屋');
  });

  test(`${agent}: a resume and a fork count their tokens once, and one open elsewhere is not deleted`, async ({
    sandbox,
    model,
  }) => {
    await talkOutside(sandbox, agent, 'first words');
    const [{ id }] = await listHistory(sandbox);
    await searchHistory(sandbox, 'first');

    let resolve = (): void => {};
    const until = new Promise<void>((done) => {
      resolve = done;
    });
    model.on('second words', { say: 'Slowly.', until });
    const talking = talkOutside(sandbox, agent, 'second words', { id });
    await expect.poll(() => model.heard).toContain('second words');
    const refused = await sandbox.run('recto', ['history', 'delete', agent, id, '--yes']);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/is open in .*Nothing was deleted/) });
    resolve();
    await talking;

    await talkOutside(sandbox, agent, 'third words', { id, isFork: true });
    expect(await searchHistory(sandbox, 'second words')).toHaveLength(2);
    expect(await searchHistory(sandbox, 'third words')).toHaveLength(1);
    const [usage, ...others] = await rectoJson<UsageRow[]>(sandbox, 'usage');
    expect(others).toEqual([]);
    expect(usage).toMatchObject({ agent, workspace: sandbox.project, totalTokens: 3 * TOKENS_A_RESPONSE[agent] });
    const cost = COST_A_RESPONSE[agent];
    expect(usage.costUsd).toEqual(cost && expect.closeTo(3 * cost, 5));

    await rectoJson(sandbox, 'history', 'archive', agent, id);
    expect(await listHistory(sandbox, '--archived')).toMatchObject([{ id }]);
    expect(await listHistory(sandbox)).toHaveLength(1);
    await rectoJson(sandbox, 'history', 'unarchive', agent, id);
    expect(await listHistory(sandbox)).toHaveLength(2);
  });
}

test('Claude Code: every call is counted, that for /btw and that for the title too', async ({
  app,
  sandbox,
  model,
}) => {
  const tab = await app.open('claude');
  await app.ask(tab, 'Mend the ladder');
  await app.reaches(tab, 'idle');
  await expect.poll(async () => (await app.session(tab)).title).toBe('Scripted title');
  model.on('which wood', { say: 'Seasoned ash.' });
  await app.type('/btw which wood');
  await app.shows(tab, '/btw which wood');
  await app.press('Enter');
  await app.shows(tab, 'Seasoned ash.');
  await app.recto('close', tab);
  expect(await rectoJson(sandbox, 'usage')).toMatchObject([{ totalTokens: 3 * TOKENS_A_RESPONSE.claude }]);
});

test('a conversation that changes while it is archived survives the delete', async ({ sandbox }) => {
  await talkOutside(sandbox, 'opencode', 'first words');
  const [{ id }] = await listHistory(sandbox);
  const real = realpathSync(join(sandbox.bin, 'opencode'));
  rmSync(join(sandbox.bin, 'opencode'));
  sandbox.script(
    'opencode',
    `'${real}' "$@" && echo 'late words' | '${real}' run --dir '${sandbox.project}' --session ${id} >&2`,
  );

  const result = await sandbox.run('recto', ['history', 'delete', 'opencode', id, '--yes']);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/changed while.*Nothing was deleted/) });
  expect(await searchHistory(sandbox, 'late words')).toMatchObject([{ id }]);
  expect(readdirSync(sandbox.data('archives'))).toEqual([]);
});

test('Codex: a fork holds its parent back, and is restored even after both have gone', async ({ sandbox, model }) => {
  await talkOutside(sandbox, 'codex', 'first words');
  const [{ id: parent }] = await listHistory(sandbox);
  await talkOutside(sandbox, 'codex', 'forked words', { id: parent, isFork: true });
  const [{ id: fork }] = await listHistory(sandbox);
  await talkOutside(sandbox, 'codex', 'later words', { id: parent });
  const retire = (id: string) => rectoJson<Deletion>(sandbox, 'history', 'delete', 'codex', id, '--yes');

  expect((await sandbox.run('recto', ['history', 'delete', 'codex', parent, '--yes'])).stderr).toContain(
    `The fork ${fork} depends on it`,
  );
  const archives = [await retire(fork), await retire(parent)];
  for (const { archive } of archives) await rectoJson(sandbox, 'history', 'restore', archive);
  await talkOutside(sandbox, 'codex', 'back again', { id: fork });
  expect(model.requests.at(-1)?.body).toMatch(/first words.*forked words/s);
  expect(await searchHistory(sandbox, 'later words')).toMatchObject([{ id: parent }]);
});

test('Codex: rewinds show what is left, and a fork opens with one key', async ({ app, sandbox }) => {
  const tab = await app.open('codex');
  await app.ask(tab, 'kept rye');
  for (const [dropped, next] of [
    ['dropped spelt', 'kept barley'],
    ['dropped millet', 'kept oats'],
  ]) {
    await app.ask(tab, dropped);
    await app.press('Escape');
    await app.shows(tab, /esc again/i);
    await app.press('Escape');
    await app.shows(tab, /enter|↵/i);
    await app.press('Enter');
    await expect
      .poll(async () => (await app.screen(tab)).split('\n').findLast((line) => line.startsWith('›')))
      .toContain(dropped);
    await app.press('Control+u');
    await app.ask(tab, next);
  }
  const id = (await app.session(tab)).conversationId as string;
  await app.recto('close', tab);
  await app.recto('history', 'export', 'codex', id, '--out', 'out.md');
  expect(
    sandbox
      .read('out.md')
      .split('**User**')
      .slice(1)
      .map((part) => /(kept|dropped) \w+/.exec(part)?.[0]),
  ).toEqual(['kept rye', 'kept barley', 'kept oats']);
  expect(await rectoJson(sandbox, 'usage')).toMatchObject([{ totalTokens: 5 * TOKENS_A_RESPONSE.codex }]);
  const { archive } = await rectoJson<Deletion>(sandbox, 'history', 'delete', 'codex', id, '--yes');
  await app.recto('history', 'restore', archive);

  await app.button('History').click();
  await app.window.getByRole('listbox', { name: 'Conversations' }).press('f');
  await expect(app.tabs).toHaveCount(1);
  const [forked] = await app.sessions();
  await app.conversationOtherThan(forked.id, id);
  await app.shows(forked.id, 'kept oats');
});

test('a conversation whose folder is gone is explained, archived and resumed elsewhere', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const cwd = dirname(sandbox.write('../gone/readme', ''));
  for (const agent of ['codex', 'claude'] as const)
    await talkOutside(sandbox, agent, `${agent} says “Café (crème)”`, { cwd });
  rmSync(cwd, { recursive: true });
  const [claude, codex] = await listHistory(sandbox);
  expect(await listHistory(sandbox, '--workspace', cwd, '--agent', 'codex')).toEqual([codex]);
  expect(await listHistory(sandbox, '--dir', sandbox.project)).toEqual([]);
  await rectoJson(sandbox, 'history', 'archive', 'codex', codex.id);
  expect(readdirSync(join(sandbox.home, '.codex', 'archived_sessions'))).toHaveLength(1);
  rmSync(join(sandbox.bin, 'codex'));
  sandbox.script('codex', '[ "$1" = --version ] && echo codex-cli 0.50.0 || echo "Usage: codex [OPTIONS] [PROMPT]"');
  expect((await sandbox.run('recto', ['history', 'unarchive', 'codex', codex.id])).stderr).toContain(
    'Codex 0.50.0 is too old',
  );

  await app.launch(sandbox.project);
  await app.button('History').click();
  const rows = app.window.getByRole('listbox', { name: 'Conversations' }).getByRole('option');
  await expect(rows).toHaveCount(1);
  await app.window.getByRole('combobox', { name: 'Archived' }).selectOption('both');
  await expect(rows).toHaveCount(2);
  await app.window.getByRole('searchbox').fill('claude cafe (CREM');
  await expect(rows).toHaveCount(1);
  await expect(rows.locator('mark')).toHaveText('claude');
  await app.button('Resume').click();
  await expect(app.window.getByRole('dialog')).toContainText(`${cwd} was moved or deleted`);
  await app.button('Resume in bakery').click();
  await expect(app.tabs).toHaveCount(1);
  const [tab] = await app.sessions();
  await app.reaches(tab.id, 'idle');
  await app.ask(tab.id, 'still there?');
  await app.isIn(tab.id, claude.id);
  expect(model.requests.at(-1)?.body).toContain('Café');
});

test('the window searches, archives, exports, deletes and restores, and charts usage', async ({ app, sandbox }) => {
  await talkOutside(sandbox, 'claude', 'first words');
  const path = join(sandbox.project, 'kept.tar.gz');
  await app.electron.evaluate(({ dialog }, filePath) => {
    Object.assign(dialog, {
      showSaveDialog: async () => ({ filePath }),
      showOpenDialog: async () => ({ filePaths: [filePath] }),
    });
  }, path);
  await app.window.keyboard.press('Control+Shift+S');
  const list = app.window.getByRole('listbox', { name: 'Conversations' });
  const field = app.window.getByRole('searchbox');
  await field.fill('words');
  await expect(list.locator('mark')).toHaveText('words');
  await field.press('Enter');
  await expect(list).toBeFocused();
  await app.window.keyboard.type('far banana');
  await expect(field).toHaveValue('wordsfar banana');
  await field.fill('');
  await list.press('a');
  await expect(app.window.getByRole('status').filter({ hasText: 'Archived “first words”' })).toBeVisible();
  await expect(app.window.getByText('No conversations here')).toBeVisible();
  await app.button('Undo').click();
  await list.press('w');
  await expect(field).toHaveValue('w');
  await expect(app.tabs).toHaveCount(0);

  await app.button('More for this conversation').click();
  await app.window.getByRole('menuitem', { name: 'Export a complete archive' }).click();
  await expect(app.window.getByRole('dialog', { name: 'Exported' })).toBeVisible();
  await app.button('Close').click();

  await field.fill('');
  await list.press('Delete');
  await app.button('Delete').click();
  await expect(app.window.getByRole('dialog', { name: 'Deleted' })).toContainText('keeps the prompts in');
  await app.button('Undo').click();
  await expect(list).toContainText('first words');
  for (const way of ['Restore', 'Restore an archive…']) {
    await list.press('Delete');
    await app.button('Delete').click();
    await app.button('Close').click();
    await expect(app.window.getByText('No conversations here')).toBeVisible();
    await app.button('Deleted…').click();
    await expect(app.window.getByRole('dialog').getByRole('listitem')).toContainText(['first words']);
    await app.button(way).click();
    await expect(list).toContainText('first words');
  }

  await app.button('Usage').click();
  await expect(app.window.getByRole('row', { name: /^claude/ })).toContainText('50k$0.01');
});
