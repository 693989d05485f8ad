import { readdirSync } from 'node:fs';
import { writeFile } from '../support/agent-homes';
import { dropFiles, dropText, PNG, readClipboard, writeClipboard } from '../support/desktop';
import { showPage } from '../support/pages';
import { AGENTS } from '../support/sandbox';
import { cellPoint } from '../support/terminal';
import { expect, test } from '../support/test';

test('each session has its own draft and history, and a message may have several lines', async ({ app, sandbox }) => {
  const first = await app.open('shell');
  await expect(app.composer).toBeHidden();
  await app.callUpComposer();
  await app.composer.fill('echo one $((0 + 1))');
  await app.window.keyboard.press('Shift+Enter');
  await app.window.keyboard.type('echo two $((1 + 1))\n');
  await app.shows(first, /one 1\ntwo 2/);
  await expect(app.composer).toHaveValue('');
  await app.composer.fill('a draft');

  await app.open('shell');
  await app.callUpComposer();
  await expect(app.composer).toHaveValue('');
  await app.window.keyboard.press('Control+Shift+L');
  await expect(app.composer).toBeHidden();
  await app.window.reload();
  await app.tabs.first().click();
  await expect(app.composer).toHaveValue('a draft');
  await app.composer.press('Home');
  await app.composer.press('ArrowUp');
  await expect(app.composer).toHaveValue('echo one $((0 + 1))\necho two $((1 + 1))');
  await app.composer.press('ArrowDown');
  await expect(app.composer).toHaveValue('a draft');

  await test.step('an edit of a recalled message and the draft both stay', async () => {
    for (const key of ['Home', 'ArrowUp', '0', 'ArrowDown']) await app.composer.press(key);
    await expect(app.composer).toHaveValue('a draft');
    await expect.poll(() => sandbox.read(sandbox.data('sessions.json'))).toContain('1))0');
    await app.window.reload();
    await expect(app.composer).toHaveValue('a draft');
    for (const key of ['Home', 'ArrowUp']) await app.composer.press(key);
    await expect(app.composer).toHaveValue(/1\)\)0$/);
    await app.composer.press('Enter');
    await app.shows(first, 'two 20');
    await expect(app.composer).toHaveValue('a draft');
  });
});

test('an image that is too large or is not one is refused by name', async ({ app, sandbox }) => {
  await app.open('shell');
  await app.callUpComposer();
  const chooser = app.window.locator('input[type=file]');
  await chooser.setInputFiles(sandbox.write('huge.png', Buffer.alloc(26 << 20)));
  await expect(app.window.getByRole('alert')).toHaveText('huge.png is 26 MiB, over the limit of 25 MiB for an image.');
  await chooser.setInputFiles(sandbox.write('fake.png', 'text'));
  await expect(app.window.getByRole('alert')).toContainText('fake.png is not a PNG');
});

test('text past the limit never enters a box, and a message’s can be attached as a file', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const log = 'é log\n'.repeat(160_000);
  const alert = app.window.getByRole('alert');
  await writeClipboard(app, log);
  await app.callUpComposer();
  await app.composer.fill('wc');
  await app.composer.press('Control+v');
  await expect(alert).toHaveText('That would make the message 1.1 MiB, over the limit of 1 MiB.');
  await expect(app.composer).toHaveValue('wc');
  await app.button('Dismiss').click();

  const box = await app.composer.boundingBox();
  await dropText(app, [(box?.x ?? 0) + 200, (box?.y ?? 0) + 15], log);
  await expect(alert).toContainText('over the limit of 1 MiB');
  await app.composer.pressSequentially(' -c');
  await app.button('Attach as a file').click();
  await expect(app.window.getByRole('list', { name: 'Attachments' })).toBeVisible();
  await app.window.keyboard.press('Enter');
  await app.shows(id, `1120000 ${sandbox.data('uploads')}`);

  await showPage(app, id, 'note.md', '# Note');
  await app.page.getByRole('heading').click({ modifiers: ['Alt'] });
  for (const name of ['Comment', 'Reply to this page']) {
    const textbox = app.pane.getByRole('textbox', { name });
    await textbox.fill('mine');
    await expect(alert).toBeHidden();
    await textbox.press('Control+v');
    await expect(alert).toHaveText('That would make the answer 1.1 MiB, over the limit of 256 KiB.');
    await expect(textbox).toHaveValue('mine');
  }
});

