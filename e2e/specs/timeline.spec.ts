import { resize, seriousViolations } from '../support/desktop';
import { PUBLISH_FORM } from '../support/pages';
import { lines, Repository } from '../support/repository';
import { OPENCODE, report } from '../support/stand-in-agent';
import { writeOlderOpencode } from '../support/stores';
import { expect, test } from '../support/test';

test('the Timeline follows a turn, and leads to its output, plan and diff', async ({ app, sandbox, model }, info) => {
  Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(3) });
  const id = await app.open('claude', '--permission-mode', 'manual', '--allowedTools=Bash');
  await app.button('Timeline').click();
  const timeline = app.window.getByRole('region', { name: 'Timeline' });
  await expect(timeline).toContainText('No turns yet');

  const steps = [{ shell: 'echo rye >> a.txt' }, { shell: 'echo "too" "hot"; exit 3' }, PUBLISH_FORM];
  model.on('Bake <b>bread</b>', ...steps, { say: 'Added **rye** at `a.txt:4`, not in nowhere.txt:1.' });
  await app.send(id, 'Bake <b>bread</b>');
  const turn = timeline.getByRole('article', { name: 'Turn 1' });
  await expect(turn).toContainText('Bake <b>bread</b>');
  await turn.getByRole('button', { name: /hot.* exit 3$/ }).click();
  await expect(turn).toContainText('too hot');
  await expect(turn.locator('.prose').getByRole('button')).toHaveText(['a.txt:4']);
  await expect(turn).toContainText('Changed 1 file');
  await turn.getByRole('button', { name: 'Pick a cache' }).click();
  await expect(app.pane).toContainText('Pick a cache');
  for (const colorScheme of ['light', 'dark'] as const) {
    await app.window.emulateMedia({ colorScheme });
    await app.window.screenshot({ path: info.outputPath(`${colorScheme}.png`) });
    expect(await seriousViolations(app)).toEqual([]);
    await resize(app, 900, 600);
  }
  await turn.getByRole('button', { name: 'Show its diff' }).click();
  await expect(app.changes.locator('[data-line]', { hasText: 'rye' }).first()).toBeVisible();
});

test('a long Timeline is read by keyboard, and comes back as it was left', async ({ recto: app, sandbox }) => {
  const exchanges = Array.from({ length: 200 }, (_, at) => ({ prompt: `Prompt ${at + 1}.`, reply: 'Done.' }));
  writeOlderOpencode(
    sandbox.home,
    { id: 'ses_long', dir: sandbox.project, startMs: Date.now() - 9000, exchanges },
    'Long',
  );
  sandbox.script('opencode', OPENCODE);
  app.installsAgents = false;
  await app.launch();
  const id = await app.open('opencode');
  report(sandbox, await app.session(id), { sessionId: 'ses_long' });
  await app.isIn(id, 'ses_long');
  const turn = (number: number) => app.window.getByRole('article', { name: `Turn ${number}`, exact: true });
  await app.button('Timeline').click();
  await expect(turn(200)).toBeInViewport();
  for (const [key, number] of [
    ['Home', 1],
    ['End', 200],
    ['Home', 1],
  ] as const) {
    await app.window.keyboard.press(key);
    await expect(turn(number)).toBeInViewport();
    await expect(turn(number)).toBeFocused();
  }
  for (let number = 2; number <= 30; number++) {
    await expect(turn(number)).toBeAttached();
    await app.window.keyboard.press('j');
    await expect(turn(number)).toBeFocused();
  }
  await expect(turn(1)).toHaveCount(0);
  const top = async () => (await turn(30).boundingBox())?.y ?? Number.NaN;
  const left = await top();

  await app.button('Terminal').click();
  await app.button('Timeline').click();
  await expect.poll(top).toBeCloseTo(left, -1);
  await app.quit();
  await app.launch();
  await expect.poll(top).toBeCloseTo(left, -1);

  await app.open('shell');
  await app.button('Timeline').click();
  await expect(turn(200)).toBeInViewport();
});
