import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, linkSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FrameSocket, listenPrivately } from '../../electron/system/link/frame-socket';
import { descriptorsOf } from '../../electron/system/processes/open-files';
import { listProcesses } from '../../electron/system/processes/process-list';
import { windowText } from '../support/frames';
import { answerForm, askForForm, CACHE_FORM, expectDelivered } from '../support/pages';
import { cutPower, isRunning, killHost, releaseAgentsLocks } from '../support/processes';
import { AGENTS, electronFlags, electronPath, repository } from '../support/sandbox';
import { expectViewToMatchHost, viewText } from '../support/terminal';
import { expect, test } from '../support/test';

test('a reload, a renderer crash, a closed window, kill -9 and a quit all leave the same process and scrollback', async ({
  app,
}) => {
  const id = await app.open('shell');
  await app.send(id, 'seq 1 3000');
  await app.shows(id, /^3000\n\$$/m);
  const [{ pid }, text] = [await app.session(id), await app.screen(id, true)];
  const interruptions = [
    () => app.window.reload(),
    async () => {
      await app.electron.evaluate(async ({ BrowserWindow }) => {
        const contents = BrowserWindow.getAllWindows()[0]?.webContents;
        if (!contents) throw new Error('No window.');
        process.kill(contents.getOSProcessId(), 'SIGKILL');
        await new Promise((loaded) => contents.once('did-finish-load', loaded));
      });
      await expect.poll(() => windowText(app)).toContain('3000');
      await app.quit();
      await app.launch();
    },
    async () => {
      const closed = app.window.waitForEvent('close');
      await app.electron.evaluate(
        ({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0]?.close()),
      );
      await closed;
      // Starting the app again, as its launcher does.
      const opening = app.electron.waitForEvent('window');
      await app.startAgain();
      app.window = await opening;
    },
    () => app.crash().then(() => app.launch()),
  ];
  for (const interrupt of interruptions) {
    await interrupt();
    await expect.poll(() => viewText(app)).toBe(text);
    expect((await app.session(id)).pid).toBe(pid);
  }
  await app.type('echo still $((1 + 1))\n');
  await expect(app.terminal).toContainText('still 2');
});

for (const agent of AGENTS) {
  test(`${agent}: outlives kill -9 of the app, and resumes its conversation after a power cut`, async ({
    app,
    sandbox,
    model,
  }) => {
    const id = await app.open(agent);
    await app.ask(id, 'remember the rye');
    const { pid, conversationId } = await app.session(id);
    await app.crash();
    await app.launch();
    await app.reaches(id, 'idle');
    expect(await app.session(id)).toMatchObject({ pid, conversationId });
    await expectViewToMatchHost(app, id);
    await askForForm(app, model, id);
    await answerForm(app, 'after the crash');
    await expectDelivered(app, model, 'after the crash');
    await app.reaches(id, 'idle');

    await test.step('a half-filled form survives a tab switch and a restart', async () => {
      await app.page.getByLabel('Why').fill('half');
      await expect(app.pane).toContainText('draft kept');
      await app.open('shell');
      await app.tabs.first().click();
      await expect(app.page.getByLabel('Why')).toHaveValue('half');
      await app.composer.fill('an unsent thought');
      await cutPower(app, 'an unsent thought');
      // A reboot empties it.
      rmSync(sandbox.env.TMPDIR as string, { recursive: true });
      mkdirSync(sandbox.env.TMPDIR as string);
      await app.launch();
      await app.reaches(id, 'idle');
      await expect(app.composer).toHaveValue('an unsent thought');
      await expect(app.page.getByLabel('Why')).toHaveValue('half');
      expect((await app.session(id)).conversationId).toBe(conversationId);
    });

    await test.step('an answer sent while the agent is gone arrives when it is resumed', async () => {
      process.kill(-((await app.session(id)).pid ?? Number.NaN), 'SIGKILL');
      await app.reaches(id, 'exited');
      releaseAgentsLocks(sandbox);
      await answerForm(app, 'half and the rest');
      await expect(app.pane.getByRole('status')).toContainText(/Saved.*is not running/);
      await app.button('Resume the conversation').click();
      await expectDelivered(app, model, 'half and the rest');
      expect(model.requests.at(-1)?.body).toContain('remember the rye');
    });
  });
}

