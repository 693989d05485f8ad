import { join } from 'node:path';
import type { App } from '../support/app';
import { QUESTION } from '../support/asking';
import { catchOpenedLinks, dropFiles, PNG, seriousViolations } from '../support/desktop';
import { agreeToPreview, DevApp, previewProxies } from '../support/dev-app';
import { answerForm, askForForm, expectDelivered } from '../support/pages';
import { lines, Repository } from '../support/repository';
import { repository } from '../support/sandbox';
import { cellPoint, expectViewToMatchHost } from '../support/terminal';
import { expect, test } from '../support/test';

const picture = (app: App, name: string) => app.window.screenshot({ path: test.info().outputPath(`${name}.png`) });

test('from a host that is new, through the main job, a closed lid and a restart, to a review', async ({
  recto: app,
  sandbox,
  model,
  startHost,
}) => {
  const host = await startHost();
  const far = host.sandbox;
  host.introduce(sandbox, 'mill', { passphrase: 'rye and spelt', isKnown: false });
  Repository.at(far.project, far.env, { 'a.txt': lines(30) });
  await app.launch();
  const { window } = app;
  const signIn = async () => {
    await app.window.getByLabel('Reply to ssh').fill('rye and spelt');
    await app.window.keyboard.press('Enter');
  };
  let id = '';

  await test.step('trusts its key, signs in, and picks a folder and an agent', async () => {
    await app.button('Open folder on a host…').click();
    await window.getByRole('option', { name: 'mill' }).click();
    await expect(window.getByRole('dialog', { name: 'Is this mill’s key?' })).toContainText('SHA256:');
    await picture(app, 'key');
    expect(await seriousViolations(app)).toEqual([]);
    await app.button('Trust this key').click();
    await signIn();
    await window.getByRole('combobox', { name: 'Folder on mill' }).fill('bakery');
    await expect(window.getByRole('option').first()).toHaveText('~/bakery');
    await picture(app, 'folder');
    await window.keyboard.press('Enter');
    await app.button('Claude Code').click();
    await expect(app.tabs).toHaveCount(1);
    [{ id }] = await app.sessions();
    await app.reaches(id, 'idle');
  });

  await test.step('a form is answered, and a dropped file and image arrive there', async () => {
    await askForForm(app, model, id);
    await expect(app.strip).toContainText(/5 h\s*58% left/);
    await answerForm(app, 'from afar');
    await expectDelivered(app, model, 'from afar');
    await app.reaches(id, 'idle');
    const box = await app.composer.boundingBox();
    await dropFiles(app, [box.x + 20, box.y + 10], [sandbox.write('shot.png', PNG), sandbox.write('notes.txt', 'rye')]);
    await expect(app.composer).toHaveValue(/notes\.txt/);
    expect(far.read((await app.composer.inputValue()).trim())).toBe('rye');
    await expect(app.composer).toHaveValue(new RegExp(far.data()));
    model.on('notes.txt', { shell: 'sed -i "s/^line 10$/retries = 99/" a.txt' }, { say: 'Added.' });
    await app.composer.press('Enter');
    await app.shows(id, 'Added.');
    expect(model.requests.find(({ text }) => text.includes('notes.txt'))).toMatchObject({ images: 1 });
    await app.reaches(id, 'idle');
    await picture(app, 'working');
  });

  await test.step('while it is away the screen and the page stay, and an answer waits through a crash', async () => {
    host.relay.cut();
    await expect(app.button('Connect now')).toBeVisible();
    await answerForm(app, 'from the train');
    await expect(app.pane.getByRole('status')).toContainText('mill');
    await app.crash();
    await app.launch();
    await expect(app.terminal).toContainText('Added.');
    await expect(app.page.getByLabel('Why')).toHaveValue('from the train');
    await picture(app, 'away');
    expect(await seriousViolations(app)).toEqual([]);
  });

  await test.step('back, it asks to sign in without taking the keyboard, and the answer arrives once', async () => {
    host.relay.restore();
    await expect(app.button('Sign in…')).toBeVisible();
    await expect(app.window.getByRole('dialog')).toBeHidden();
    await app.button('Sign in…').click();
    await signIn();
    await expectDelivered(app, model, 'from the train');
    await app.reaches(id, 'idle');
    expect(model.results.join().match(/"why":"from the train"/g)).toHaveLength(1);
    await expectViewToMatchHost(app, id);
  });

  await test.step('its changes are reviewed', async () => {
    await app.press('Control+Shift+D');
    await expect(app.changes.getByText('retries = 99')).toBeVisible();
    await app.window.keyboard.type('njcUse 3');
    await app.window.keyboard.press('Enter');
    await app.button('Send to agent').click();
    await expect.poll(() => model.results.join()).toMatch(/"text":"Use 3"/);
    await picture(app, 'review');
  });

  await test.step('a second round that is sent while it is away says so, and not "Delivered"', async () => {
    await expect(app.changes.getByRole('status')).toHaveText('Delivered');
    host.relay.cut();
    await expect(app.changes).toContainText('mill is not reachable now');
    await app.changes.getByRole('textbox').fill('And a test for it');
    await app.button('Send to agent').click();
    await expect(app.changes.getByRole('status')).toContainText(/Saved.*on this computer, and goes when mill is back/);
    await expect(app.changes.getByRole('definition').first()).toHaveText('And a test for it');
    host.relay.restore();
    await app.button('Sign in…').click();
    await signIn();
    await expect(app.changes.getByRole('status')).toHaveText('Delivered');
    await expect.poll(() => model.results.join().match(/And a test for it/g) ?? []).toHaveLength(1);
  });

  await test.step('removing it can stop all that runs there', async () => {
    await app.command('Hosts…');
    await picture(app, 'hosts');
    await app.button('Remove…').click();
    await app.window.getByLabel('Also stop and delete Recto there').check();
    await picture(app, 'remove');
    await app.button('Remove').click();
    await expect(app.tabs).toHaveCount(0);
  });
});

