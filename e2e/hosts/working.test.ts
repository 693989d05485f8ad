import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../electron/system/processes/process-list';
import { FORM } from '../core/support/rig';
import { writeFile } from '../support/agent-homes';
import { PNG } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { writeOlderOpencode } from '../support/stores';
import { HostRig } from './host-rig';

describe.runIf(canHaveHost)('on a host', () => {
  test('sessions, pages, answers and files work beside this machine’s own, which have the same names', async () => {
    const rig = await HostRig.start();
    const { near, far } = rig;
    const own = await near.open('opencode');
    near.enterConversation(own, 'ses_a');
    await near.reaches(own.id, { conversationId: 'ses_a' });
    const ownPage = await near.publish(own.id, '# Plan\n\nHere');
    const { id, pid } = await rig.openAgent();
    expect(await near.call('sessions.list')).toMatchObject([
      { id: own.id, host: null },
      { id, host: 'mill', dir: far.sandbox.project, reachable: true },
    ]);
    expect(await near.viewer.front()).toEqual({ id, workspace: rig.dir });

    const page = await rig.publish(id, `# Plan\n\nThere\n\n${FORM}`);
    expect(page.name).toBe(ownPage.name);
    expect((await near.call('pages.render', { page, revision: 1 })).rendered.html).toContain('There');
    expect((await near.call('pages.render', { page: ownPage, revision: 1 })).rendered.html).toContain('Here');
    await expect.poll(async () => (await near.state()).inbox).toContainEqual(expect.objectContaining({ page }));
    const images = [await near.storeImage(page, PNG)];
    const fields = { dir: '/not/a/folder' };
    await near.viewer.send({ kind: 'page', page, fields }, { text: 'Rye', images });
    const { answers } = await (await far.client(id)).fetchAnswers({});
    expect(answers).toMatchObject([{ text: 'Rye', fields }]);
    expect([answers[0].images[0].startsWith(far.home.root), readFileSync(answers[0].images[0])]).toEqual([true, PNG]);
    expect(await near.fetch(own.id)).toEqual([]);

    const { path } = await near.call('composer.storeFile', {
      id,
      name: '../my notes.txt',
      bytes: Buffer.from('crust'),
    });
    expect([path.startsWith(far.home.path('uploads')), far.sandbox.read(path)]).toEqual([true, 'crust']);
    await near.call('sessions.close', { id });
    expect(isAlive({ pid })).toBe(false);
    expect(near.log + far.sandbox.logs()).toBe('');
  });

  test('a task is set up with the user’s consent, reviewed and landed', async () => {
    const rig = await HostRig.start();
    const { near, far } = rig;
    const main = Repository.at(far.sandbox.project, far.sandbox.env, {
      'a.ts': lines(20),
      '.gitignore': 'ready\n',
      '.recto/workspace.yml': 'worktree:\n  setup: echo $RECTO_PORT > ready\nsessions:\n  - agent: shell\n',
    });
    await near.call('workspaces.open', { dir: 'mill:~/bakery' });
    expect(await near.call('workspaces.offer', { dir: rig.dir })).toEqual({ kind: 'start', count: 1 });
    const starting = near.call('newTask.start', { dir: rig.dir, agents: ['opencode'], prompt: 'Fix the till' });
    await expect.poll(async () => (await rig.view()).machine.consent).toMatchObject({ plan: { root: rig.dir } });
    await near.call('workspaces.decide', {
      dir: rig.dir,
      digest: (await rig.view()).machine.consent.digest,
      isAgreed: true,
    });
    expect((await starting).outcome).toBe('started');
    await expect.poll(async () => (await near.state()).tabs).toMatchObject([{ agent: 'opencode', state: 'idle' }]);
    const [{ id, dir }] = await near.call('sessions.list');
    expect(main.in(dir).read('ready')).toMatch(/^\d+\n$/);

    main.in(dir).write({ 'a.ts': lines(20, { 10: 'retries = 99' }) });
    const { tree, diff } = await near.call('review.read', { id, ignoresWhitespace: false });
    expect(diff.files).toMatchObject([{ path: 'a.ts', added: 1 }]);
    const comment = {
      id: 'c',
      selector: '',
      quote: '',
      side: 'new',
      snapshot: tree,
      file: 'a.ts',
      line: 10,
      text: 'Use 3',
    };
    await near.viewer.send({ kind: 'changes', checkout: `mill:${dir}`, to: id, tree }, { comments: [comment] });
    const { answers } = await (await far.client(id)).fetchAnswers({});
    expect(answers).toMatchObject([{ comments: [{ file: 'a.ts', line: 10, text: 'Use 3' }] }]);
    expect(await near.call('landing.read', { dir: `mill:${dir}` })).toMatchObject({
      root: `mill:${dir}`,
      branch: 'fix-till',
    });
    const { files } = await near.call('attempts.compare', { dir: `mill:${dir}`, other: rig.dir });
    expect(files).toMatchObject([{ path: 'a.ts', hunks: expect.stringContaining('retries') }]);
    expect(await near.call('worktrees.list', { dir: rig.dir })).toMatchObject([{ dir: `mill:${dir}` }]);

    for (const name of ['landing.commit', 'landing.merge'])
      await near.call(name, {
        dir: `mill:${dir}`,
        ...(await near.call('landing.read', { dir: `mill:${dir}` })),
        message: 'Retry',
      });
    expect(main.read('a.ts')).toContain('retries');
    const [merge] = await near.call('writes.list', { dir: rig.dir });
    await near.call('writes.undo', { dir: merge.root, writeId: merge.id });
    expect([merge.root, main.read('a.ts'), await near.call('writes.list', {})]).toEqual([rig.dir, lines(20), []]);
  });

  test('one search covers every machine, and a conversation is read here and exported here', async () => {
    const rig = await HostRig.start();
    const { near, far } = rig;
    for (const [{ sandbox }, title] of [
      [near, 'Hinges here'],
      [far, 'Hinges there'],
    ]) {
      const exchanges = [{ prompt: 'Oil the hinge', reply: '**Done** <img src=x onerror=alert(1)>' }];
      writeOlderOpencode(sandbox.home, { id: 'ses_a', dir: sandbox.project, startMs: 1.7e12, exchanges }, title);
    }
    await rig.connect();
    await expect.poll(async () => (await near.call('history.list', {})).conversations).toHaveLength(2);
    await expect
      .poll(() => near.call('history.search', { text: 'oil', filter: {}, limit: 9 }))
      .toMatchObject([{ title: 'Hinges here' }, { title: 'Hinges there', host: 'mill', dir: rig.dir }]);

    const conversation = { agent: 'opencode', id: 'ses_a', host: 'mill' };
    const { entries } = await near.call('history.transcript', { conversation, position: {} });
    expect(entries.at(-1).html).toMatch(/<strong>Done<\/strong> &lt;img/);
    const path = join(near.sandbox.home, 'hinges.md');
    await near.call('history.exportTo', { conversation, format: 'markdown', path });
    expect(near.sandbox.read(path)).toContain('Hinges there');

    await near.call('history.delete', conversation);
    expect(await near.call('history.deleted', { host: 'mill' })).toMatchObject([{ title: 'Hinges there' }]);
    await near.call('history.undelete', conversation);
    expect(await near.call('history.deleted', { host: 'mill' })).toEqual([]);

    rig.host.relay.stall();
    expect(await near.call('history.list', {})).toMatchObject({
      conversations: [{ title: 'Hinges here' }],
      problems: [expect.stringMatching(/^mill .* missing here/)],
    });
  });

  test('its checkout’s files are listed, searched and read', async () => {
    const rig = await HostRig.start();
    const { near, far } = rig;
    Repository.at(far.sandbox.project, far.sandbox.env, { 'till.ts': lines(3), 'logo.png': PNG });
    const { id } = await rig.open('shell');
    const search = { text: 'line 2', matchesCase: false, isWholeWord: false, isRegex: false };
    expect((await near.call('browsing.list', { id })).paths).toBe('logo.png\0till.ts');
    expect((await near.call('browsing.search', { id, search, among: 'tracked' })).matches).toMatchObject([{ line: 2 }]);
    const { stamp, content } = await near.call('browsing.read', { id, path: 'logo.png' });
    expect(Buffer.from(content.bytes)).toEqual(Buffer.from(PNG));
    expect(await near.call('browsing.read', { id, path: 'logo.png', known: stamp })).toBeUndefined();
    expect(await near.call('browsing.find', { id, path: `${far.sandbox.project}/till.ts` })).toMatchObject({
      path: 'till.ts',
    });
  });

  test('a path opens in an editor that can reach the host, and otherwise in a terminal there', async () => {
    const rig = await HostRig.start(
      ({ home }) => void writeFile(home.path('settings.json'), { version: 1, editor: 'nano' }),
    );
    const { near, far } = rig;
    const path = far.sandbox.write('my till.ts', '');
    const { id } = await rig.open('shell');
    const open = () => near.call('files.open', { id, path: 'my till.ts', line: 7, prefersEditor: false });
    for (const name of ['code', 'gedit'])
      near.sandbox.script(name, `printf '%s\\n' "$@" > ${near.sandbox.project}/opened`);
    await near.call('settings.change', { editor: 'code' });
    await open();
    await expect.poll(() => near.sandbox.read('opened')).toBe(`--remote\nssh-remote+mill\n--goto\n${path}:7\n`);

    far.sandbox.script('nano', `printf '%s\\n' "$@" > ${far.sandbox.project}/opened; exec cat`);
    await near.call('settings.change', { editor: 'gedit' });
    await open();
    await expect.poll(() => far.sandbox.read('opened')).toBe(`+7\n${path}\n`);
  });

  test('removing it leaves its sessions alone, or stops them and deletes all that was put there', async () => {
    const rig = await HostRig.start(({ sandbox }) => void delete sandbox.env.RECTO_HOME);
    const { near, far } = rig;
    const folder = join(far.sandbox.home, '.local/share/recto');
    const { id, pid } = await rig.open('shell');
    await near.call('hosts.remove', { name: 'mill', erases: false });
    expect(await near.state()).toMatchObject({ tabs: [], hosts: [], workspaces: [] });
    expect([isAlive({ pid }), readdirSync(near.home.path('hosts'))]).toEqual([true, []]);

    await rig.connect();
    await near.reaches(id, { pid, reachable: true });
    expect(existsSync(folder)).toBe(true);
    await near.call('hosts.remove', { name: 'mill', erases: true });
    await expect.poll(() => rig.host.run(near.sandbox, `pgrep -fa '${folder}/[r]' || true`)).toBe('');
    expect([isAlive({ pid }), existsSync(folder), readdirSync(far.sandbox.env.TMPDIR)]).toEqual([false, false, []]);
    expect(await near.call('hosts.list')).toEqual([]);
  });
});
