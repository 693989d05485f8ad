import { join } from 'node:path';
import { gate } from '../model/gate';
import { writeFile } from '../support/agent-homes';
import { SUBAGENT_STEPS } from '../support/conversations';
import { AGENTS } from '../support/sandbox';
import { expect, test } from '../support/test';

test.use({ hasAnimations: true });

for (const agent of AGENTS) {
  test(`${agent}: the state is right after Esc, a denial, a subagent, a closed app, an error and a limit`, async ({
    app,
    model,
  }) => {
    const id = await app.open(agent);
    const mark = (name: string) => expect(app.tabs.getByRole('img', { name })).toBeVisible();

    await test.step('Esc in mid-turn', async () => {
      model.on('think hard', { say: 'Never.', until: gate().until });
      await app.send(id, 'think hard');
      await mark('Working');
      await expect.poll(() => model.heard).toContain('think hard');
      await app.press('Escape');
      if (agent === 'opencode') await app.shows(id, /again to interrupt/).then(() => app.press('Escape'));
      await mark('Idle');
      // Claude Code puts the message back in the box.
      if (agent === 'claude') await app.shows(id, /─\n❯\sthink hard/).then(() => app.press('Control+u'));
    });

    await test.step('a denial', async () => {
      model.on('make a file', { shell: 'touch denied', ask: true });
      await app.send(id, 'make a file');
      await mark('Needs you');
      await app.shows(id, /esc to cancel|Reject/);
      await app.press('Escape');
      await mark('Idle');
    });

    await test.step('a subagent finishes while its parent works on, and the app is closed meanwhile', async () => {
      const { conversationId } = await app.session(id);
      const parent = gate();
      model.on('split it', SUBAGENT_STEPS[agent][0], { say: 'All done here.', until: parent.until });
      model.on('count the loaves', { mcp: 'publish_page', args: { title: 'From below', content: 'Found it' } });
      await app.send(id, 'split it');
      await expect.poll(() => model.results.join()).toContain('Published 01-from-below');
      await expect.poll(() => model.results.length).toBeGreaterThanOrEqual(2);
      expect(await app.session(id)).toMatchObject({ state: 'working', conversationId });
      expect(await app.pageNames(id)).toEqual(['01-from-below']);
      await app.open('shell');
      await app.quit();
      parent.open();
      await app.launch();
      await app.reaches(id, 'idle');
      await app.button('Inbox 1').click();
      await app.button(/Done: Finished its turn/).click();
      await expect(app.button('Inbox')).toBeVisible();
      await app.recto('close', (await app.sessions())[1]?.id ?? '');
    });

    await test.step('the strip, recto ls, webpane status and get_status agree', async () => {
      const { status } = await app.session(id);
      expect(status.context?.usedTokens).toBeGreaterThan(0);
      expect(JSON.parse((await app.webpane(id, ['status'])).stdout)).toEqual(status);
      model.on('how full', { mcp: 'get_status' });
      await app.ask(id, 'how full are you?');
      expect(JSON.parse(/\{.*/s.exec(model.results.at(-1) ?? '')?.[0] ?? '')).toMatchObject({
        model: status.model,
        context: status.context,
      });
      await expect(app.strip).toContainText(`· ${status.context?.usedPercent}%`);
    });

    await test.step('an error, then a usage limit', async () => {
      model.on('go wrong', { fail: 400 });
      await app.send(id, 'go wrong');
      await mark('Error');
      await expect(app.tabs).toHaveAttribute('title', /Scripted failure/);

      model.on('once more', { fail: 'limit', resetSeconds: agent === 'codex' ? 6 : 3600 });
      await app.send(id, 'once more');
      await expect(app.strip).toContainText(/Usage limit reached\. It resets at|limit has reset/);
      await mark('Error');
      await expect(app.tabs).toHaveAttribute('title', /limit/);
      await app.window.screenshot({ path: test.info().outputPath('limit.png') });
      if (agent !== 'codex') {
        await expect(app.strip).toContainText('will continue by itself');
        await expect(app.strip.getByRole('button')).toHaveText(['Another agent…']);
        return;
      }
      model.on('limit has reset', { say: 'Carrying on.' });
      await app.button(/^Continue (then|now)/).click();
      await expect.poll(() => model.heard).toContain('The usage limit has reset');
      await mark('Idle');
    });
  });
}

test('a start-up dialog needs the user, and is never typed into', async ({ app, sandbox }) => {
  const untrusted = join(sandbox.home, 'elsewhere');
  writeFile(join(untrusted, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  const dialogs = { claude: /Yes, I trust this folder/, codex: /Trust and continue/ };
  const sessions = [];
  for (const [agent, choice] of Object.entries(dialogs))
    sessions.push({ id: await app.create(agent, [], untrusted), choice });

  for (const [index, { id, choice }] of sessions.entries()) {
    await app.tabs.nth(index).click();
    await app.shows(id, choice);
    await app.reaches(id, 'needs-you');
    await expect(app.tabs.nth(index)).toHaveAttribute('title', /trust this folder|start-up dialog/);
    const dialog = await app.screen(id);
    // A digit picks a choice by itself, and Enter takes the marked one.
    await expect(app.send(id, '1')).rejects.toThrow('is showing a dialog');

    // Keys arrive in order, so a dialog that follows these two was not answered by anything before them.
    await app.press('ArrowDown');
    await expect.poll(() => app.screen(id)).not.toBe(dialog);
    await app.press('ArrowUp');
    await expect.poll(() => app.screen(id)).toBe(dialog);
    expect((await app.session(id)).state).toBe('needs-you');
  }
});