test('Codex and OpenCode on a host publish, ask and are answered, beside a session here', async ({
  app,
  sandbox,
  model,
  startHost,
}) => {
  const host = await startHost();
  host.introduce(sandbox);
  await app.open('shell');
  const codex = await app.recto('new', '--host', 'mill', '--dir', '~/bakery', '--agent', 'codex');
  await app.reaches(codex, 'idle');
  await askForForm(app, model, codex);
  await answerForm(app, 'to Codex');
  await expectDelivered(app, model, 'to Codex');

  const opencode = await app.openIn(host.project, 'opencode');
  model.on('bake', QUESTION.opencode, { shell: 'touch baked' }, { say: 'Baked.' });
  await app.send(opencode, 'bake');
  await app.page.getByLabel('Rye').check();
  await app.button('Send to agent').click();
  const permission = app.pane.getByRole('region', { name: 'Permission' });
  await expect(permission).toContainText('touch baked');
  await picture(app, 'beside');
  await permission.getByRole('button', { name: 'Allow', exact: true }).click();
  await app.shows(opencode, 'Baked.');
  await dropFiles(app, await cellPoint(app, 5, 5), [sandbox.write('till.txt', 'x')]);
  await app.shows(opencode, /uploads/);
  expect(JSON.parse(await app.recto('hosts', '--json'))).toMatchObject([{ name: 'mill', state: 'connected' }]);
  expect((await sandbox.run('recto', ['doctor'])).stdout).toMatch(/mill[\s\S]*Codex/);

  await app.button('History').click();
  await app.window.getByRole('searchbox').fill('options');
  await app.window
    .getByRole('listbox', { name: 'Conversations' })
    .getByRole('option', { name: /options.*codex.*mill/ })
    .click();
  await expect(app.window.getByRole('region', { name: 'Transcript' })).toContainText('what are our options?');
  await picture(app, 'history');
});

