import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { answerForm, CACHE_FORM, expectDelivered, PUBLISH_FORM } from '../support/pages';
import { AGENTS } from '../support/sandbox';
import { expect, test } from '../support/test';

test.use({ hasAnimations: true });

const EXPECTED = {
  claude: {
    name: 'Claude Code',
    version: '2.1.358',
    strip: [/Sonnet/, /50k · 13%/, /5 h\s*58% left/, /Week\s*87% left/],
  },
  codex: {
    name: 'Codex',
    version: '0.177.3',
    strip: [/gpt-6.3-astra/, /61k · 20%/, /5 h\s*58% left/, /Week\s*87% left/],
  },
  opencode: { name: 'OpenCode', version: '1.19.5', strip: [/Scripted One/, /13k of 100k · 13%/] },
};

/** What each agent shows by its input box while it is in plan mode, and the key that leaves it. */
const PLAN_MODE = {
  claude: { shown: /plan mode on/, key: 'Shift+Tab' },
  codex: { shown: /(?<!for )Plan mode/, key: 'Shift+Tab' },
  opencode: { shown: /┃\s+Plan · /, key: 'Tab' },
};

for (const agent of AGENTS) {
  test(`${agent}: from the welcome screen to a delivered answer, in plan mode and out, past a draft and a dialog`, async ({
    recto: app,
    sandbox,
    model,
  }) => {
    const { name, version, strip } = EXPECTED[agent];
    sandbox.installAgents([agent]);
    const plan = PLAN_MODE[agent];
    const agentArguments = { claude: '--permission-mode plan', opencode: '--agent plan' };
    writeFile(sandbox.data('settings.json'), { version: 1, agentArguments });
    await app.launch();
    let id = '';

    await test.step('picks a folder and an agent, in plan mode', async () => {
      await app.electron.evaluate(({ dialog }, dir) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [dir] });
      }, sandbox.project);
      await app.button('Open folder…').click();
      await app.button(`${name} ${version}`).click();
      await expect(app.tabs).toHaveCount(1);
      id = (await app.sessions())[0]?.id ?? '';
      await app.reaches(id, 'idle');
      // It has no flag for it, and ignores the key for a while after its prompt is there.
      if (agent === 'codex') await app.send(id, '/plan');
      await app.shows(id, plan.shown);
    });

    await test.step('asks, and the page appears with no approval', async () => {
      model.on('menu page is slow', PUBLISH_FORM, { say: 'The comparison is in the pane.' });
      await app.composer.fill('the menu page is slow, what are our options?');
      await app.composer.press('Enter');
      await expect(app.page.getByRole('heading', { name: 'Pick a cache for the menu' })).toBeVisible();
      await expect(app.terminal).toContainText('The comparison is in the pane.');
      await expect(app.composer).toHaveValue('');
      expect(model.requests[0]?.body).toContain('You are running in Recto');
      expect(model.results).toEqual([expect.stringContaining('Published 01-pick-a-cache')]);
      await app.reaches(id, 'idle');
    });

    await test.step('shows model, context and quota', async () => {
      for (const part of strip) await expect(app.strip).toContainText(part);
      if (agent === 'opencode') await expect(app.strip).not.toContainText('left');
    });

    await test.step('an answer arrives and leaves a half-typed draft alone', async () => {
      await app.type('delete the ol');
      await app.shows(id, 'delete the ol');
      await answerForm(app, 'a second server is coming');
      await expectDelivered(app, model, 'a second server is coming');
      expect(await app.savedAnswers(id)).toEqual([
        {
          version: 1,
          id: expect.stringMatching(/^01-pick-a-cache-\d{13}$/),
          page: '01-pick-a-cache',
          revision: 1,
          title: 'Pick a cache',
          submittedAt: expect.stringMatching(/^\d{4}-.*Z$/),
          action: 'build',
          fields: { cache: 'redis', why: 'a second server is coming' },
          text: '',
          comments: [],
        },
      ]);
      await app.reaches(id, 'idle');
      await app.shows(id, 'delete the ol');
      expect(model.heard).not.toContain('delete the ol');
      await app.window.screenshot({ path: test.info().outputPath('delivered.png') });
      await app.press(...Array<string>(13).fill('Backspace'));
      await expect.poll(() => app.screen(id)).not.toMatch(/[❯›┃]\s+d(e|$)/m);
    });

    await test.step('is still in plan mode after the notice, and publishes outside it too', async () => {
      await app.shows(id, plan.shown);
      // OpenCode takes the mode from each message, and so from our notice.
      const notice = model.requests.find(({ text }) => text.includes('The user answered page'));
      if (agent === 'opencode') expect(notice?.text).toMatch(/plan mode active/i);
      await app.press(plan.key);
      await expect.poll(() => app.screen(id)).not.toMatch(plan.shown);
      // Next in Claude Code's cycle is a mode that never asks.
      if (agent === 'claude') await app.press(plan.key).then(() => app.shows(id, /manual mode/));
      const args = { title: 'Pick a cache', content: `${CACHE_FORM}\nRevised.`, replace: '01-pick-a-cache' };
      model.on('revise it', { mcp: 'publish_page', args });
      await app.ask(id, 'revise it');
      await expect(app.page.getByText('Revised.')).toBeVisible();
    });

    await test.step('an answer, the composer and recto send all leave a permission dialog alone', async () => {
      const marker = join(sandbox.project, 'approved.txt');
      model.on('make the file', { shell: 'touch approved.txt', ask: true });
      await app.recto('send', id, 'make the file');
      await app.recto('wait', id, '--state', 'needs-you', '--timeout', '60');
      await answerForm(app, 'while the dialog is open');
      await expect(app.pane.getByRole('status')).toContainText('Queued');

      await app.composer.fill('yes');
      await app.composer.press('Enter');
      await expect(app.window.getByRole('alert')).toContainText('showing a dialog');
      await expect(app.composer).toHaveValue('yes');
      expect(await sandbox.run('recto', ['send', id, 'y'])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('dialog'),
      });
      await app.window.screenshot({ path: test.info().outputPath('dialog.png') });
      expect((await app.session(id)).state).toBe('needs-you');
      expect(existsSync(marker)).toBe(false);

      // The agents ignore a key that comes just after a dialog opens.
      await expect(async () => {
        if ((await app.session(id)).state === 'needs-you') await app.press('Enter');
        await expect.poll(() => existsSync(marker), { timeout: 3000 }).toBe(true);
      }).toPass({ timeout: 45_000 });
      await expectDelivered(app, model, 'while the dialog is open');
    });
  });
}

test('codex publishes and fetches with webpane from inside its default sandbox', async ({ app, sandbox, model }) => {
  sandbox.write('cache.md', CACHE_FORM);
  const id = await app.open('codex');
  model.on('publish it', { shell: 'touch "$RECTO_HOME/probe" 2>&1; webpane cache.md' });
  await app.ask(id, 'publish it');
  expect(model.results[0]).toMatch(/Read-only file system[\s\S]*01-pick-a-cache-for-the-menu/);

  model.on('The user answered page', { shell: 'webpane answers' });
  await answerForm(app, 'from the sandbox');
  await expectDelivered(app, model, 'from the sandbox');
});
