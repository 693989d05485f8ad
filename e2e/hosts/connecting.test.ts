import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { canHaveHost, makeKey } from '../support/ssh-host';
import { HostRig } from './host-rig';

async function reply(rig, kind, text) {
  await expect.poll(() => rig.view()).toMatchObject({ prompt: { kind } });
  const { prompt } = await rig.view();
  await rig.near.call('hosts.reply', { name: 'mill', promptId: prompt.id, text });
  return prompt.text;
}

/** Stands in for nodejs.org. Its Node is a script that runs the tests' own. */
async function startMirror({ root }) {
  const name = `node-v24.9.0-linux-${process.arch}`;
  writeFile(join(root, name, 'bin/node'), `#!/bin/sh\nexec ${process.env.RECTO_TEST_NODE24} "$@"\n`, 0o755);
  const archive = execFileSync('tar', ['-czf', '-', name], { cwd: root });
  const mirror = { url: '', isTampered: false };
  const server = createServer(({ url }, response) => {
    if (url === '/latest-v24.x/SHASUMS256.txt')
      response.end(`${createHash('sha256').update(archive).digest('hex')}  ${name}.tar.gz\n`);
    else if (url === `/latest-v24.x/${name}.tar.gz`) response.end(mirror.isTampered ? archive.subarray(1) : archive);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  mirror.url = `http://127.0.0.1:${server.address().port}`;
  return mirror;
}

describe.runIf(canHaveHost)('connecting to a host', () => {
  test('a new key and a passphrase are asked, a wrong one is asked again, and neither is stored', async () => {
    const rig = await HostRig.apart();
    const { near, host } = rig;
    host.introduce(near.sandbox, 'mill', { passphrase: 'sour "dough" $HOME', isKnown: false });
    await near.start();
    const connecting = rig.connect();
    expect(await reply(rig, 'hostKey', 'yes')).toMatch(/authenticity of host[\s\S]*SHA256:/);
    expect(await reply(rig, 'secret', 'rye')).toContain('Enter passphrase for key');
    await reply(rig, 'secret', 'sour "dough" $HOME');
    await connecting;
    expect([...near.files().values()].join() + near.log).not.toContain('dough');

    // Asked unbidden after a drop, and cancelled: ssh is ended, and not tried again.
    host.relay.cut();
    host.relay.restore();
    await expect.poll(() => rig.view()).toMatchObject({ isAskedFor: false, prompt: { kind: 'secret' } });
    await near.call('hosts.disconnect', { name: 'mill' });
    const { prompt, ...view } = await rig.view();
    expect([prompt, view]).toMatchObject([undefined, { state: 'unreachable', isHalted: true }]);
  });

  test('a host whose key has changed is refused in ssh’s words, and not tried again', async () => {
    const rig = await HostRig.start();
    const { near, far, host } = rig;
    await rig.connect();
    writeFile(join(near.sandbox.home, '.ssh/known_hosts'), `mill ${makeKey(join(far.sandbox.root, 'other-key'))}`);
    host.relay.cut();
    host.relay.restore();
    await expect
      .poll(() => rig.view())
      .toMatchObject({ isHalted: true, problem: expect.stringMatching(/has changed[\s\S]*verification failed/) });
    expect(await near.call('hosts.check')).toMatchObject([{ name: 'Host mill', status: 'fail' }]);
  });

  test.each(['bash', 'fish'].filter((name) => existsSync(`/usr/bin/${name}`)))(
    '%s as the login shell, noisy start-up files and an awkward ssh config do no harm',
    async (name) => {
      const rig = await HostRig.apart(({ sandbox: { home } }) => {
        const noise = `echo 'Welcome!'; printf '\\033[1mno line break \\377'; echo warning >&2\n`;
        appendFileSync(join(home, '.bashrc'), noise);
        writeFile(join(home, '.config/fish/config.fish'), noise);
        return { shell: `/usr/bin/${name}` };
      });
      const { near, far, host } = rig;
      host.configure(`Banner ${writeFile(join(far.sandbox.root, 'banner'), 'Authorised use only\n')}`);
      const settings = 'RequestTTY force\nRemoteCommand tmux attach\nPermitLocalCommand yes\nLocalCommand echo local';
      host.introduce(near.sandbox, 'mill', { settings });
      await near.start();
      const { id } = await rig.open('shell');
      await near.call('sessions.send', { id, text: 'echo "# Hello" | webpane -' });
      await expect.poll(() => near.call('sessions.pages', { id })).toMatchObject([{ title: 'Hello' }]);
      expect((await rig.view()).notes).toEqual([
        expect.stringContaining('RemoteCommand in your ssh config (tmux attach)'),
      ]);
      expect(await near.call('hosts.check')).toContainEqual(
        expect.objectContaining({ name: 'mill: Data folder', status: 'ok' }),
      );
    },
  );

  test('a host with an old Node gets the official one, unless its digest is wrong', async () => {
    const rig = await HostRig.apart(({ sandbox }) => void sandbox.script('node', 'exit 1'));
    const { near, far, host } = rig;
    const mirror = await startMirror(near.sandbox);
    near.sandbox.env.NODEJS_ORG_MIRROR = mirror.url;
    host.introduce(near.sandbox);
    await near.start();
    mirror.isTampered = true;
    await expect(rig.connect()).rejects.toThrow('does not match its published digest, so it was not sent');
    await expect.poll(() => readdirSync(far.home.path('remote'))).toEqual(['created']);
    mirror.isTampered = false;
    await rig.open('shell');
    expect(readFileSync(far.home.path('remote/node'), 'utf8')).toContain('exec ');
  });

  test('an unsupported host is refused before anything is sent', async () => {
    const rig = await HostRig.start(({ sandbox }) => void sandbox.script('uname', 'echo FreeBSD'));
    await expect(rig.connect()).rejects.toThrow('mill: It runs FreeBSD. A host must run Linux or macOS.');
    expect(existsSync(rig.far.home.root)).toBe(false);
  });

  test('a full disk is named, another folder can be chosen, and an answer outlasts that filling up too', async () => {
    const rig = await HostRig.start(({ sandbox }) => {
      const disks = { [sandbox.data()]: 1, [join(sandbox.home, 'big disk')]: 40 };
      const confinement = Object.entries(disks).flatMap(([folder, megabytes]) => {
        mkdirSync(folder);
        return ['--size', `${megabytes << 20}`, '--tmpfs', folder];
      });
      return { confinement };
    });
    const { near, host } = rig;
    await expect(rig.connect()).rejects.toThrow(/The disk of .* is full: it has 1 MiB free, and Recto needs 20 MiB/);
    await rig.connect('~/big disk');
    const { id } = await rig.open('shell');
    await near.call('sessions.send', { id, text: 'echo "# Hello" | webpane -' });
    await expect.poll(() => near.call('sessions.pages', { id })).toHaveLength(1);
    const [{ name }] = await near.call('sessions.pages', { id });
    const page = { conversation: { agent: 'shell', id: (await near.tab(id)).conversations[0].id, host: 'mill' }, name };

    await host.run(near.sandbox, 'head -c 50M /dev/zero > ~/"big disk/filler" || true');
    await expect(near.answer(page, 'Refused')).rejects.toThrow(/disk is full/);
    host.relay.cut();
    await rig.is('unreachable');
    await near.answer(page, 'Kept');
    host.relay.restore();
    await expect
      .poll(() => rig.view())
      .toMatchObject({ keptAnswers: [{ words: 'Kept', refusal: expect.stringMatching(/disk is full/) }] });
    await host.run(near.sandbox, 'rm ~/"big disk/filler"');
    await expect.poll(() => rig.view()).toMatchObject({ keptAnswers: [] });
    expect((await near.viewer.read({ kind: 'page', page })).sent).toMatchObject([
      { answer: { text: 'Kept' }, conversation: page.conversation },
    ]);
  });
});
