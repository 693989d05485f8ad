import { execFile, execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { listProcesses } from '../../electron/system/processes/process-list';
import type { ModelServer } from '../model/server';
import type { App } from '../support/app';
import { listenForContact } from '../support/listener';
import { answerForm, askForForm, chip, expectDelivered, showPage } from '../support/pages';
import { lines, Repository } from '../support/repository';
import { electronFlags, electronPath, repository, type Sandbox } from '../support/sandbox';
import { canHaveHost, type SshHost } from '../support/ssh-host';
import { expect, test } from '../support/test';

const run = promisify(execFile);

test.describe.configure({ timeout: 900_000 });

/** Publishes a form from a real agent, answers it in the window, and sees the answer arrive. */
async function doMainJob(app: App, model: ModelServer, why: string): Promise<string> {
  const id = await app.open('claude');
  await askForForm(app, model, id);
  await answerForm(app, why);
  await expectDelivered(app, model, why);
  await app.reaches(id, 'idle');
  return id;
}

async function drawWithLibrary(app: App, id: string): Promise<void> {
  const page = `<script src="https://d3js.org/d3.v7.min.js"></script><p></p><script>d3.select('p').text('Drawn')</script>`;
  await showPage(app, id, 'plot.html', page);
  await expect(app.page.locator('p')).toHaveText('Drawn');
}

/** A preview loads only once its proxy's process has started. */
async function openPreview(app: App, id: string): Promise<void> {
  let contacts = 0;
  const server = await listenForContact(() => contacts++);
  await app.webpane(id, ['preview', server.at]);
  await app.button('Open preview').click();
  await expect.poll(() => contacts).toBeGreaterThan(0);
  server.close();
}

async function reviewOnce(app: App, model: ModelServer, { project, env }: Sandbox, words: string): Promise<void> {
  Repository.at(project, env, { 'a.txt': lines(30) }).write({ 'a.txt': lines(30, { 10: 'retries = 99' }) });
  await app.button('Changes').click();
  await expect(app.changes.getByText('retries = 99')).toBeVisible();
  await app.window.keyboard.type(`njc${words}\n`);
  await app.button('Send to agent').click();
  await expect.poll(() => model.results.join()).toContain(`"text":"${words}"`);
  await app.button('Terminal').click();
}

/** Call it after `reviewOnce`, which makes the repository and leaves an edit in it. */
async function landTask(app: App, model: ModelServer, { project, env }: Sandbox): Promise<void> {
  model.on('Add the rye', { shell: 'echo rye > rye.txt' }, { say: 'Added.' });
  execFileSync('git', ['commit', '--quiet', '--all', '--message', 'Retry more'], { cwd: project, env });
  const task = ['--dir', project, '--worktree', 'rye', '--prompt', 'Add the rye'];
  const id = await app.recto(
    'new',
    '--agent',
    'claude',
    ...task,
    '--',
    '--permission-mode=manual',
    '--allowedTools=Bash',
  );
  await app.shows(id, 'Added.');
  await app.reaches(id, 'idle');
  await app.window.locator(`[data-session="${id}"]`).click();
  const dialog = app.window.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  await app.button('Changes').click();
  await app.button('Check…').click();
  await dialog.getByLabel('Check command').fill('grep rye rye.txt');
  await press('Run checks');
  await expect(dialog).toContainText('Check passed');
  await press('Close');
  await app.button('Land…').click();
  await press('Commit');
  await press('Merge into main');
  await expect(dialog.getByRole('button', { name: 'Archive' })).toBeVisible();
  await press('Close');
  expect(execFileSync('git', ['show', 'main:rye.txt'], { cwd: project, env, encoding: 'utf8' })).toBe('rye\n');
}

/** The host runs the core that this copy of the app has sent it. */
async function workOnHost(app: App, host: SshHost): Promise<void> {
  host.introduce(app.sandbox);
  const id = await app.openIn(host.project, 'shell');
  await app.send(id, 'echo "# From $USER" | webpane - --title Afar');
  await expect(app.page.getByRole('heading')).toHaveText('From miller');
  await app.recto('close', id);
  await app.tabs.first().click();
}

async function startApp(app: App, program: string, args: string[] = [], env = {}): Promise<void> {
  const flags = [...electronFlags, '--remote-debugging-port=0'];
  spawn(program, [...flags, ...args], { env: { ...app.sandbox.env, ...env }, stdio: 'ignore' });
  await app.attach();
}

test('the Linux build does the main job, a review, a task and a host with no Node, and its sessions outlive its files', async ({
  recto: app,
  sandbox,
  model,
  startHost,
}) => {
  const host = canHaveHost ? await startHost() : undefined;
  const built = join(sandbox.root, 'dist', 'linux-unpacked');
  await run('npm', ['run', 'package', '--', '--dir', '--out', dirname(built)], { cwd: repository });
  const { listPackage } = await import('@electron/asar');
  const packed = listPackage(join(built, 'resources', 'app.asar'), { isPack: false });
  expect(
    packed.filter(
      (path) =>
        !/^\/(out(\/(main|phone|preload|renderer)|$)|package\.json|node_modules(\/node-pty|$))/.test(path) ||
        /\.(test|spec)\.|win32|(?<!node-pty\/prebuilds\/)darwin/.test(path),
    ),
  ).toEqual([]);

  // The system's tools, without Node.
  const tools = join(sandbox.root, 'tools');
  cpSync(join(dirname(sandbox.root), 'tools'), tools, {
    recursive: true,
    filter: (path) => !/^(node|nodejs|npm|npx)$/.test(basename(path)),
  });
  sandbox.env.PATH = `${sandbox.bin}:${tools}`;
  sandbox.writeProfile(`PATH='${sandbox.env.PATH}'`);
  const [mount, upgraded] = [join(sandbox.root, 'mount'), join(sandbox.root, 'upgraded')];
  cpSync(built, mount, { recursive: true });
  await startApp(app, join(mount, 'recto'), [], { APPIMAGE: join(upgraded, 'recto') });
  const id = await doMainJob(app, model, 'packaged');
  await drawWithLibrary(app, id);
  await reviewOnce(app, model, sandbox, 'Use 3');
  if (host) await workOnHost(app, host);
  const { pid } = await app.session(id);
  const direct = await run(join(mount, 'recto'), ['--no-sandbox', 'ls', '--json'], { env: sandbox.env });
  expect(JSON.parse(direct.stdout)).toMatchObject([{ id }]);

  await app.composer.click();
  await app.command('Put recto on the PATH');
  await expect(app.window.getByRole('dialog')).toContainText('.local/bin/recto');
  const recto = async (...args: string[]): Promise<string> =>
    (await run(join(sandbox.home, '.local/bin/recto'), args, { env: sandbox.env })).stdout;
  await recto('quit');
  rmSync(mount, { recursive: true });
  const hostPid = (await listProcesses()).find((entry) => entry.pid === pid)?.parent;
  expect(sandbox.read(`/proc/${hostPid}/maps`)).not.toContain(mount);
  expect(await recto('history', 'search', 'packaged')).toContain('why: packaged');
  expect(await recto('run', '--agent', 'claude', '--dir', sandbox.project, 'hello')).toBe('Done.\n');

  renameSync(built, upgraded);
  await startApp(app, join(upgraded, 'recto'));
  expect((await app.session(id)).pid).toBe(pid);
  model.on('once more', { mcp: 'publish_page', args: { title: 'After the upgrade', content: '# Still here' } });
  await app.ask(id, 'once more');
  await expect(chip(app, 'After the upgrade')).toBeVisible();
  await openPreview(app, id);
  await app.button('History').click();
  await expect(app.window.getByRole('option', { name: /claude · bakery/ })).toHaveCount(2);
  await landTask(app, model, sandbox);

  await recto('quit', '--stop-agents');
  await recto('home', 'move', join(sandbox.root, 'moved'));
  await recto('new', '--agent', 'shell');
  await recto('quit', '--stop-agents');
});

for (const source of ['a packed file', 'a git URL']) {
  test(`npm install -g of ${source} does the main job, a review, a task and a host`, async ({
    recto: app,
    sandbox,
    model,
    startHost,
  }) => {
    const host = canHaveHost ? await startHost() : undefined;
    // The files as they are now, committed or not.
    const clone = join(sandbox.root, 'clone');
    const names = (
      await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: repository })
    ).stdout.split('\0');
    for (const name of names)
      if (name && existsSync(join(repository, name))) cpSync(join(repository, name), join(clone, name));
    let spec = `git+${pathToFileURL(clone)}`;
    if (source === 'a git URL') {
      const commit =
        'git init -q && git add . && git -c user.name=Test -c user.email=test@example.invalid commit -qm All';
      await run('sh', ['-c', commit], { cwd: clone, env: sandbox.env });
    } else {
      // A checkout that has been built. The git URL has the same script build it from nothing.
      symlinkSync(join(repository, 'node_modules'), join(clone, 'node_modules'));
      cpSync(join(repository, 'out'), join(clone, 'out'), { recursive: true });
      spec = join(
        clone,
        (await run('npm', ['pack', '--silent'], { cwd: clone })).stdout.trim().split('\n').at(-1) ?? '',
      );
    }
    const prefix = join(sandbox.root, 'global');
    // The checkout's own installation has just put the same packages in npm's cache.
    await run('npm', ['install', '--global', '--prefer-offline', '--no-audit', '--prefix', prefix, spec], {
      cwd: sandbox.root,
    });
    rmSync(clone, { recursive: true });

    // In place of a second download of Electron.
    const env = { ELECTRON_OVERRIDE_DIST_PATH: dirname(electronPath) };
    const recto = (...args: string[]) => run(join(prefix, 'bin', 'recto'), args, { env: { ...sandbox.env, ...env } });
    await recto(sandbox.project);
    await recto('quit');
    await startApp(app, electronPath, [join(prefix, 'lib', 'node_modules', 'recto')]);
    await drawWithLibrary(app, await doMainJob(app, model, 'installed'));
    await reviewOnce(app, model, sandbox, 'Use 3');
    if (host) await workOnHost(app, host);
    await landTask(app, model, sandbox);
    expect(sandbox.read(sandbox.data('bin', 'webpane'))).toContain(prefix);
    await recto('quit', '--stop-agents');
  });
}