test('drafts that were stored past the limit open by their start, and lose nothing', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const page = await showPage(app, id, 'note.md', '# Note');
  await app.quit();
  const text = 'a log line\n'.repeat(100_000);
  const stored = JSON.parse(sandbox.read(sandbox.data('sessions.json')));
  stored.sessions[0].draft = { text, images: [] };
  writeFile(sandbox.data('sessions.json'), stored);
  writeFile(sandbox.data('pages', 'shell', id, '.recto', 'drafts', `${page}.json`), { text });
  await app.launch();

  await expect(app.window.getByRole('alert')).toHaveText('This message is 1.1 MiB, over the limit of 1 MiB.');
  await expect(app.page.getByRole('heading')).toHaveText('Note');
  const reply = app.pane.getByRole('textbox');
  for (const textbox of [app.composer, reply]) await expect(textbox).toHaveValue(`${text.slice(0, 1000)}…`);
  await app.button('Attach as a file').click();
  await expect(app.composer).toHaveValue('');
  const [file = ''] = readdirSync(sandbox.data('uploads'));
  expect(sandbox.read(sandbox.data('uploads', file)) === text).toBe(true);
  await app.button('Cut it to the clipboard').click();
  await expect(reply).toHaveValue('');
  expect((await readClipboard(app)) === text).toBe(true);
});

for (const agent of AGENTS) {
  test(`${agent}: images arrive as images, long text whole, and a picker keeps the message`, async ({
    recto: app,
    sandbox,
    model,
  }) => {
    // As on macOS, where the data folder is under "Application Support".
    sandbox.env.RECTO_HOME += ' folder';
    await app.launch();
    const id = await app.open(agent);
    const shot = sandbox.write('my shot (1).png', PNG);
    const attached = app.window.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
    const send = async (): Promise<void> => {
      const before = model.requests.length;
      await app.composer.press('Enter');
      await expect.poll(() => model.requests.length).toBe(before + 1);
      await expect(app.composer).toHaveValue('');
      await app.reaches(id, 'idle');
    };

    await app.composer.fill('compare these');
    await app.electron.evaluate(
      ({ clipboard, nativeImage }, path) => clipboard.writeImage(nativeImage.createFromPath(path)),
      shot,
    );
    await app.composer.press('Control+v');
    await expect(attached).toHaveCount(1);
    const box = await app.composer.boundingBox();
    await dropFiles(app, [(box?.x ?? 0) + 20, (box?.y ?? 0) + 10], [shot, sandbox.write('the notes.txt', 'x')]);
    await expect(attached).toHaveCount(2);
    const choosing = app.window.waitForEvent('filechooser');
    await app.button('Attach files').click();
    await (await choosing).setFiles(shot);
    await expect(attached).toHaveCount(3);
    await send();
    expect(model.requests[0]).toMatchObject({
      images: 3,
      text: expect.stringContaining(`compare these '${sandbox.project}/the notes.txt'`),
    });

    await dropFiles(app, await cellPoint(app, 5, 5), [shot]);
    await app.shows(id, /\[Image #?[14]\]\s*$[^$]{0,700}$/m);
    const long = Array.from({ length: 200 }, (_, line) => `line ${line} of 200 漢字 😀`).join('\n');
    await app.composer.fill(long);
    await send();
    expect(model.requests[1]).toMatchObject({ images: 1, text: expect.stringContaining(long) });

    for (const text of ['look at @the', 'look in C:\\temp\\']) {
      await app.composer.fill(text);
      await send();
      expect(model.requests.at(-1)?.text).toContain(text);
    }

    await app.send(id, '/model');
    await app.shows(id, /Select model/i);
    await app.composer.fill('not for the picker');
    await app.composer.press('Enter');
    await expect(app.window.getByRole('alert')).toContainText('dialog or picker');
    await expect(app.composer).toHaveValue('not for the picker');
    expect(await app.screen(id)).toMatch(/Select model/i);
    expect(await app.screen(id)).not.toContain('not for the');
  });
}
