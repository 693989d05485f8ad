import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resize, seriousViolations } from '../support/desktop';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('a turn is tried again with an edited prompt, which outlasts Escape, and the two are compared', async ({
  app,
  model,
  sandbox,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, { 'oven.txt': '' });
  for (const loaf of ['rye', 'spelt', 'millet'])
    model.on(`Bake ${loaf}`, { shell: `echo ${loaf} >> oven.txt` }, { say: `Baked ${loaf}.` });
  const id = await app.open('claude', '--allowedTools=Bash');
  for (const loaf of ['rye', 'spelt']) {
    await app.send(id, `Bake ${loaf}`);
    await app.shows(id, `Baked ${loaf}.`);
    await app.reaches(id, 'idle');
  }
  await app.button('Timeline').click();
  const turn = app.window.getByRole('article').filter({ hasText: 'Bake spelt' });
  const offer = () => turn.getByRole('button', { name: 'Try again from here' }).click();
  const dialog = app.window.getByRole('dialog');
  const prompt = dialog.getByRole('textbox', { name: 'Prompt' });
  await offer();
  await expect(prompt).toBeFocused();
  await expect(prompt).toHaveValue('Bake spelt');
  await expect(dialog.getByLabel('Branch')).toHaveValue('bake-spelt-retry');
  const edited = `Bake millet\n${'Mind the crust. '.repeat(100)}Then let it cool.`;
  await prompt.fill(edited);
  await app.window.keyboard.press('Escape');
  await offer();
  await dialog.getByLabel('Branch').fill('main');
  await app.window.keyboard.press('Control+Enter');
  await expect(dialog.getByRole('alert')).toContainText('A branch named main already exists');
  await expect(prompt).toHaveValue(edited);
  expect(await seriousViolations(app)).toEqual([]);
  await dialog.getByLabel('Branch').fill('millet');
  const gate = join(sandbox.root, 'gate');
  const hook = `#!/bin/sh\nuntil [ -e '${gate}' ]; do sleep 0.1; done\n`;
  writeFileSync(join(main.dir, '.git/hooks/post-checkout'), hook, { mode: 0o755 });
  await app.window.keyboard.press('Control+Enter');
  await expect(app.button('Hide, and go on')).toBeVisible();
  await app.window.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  const note = app.window.getByRole('status').filter({ hasText: 'Still starting millet' });
  await expect(note).toBeVisible();
  writeFileSync(gate, '');
  await expect(note).toBeHidden();
  const [, retry] = await app.sessions();
  await app.shows(retry.id, 'Baked millet.');

  await app.command('Compare attempts');
  await expect(dialog.getByRole('article')).toHaveText([
    /^First attempt.*Prompt of turn 2Bake spelt.*not a task/,
    /Before turn 2 of main.*Bake millet.*Then let it cool\..*Baked millet\./s,
  ]);
  await resize(app, 900, 600);
  await app.window.screenshot({ path: test.info().outputPath('attempts.png') });
  const whole = dialog.getByRole('region', { name: 'Prompt', exact: true });
  expect(
    await whole.evaluate((box) => [box.scrollWidth > box.clientWidth, box.scrollHeight > box.clientHeight]),
  ).toEqual([false, true]);
  expect(await seriousViolations(app)).toEqual([]);
  await app.button('Difference').click();
  await expect(dialog.locator('[data-line]', { hasText: /spelt|millet/ })).toHaveText(['spelt', 'millet']);
  expect(main.read('oven.txt')).toBe('rye\nspelt\n');
});
