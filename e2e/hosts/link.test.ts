import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { FORM, Rig } from '../core/support/rig';
import { PNG } from '../support/desktop';
import { seededRandom } from '../support/random';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

describe.runIf(canHaveHost)('when the link goes', () => {
  test('sessions say so, pages stay readable, and an answer waits through a restart and arrives once', async () => {
    const rig = await HostRig.start();
    const { near, far, host } = rig;
    const { id, pid } = await rig.openAgent();
    const shell = await rig.open('shell');
    await near.call('test.type', { terminalId: shell.terminalId, data: 'echo before-$((1+1))\r' });
    await near.shows(shell.id, 'before-2');
    const [page, unseen] = [await rig.publish(id, `# Plan\n\nRye\n\n${FORM}`), await rig.publish(id, '# Unseen')];
    await near.call('pages.list', page.conversation);
    await near.call('pages.render', { page, revision: 1 });

    host.relay.cut();
    await near.reaches(id, { reachable: false, state: 'idle', unreachable: expect.stringContaining('carries on') });
    await near.call('test.type', { terminalId: shell.terminalId, data: 'touch replayed\r' });
    await expect(near.call('sessions.send', { id, text: 'hello' })).rejects.toThrow('mill is not reachable');
    await expect(near.call('pages.render', { page: unseen, revision: 1 })).rejects.toThrow('not opened here before');
    const images = [await near.storeImage(page, PNG)];
    await near.answer(page, 'Spelt', 1, { images });
    const late = await rig.publish(id, '# Meanwhile');

    await near.kill();
    await near.start();
    await near.reaches(id, { reachable: false, state: 'idle' });
    await near.shows(shell.id, 'before-2');
    expect(await near.call('pages.render', { page, revision: 1 })).toMatchObject({
      rendered: { html: expect.stringContaining('Rye') },
    });
    expect((await near.viewer.read({ kind: 'page', page })).sent).toMatchObject([
      { answer: { text: 'Spelt' }, stage: 'saved' },
    ]);
    expect(await rig.view()).toMatchObject({ keptAnswers: [{ title: 'Plan', words: 'Spelt' }] });

    host.relay.restore();
    await expect.poll(() => rig.view()).toMatchObject({ state: 'connected', keptAnswers: [] });
    await near.reaches(id, { reachable: true, pid });
    const { answers } = await (await far.client(id)).fetchAnswers({});
    expect(answers).toMatchObject([{ text: 'Spelt', images: [expect.stringContaining(far.home.root)] }]);
    expect(await near.call('pages.list', page.conversation)).toContainEqual(
      expect.objectContaining({ name: late.name }),
    );
    await near.call('test.type', { terminalId: shell.terminalId, data: 'ls; echo after-$((1+1))\r' });
    await near.shows(shell.id, 'after-2');
    expect((await near.call('sessions.screen', { id: shell.id })).join()).not.toContain('replayed');
    expect(near.log + far.sandbox.logs()).toBe('');
  });

  const seeds = (process.env.RECTO_TEST_SEEDS ?? '1').split(',').map(Number);
  test.each(seeds)('cut and stalled at random, it loses and doubles nothing (seed %i)', async (seed) => {
    const random = seededRandom(seed);
    const rig = await HostRig.start();
    const { near, far, host } = rig;
    const { id, pid } = await rig.openAgent();
    host.relay.delayMs = 10;
    const said: string[] = [];
    for (let round = 0; round < 12; round++) {
      const upset = async () => {
        await delay(random() * 70);
        const isCut = random() < 0.6;
        if (isCut) host.relay.cut();
        else host.relay.stall();
        await delay(random() * 200);
        // What a stalled link had taken in is lost with it.
        if (!isCut && random() < 0.5) host.relay.cut();
        host.relay.restore();
      };
      const page = await rig.publish(id, `# Page ${round}\n\n${FORM}`);
      said.push(`answer ${round}`);
      await Promise.all([upset(), near.answer(page, `answer ${round}`), rig.publish(id, `# Note ${round}`)]);
      if (random() < 0.8) await rig.is('connected');
    }
    await expect.poll(() => rig.view(), { timeout: 40_000 }).toMatchObject({ state: 'connected', keptAnswers: [] });
    expect((await far.fetch(id)).sort()).toEqual(said.sort());
    // The last cut may be noticed only now.
    await expect
      .poll(async () => {
        const pages = await near.call('pages.list', { agent: 'opencode', id: 'ses_a', host: 'mill' });
        return [pages.length, pages.flatMap(({ answers }) => answers).length];
      })
      .toEqual([24, 12]);
    expect(await near.call('sessions.list')).toMatchObject([{ id, pid, state: 'idle' }]);
    expect(near.log + far.sandbox.logs()).toBe('');
  });

  test('a silent host is noticed after a sleep, and delays neither start-up nor this machine', async () => {
    const rig = await HostRig.start();
    const { near, host } = rig;
    const { id } = await rig.open('shell');
    host.relay.stall();
    await near.call('test.wake');
    await expect.poll(() => rig.view()).toMatchObject({ problem: 'It did not answer after the sleep.' });

    await near.quit();
    await near.start();
    const own = await near.open('shell');
    expect(await near.call('sessions.list')).toMatchObject([
      { id: own.id, reachable: true },
      { id, reachable: false, state: 'idle' },
    ]);
    expect(await rig.view()).toMatchObject({ state: 'connecting' });
    host.relay.restore();
    await near.reaches(id, { reachable: true });
  });

  test('a second computer sees the same sessions, and they live through a newer core and a killed one', async () => {
    const rig = await HostRig.start();
    const { near, far, host } = rig;
    const { id, pid, terminalId } = await rig.open('shell');
    const other = new Rig();
    onTestFinished(() => other.dispose());
    host.introduce(other.sandbox, 'works');
    await other.start();
    await other.call('hosts.connect', { name: 'works' });
    await other.reaches(id, { pid, host: 'works' });
    await other.call('test.type', { terminalId, data: 'echo two-$((1+1))\r' });
    await near.shows(id, 'two-2');
    const own = await other.call('sessions.create', { agent: 'shell', dir: rig.dir.replace('mill:', 'works:') });
    await near.reaches(own.id, { state: 'idle' });
    expect([(await near.viewer.front()).id, (await other.viewer.front()).id], 'each has its own view').toEqual([
      id,
      own.id,
    ]);
    await other.call('sessions.close', own);

    // Both computers may start one, and the later of the two then leaves.
    const onlyCoreAfter = (before = '') =>
      vi.waitFor(async () => {
        const pids = (await host.run(near.sandbox, `pgrep -f '${far.home.root}/.* [s]erve'`)).trim();
        expect([pids, pids === before]).toEqual([expect.stringMatching(/^\d+$/), false]);
        return pids;
      }, 30_000);
    const first = await onlyCoreAfter();
    // This build, under another name and sent later, is an upgrade.
    await other.call('hosts.disconnect', { name: 'works' });
    await host.run(near.sandbox, `cd ${far.home.path('remote')}; mv 0.* older`);
    await other.call('hosts.connect', { name: 'works' });
    const second = await onlyCoreAfter(first);
    await other.reaches(id, { pid, reachable: true });

    await host.run(near.sandbox, `kill -9 ${second}`);
    await onlyCoreAfter(second);
    const whyNot = async () => (await near.state()).hosts;
    await expect
      .poll(() => near.call('sessions.send', { id, text: 'echo three-$((1+2))' }).catch(whyNot))
      .toBeUndefined();
    await other.shows(id, 'three-3');
    expect(await near.call('sessions.list')).toMatchObject([{ id, pid }]);
  });

  test('a reconnect upgrades a host, and does not install again what another computer has erased', async () => {
    const rig = await HostRig.start();
    const { near, far, host } = rig;
    const remote = far.home.path('remote');
    await rig.connect();
    await near.quit();
    await host.run(near.sandbox, `cd ${remote}; mv 0.* older`);
    await near.start();
    await rig.is('connected');

    const other = new Rig();
    onTestFinished(() => other.dispose());
    host.introduce(other.sandbox, 'works');
    await other.start();
    await other.call('hosts.connect', { name: 'works' });
    await other.call('hosts.remove', { name: 'works', erases: true });
    const isTold = async (): Promise<void> => {
      await expect
        .poll(() => rig.view(), { timeout: 30_000 })
        .toMatchObject({ isHalted: true, isRemoved: true, problem: expect.stringContaining('has been removed') });
      expect(existsSync(remote)).toBe(false);
    };
    await isTold();
    // A computer that was away finds the same.
    await near.quit();
    await near.start();
    await isTold();

    await rig.connect();
    expect(await rig.view()).toMatchObject({ state: 'connected', isRemoved: false });
  });
});