test('a preview has the host’s network and not this machine’s, and a port is forwarded only while it is wanted', async ({
  app,
  sandbox,
  startHost,
}) => {
  const host = await startHost({ confinement: ['--unshare-net'] });
  host.introduce(sandbox);
  const [shop, own] = [new DevApp(host.sandbox), new DevApp(sandbox)];
  await own.start();
  shop.url = 'http://localhost:5199/';
  host.sandbox.write(
    'vite.config.js',
    `const echo = ({ middlewares }) => void middlewares.use('/echo', (request, response) => request.pipe(response));
    export default { plugins: [{ name: 'echo', configureServer: echo }] };`,
  );
  const id = await app.openIn(host.project, 'shell');
  const vite = join(repository, 'node_modules/vite/bin/vite.js');
  await app.send(id, `webpane preview ${shop.url}; ${process.execPath} ${vite} --port 5199`);
  await app.shows(id, 'Local:');
  const page = await agreeToPreview(app);
  await expect(page.getByRole('heading')).toHaveText('The bakery');
  host.sandbox.write('src/Shop.jsx', host.sandbox.read('src/Shop.jsx').replace('The bakery', 'The mill'));
  await expect(page.getByRole('heading')).toHaveText('The mill');
  const reach = (url: string) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'refused',
    );
  expect(await page.evaluate(reach, own.url)).toBe('refused');
  const isEchoed = async (length: number) => {
    const body = Uint8Array.from({ length }, (_, index) => index % 251);
    const back = await (await fetch('/echo', { method: 'POST', body })).bytes();
    return back.length === length && back.every((byte, index) => byte === body[index]);
  };
  for (const length of [1, 300_000]) expect(await page.evaluate(isEchoed, length), `${length} bytes`).toBe(true);

  await app.button('Comment on an element or region').click();
  const { x, y } = await page.getByRole('button').boundingBox();
  await app.button(/^Pick an element/).click({ position: { x: x + 8, y: y + 8 } });
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('Say how much');
  await app.window.keyboard.press('Enter');
  await expect(app.window.getByRole('listitem').filter({ hasText: 'Say how much' }).getByRole('img')).toBeVisible();
  await app.button('Send to agent').click();
  const env = { RECTO_SESSION: id, RECTO_DROP: host.sandbox.dropFolder(id) };
  await expect
    .poll(async () => (await host.sandbox.run('webpane', ['answers', '--all'], { env })).stdout)
    .toMatch(/src\/Shop\.jsx/);

  const opened = await catchOpenedLinks(app);
  await app.button('More for the preview').click();
  await app.window.getByRole('menuitem', { name: 'Open in browser' }).click();
  await expect.poll(opened).toHaveLength(1);
  const [address] = await opened();
  expect(await (await fetch(`${address}src/Shop.jsx`)).text()).toContain('The mill');
  await app.recto('close', id);
  await expect.poll(() => reach(address)).toBe('refused');
  await expect.poll(() => previewProxies(app)).toEqual([]);
  await own.stop();
});

test('a commit and a push that the link is cut in are reported once it is back, and so is an erased host', async ({
  app,
  sandbox,
  startHost,
}) => {
  const host = await startHost();
  const far = host.sandbox;
  host.introduce(sandbox);
  const repo = Repository.at(far.project, far.env, { 'a.txt': lines(3) });
  const origin = join(far.home, 'origin.git');
  repo.git('init', '--bare', origin);
  repo.git('remote', 'add', 'origin', origin);
  repo.git('checkout', '-b', 'rye');
  repo.write({ 'a.txt': lines(4) });
  for (const name of ['pre-commit', 'pre-push'])
    repo.hook(name, `echo in ${name}; until [ -e .git/${name}-may-end ]; do sleep 0.1; done; echo ${name} >> .git/ran`);
  await app.openIn(host.project, 'shell');
  await app.press('Control+Shift+D');
  await app.button('Land…').click();
  const dialog = app.window.getByRole('dialog');
  await dialog.getByLabel('Commit message').fill('Add a line');
  const cutDuring = async (button: string, hook: string): Promise<void> => {
    await app.button(button).click();
    await expect(dialog).toContainText(`in ${hook}`);
    host.relay.cut();
    await expect(dialog).toContainText('mill is not reachable');
  };

  // The commit ends while the host is away, and the push only after it is back.
  await cutDuring('Commit', 'pre-commit');
  repo.write({ '.git/pre-commit-may-end': '' });
  await expect.poll(() => repo.git('log', '-1', '--format=%s')).toContain('Add a line');
  host.relay.restore();
  await expect(dialog.getByRole('status')).toContainText('Committed');
  await cutDuring('Push to origin', 'pre-push');
  host.relay.restore();
  await expect(dialog).toContainText('in pre-push');
  repo.write({ '.git/pre-push-may-end': '' });
  await expect(dialog.getByRole('status')).toContainText('Pushed');
  expect(far.read(repo.path('.git/ran'))).toBe('pre-commit\npre-push\n');
  await app.button('Close').click();

  await host.run(sandbox, `rm -r ${far.data('remote')}`);
  host.relay.cut();
  host.relay.restore();
  await expect(app.window.getByRole('alert')).toContainText('mill: Recto has been removed there');
  await app.button('Install it again').click();
  await expect.poll(async () => JSON.parse(await app.recto('hosts', '--json'))).toMatchObject([{ state: 'connected' }]);
});