test('after a reboot every tab returns in order; a shell resumes in its folder when shown, and a command waits', async ({
  app,
  sandbox,
}) => {
  mkdirSync(join(sandbox.project, 'shop'));
  const shell = await app.open('shell', '--noprofile');
  await app.publish(shell, 'cache.md', CACHE_FORM);
  await app.send(shell, 'cd shop');
  await expect(app.tabs.first()).toContainText('shop');
  const command = await app.create('command', ['sh', '-c', 'echo run >> runs; cat']);
  const last = await app.open('shell');
  await app.tabs.last().dblclick();
  await app.window.keyboard.type('Ovens\n');
  // A shutdown reaches some programs before it reaches the app.
  process.kill((await app.session(last)).pid ?? Number.NaN, 'SIGHUP');
  await cutPower(app, 'SIGHUP');

  await app.launch();
  await app.reaches(last, 'idle');
  expect((await app.sessions()).map(({ id, state, title }) => [id, state, title])).toEqual([
    [shell, 'suspended', 'shop'],
    [command, 'suspended', 'sh -c echo run >> runs; cat'],
    [last, 'idle', 'Ovens'],
  ]);
  await app.tabs.first().click();
  await app.reaches(shell, 'idle');
  await app.send(shell, 'pwd; tr "\\0" " " < /proc/$$/cmdline');
  await app.shows(shell, /bakery\/shop\n.*bash --noprofile/);
  await expect(app.page.getByLabel('Why')).toBeVisible();

  await app.tabs.nth(1).click();
  await expect(app.terminal).toContainText('Not running: sh -c');
  expect(sandbox.read('runs')).toBe('run\n');
  await app.button('Start again').click();
  await expect.poll(() => sandbox.read('runs')).toBe('run\nrun\n');
});

test('when the host dies under a running app, the tab in front resumes at once', async ({ app, sandbox }) => {
  const [behind, front] = [await app.open('shell'), await app.open('shell')];
  const { pid } = await app.session(front);
  await killHost(sandbox);
  await expect(app.window.getByRole('alert')).toContainText('The PTY host stopped');
  await app.reaches(front, 'idle');
  expect((await app.session(front)).pid).not.toBe(pid);
  expect((await app.session(behind)).state).toBe('suspended');
  await app.type('echo back $((2 + 2))\n');
  await expect(app.terminal).toContainText('back 4');

  await test.step('the new host holds none of Chromium’s sockets', async () => {
    const { pid: shell } = await app.session(front);
    const host = (await listProcesses()).find((entry) => entry.pid === shell)?.parent ?? Number.NaN;
    const ofMain = await descriptorsOf(await app.electron.evaluate(() => process.pid));
    const sockets = (await descriptorsOf(host)).filter((name) => name.startsWith('socket:'));
    expect(sockets).not.toEqual([]);
    expect(sockets.filter((name) => ofMain.includes(name))).toEqual([]);
  });
});

test('Quit asks once whether to keep or stop the agents', async ({ app }) => {
  const id = await app.open('shell');
  const { pid } = await app.session(id);
  const quit = async (choose?: () => Promise<void>): Promise<void> => {
    const exited = once(app.electron.process(), 'exit');
    await expect(app.terminal).toContainText('$');
    // The window may go before Playwright hears back.
    await app.window.keyboard
      .press('Control+Shift+Q')
      .then(choose)
      .catch(() => {});
    await exited;
  };
  await quit(async () => {
    await app.window.getByLabel('Do the same next time').uncheck();
    await app.button('Keep running').click();
  });
  expect(await isRunning(pid)).toBe(true);
  await app.launch();
  await quit(() => app.button('Stop them').click());
  expect(await isRunning(pid)).toBe(false);

  await app.launch();
  await app.reaches(id, 'idle');
  const resumed = (await app.session(id)).pid;
  await quit();
  expect(await isRunning(resumed)).toBe(false);
});

test('a newer app keeps using the host of an older copy that has been deleted', async ({ recto: app, sandbox }) => {
  app.folder = join(sandbox.root, 'old-app');
  for (const part of ['out', 'package.json'])
    cpSync(join(repository, part), join(app.folder, part), { recursive: true });
  symlinkSync(join(repository, 'node_modules'), join(app.folder, 'node_modules'));
  await app.launch();
  const id = await app.open('shell');
  const { pid } = await app.session(id);
  await app.quit();
  rmSync(app.folder, { recursive: true });

  app.folder = repository;
  await app.launch();
  await app.send(id, 'echo "# Upgraded" | webpane -');
  await expect(app.page.getByRole('heading', { name: 'Upgraded' })).toBeVisible();
  expect((await app.session(id)).pid).toBe(pid);
  await app.open('shell');
});

test('a host of another protocol carries on until the user agrees, and what is busy or lost is named', async ({
  app,
  sandbox,
  model,
}) => {
  mkdirSync(join(sandbox.project, 'doomed'));
  const lost = await app.create('command', ['cat'], join(sandbox.project, 'doomed'));
  const id = await app.open('claude');
  await app.ask(id, 'remember the rye');
  model.on('think', { say: 'Never.', until: new Promise(() => {}) });
  await app.send(id, 'think');
  await expect.poll(() => sandbox.read(sandbox.data('exchange', id, 'signals.json'))).toContain('state=working');
  const { pid, conversationId } = await app.session(id);
  await app.quit();

  // The real host, behind a relay that changes the version in its greeting.
  const [path, moved, relayed] = ['host', 'old', 'relay'].map((name) => sandbox.data('run', `${name}.sock`));
  linkSync(path, moved);
  const relay = await listenPrivately(relayed, (client) => {
    const forward = async (hello) => {
      const host = await FrameSocket.connect(moved);
      host.onMessage = (message) => client.send({ ...(message as object), protocol: 0 });
      host.send(hello as object);
      await host.closed;
      relay.close();
      client.close();
    };
    client.onMessage = (hello) => void forward(hello);
  });
  // In one step: a host that finds its socket gone listens there again.
  renameSync(relayed, path);
  await app.launch();
  await expect(app.window.getByRole('alert')).toContainText(
    /2 sessions from another version.*Busy now: cat, Scripted title/,
  );
  await expect(app.create('shell')).rejects.toThrow('Restart sessions to update');
  expect(await isRunning(pid)).toBe(true);

  await app.button('Restart sessions to update').click();
  await app.reaches(id, 'idle');
  expect(await isRunning(pid)).toBe(false);
  expect((await app.session(id)).conversationId).toBe(conversationId);
  await expect(app.window.getByRole('alert')).toHaveText('"cat" was stopped. Its tab offers to run it again.');
  expect((await app.session(lost)).state).toBe('suspended');
});

test('closing a tab asks if it is working, and ends all that it started and nothing else; it can be reopened', async ({
  app,
  sandbox,
}) => {
  const pids = (): number[] => sandbox.read('pids').split('\n').filter(Boolean).map(Number);
  const bystander = await app.open('shell');
  sandbox.script(
    'spawner',
    `sleep 600 & echo $! >> pids
     (setsid sh -c 'trap "" HUP TERM; echo $$ >> pids; exec sleep 600' &)
     env -i sleep 600 & echo $! >> pids
     printf '\\e]7501;state=working\\a'; wait`,
  );
  const id = await app.create('command', ['spawner']);
  await expect.poll(pids).toHaveLength(3);
  await expect(app.tabs.last().getByRole('img', { name: 'Working' })).toBeVisible();
  await app.press('Control+Shift+W');
  await app.button('Cancel').click();
  expect((await app.session(id)).state).toBe('working');
  await app.press('Control+Shift+W');
  await app.button('Close tab').click();
  await expect(app.tabs).toHaveCount(1);
  expect(await Promise.all(pids().map(isRunning))).toEqual([false, false, false]);

  rmSync(join(sandbox.project, 'pids'));
  await app.send(
    bystander,
    "sleep 600 & echo $! >> pids; nohup sleep 600 & echo $! >> pids; setsid sh -c 'echo $$ >> pids; exec sleep 600' &",
  );
  await expect.poll(pids).toHaveLength(3);
  await app.publish(bystander, 'cache.md', CACHE_FORM);
  await app.recto('close', bystander);
  expect(await Promise.all(pids().map(isRunning)), 'a job ends; nohup and setsid live on').toEqual([false, true, true]);

  await app.window.keyboard.press('Control+Shift+R');
  await expect(app.page.getByLabel('Why')).toBeVisible();
  await app.reaches(bystander, 'idle');
});

test('starting the app twice shows the first', async ({ app, sandbox }) => {
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.hide());
  const second = spawn(electronPath, [...electronFlags, repository, sandbox.project], { env: sandbox.env });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect(app.button('Workspace: bakery')).toBeVisible();
  await expect
    .poll(() =>
      app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((each) => each.isVisible())),
    )
    .toEqual([true]);
});
