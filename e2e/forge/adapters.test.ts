// One suite for every adapter: the real tool, against a stand-in for its forge.
import { Refusal } from '@shared/errors';
import { describe, expect, test } from 'vitest';
import { ForgeTrouble } from '../../electron/forge/forge';
import { lines } from '../support/repository';
import { ADAPTERS, withForge } from './forge-rig';
import { PROJECT } from './hosted';

const AWKWARD = '@/etc/hostname\n--flag "quoted" $(touch x) `y` {owner} \\n ünï 🥐\n\nlast line';

for (const adapter of ADAPTERS) {
  describe.skipIf(!adapter.path)(adapter.name, () => {
    test('describes a project and its fork', async () => {
      const { project, forge, fork, open } = await withForge(adapter);
      project.mergeMethods = ['merge', 'squash'];
      expect(await forge.describe()).toEqual({ defaultBranch: 'main', mergeMethods: ['merge', 'squash'] });
      expect(await open(fork('user/shop').path).describe()).toMatchObject({ parent: PROJECT });
    });

    test('opens a pull request with its text unchanged, and makes a draft ready', async () => {
      const { project, forge, push } = await withForge(adapter);
      const head = push('rye');
      const order = { head, base: 'main', title: '@title --web', body: AWKWARD, isDraft: true };
      const opened = await forge.open(order);
      const commit = project.tipOf('rye');
      expect(opened).toMatchObject({ number: 1, state: 'open', isDraft: true, base: 'main', commit });
      expect(project.pull(1)).toMatchObject({ body: AWKWARD, head });
      await expect(forge.open(order)).rejects.toThrow(/already exists/);
      await forge.markReady(1);
      expect(await forge.look([head])).toMatchObject([{ title: '@title --web', isDraft: false, url: opened.url }]);
    });

    test("tells a fork's branch from another of the same name", async () => {
      const { project, forge, fork, push } = await withForge(adapter);
      const heads = [push('rye'), push('rye', fork('user/shop')), push('rye', fork('other/shop')), push('oat')];
      project.open({ head: heads[0], title: 'In the project' });
      await forge.open({ head: heads[1], base: 'main', title: 'From the fork', body: '', isDraft: false });
      expect((await forge.look(heads)).map((found) => found?.title)).toEqual([
        'In the project',
        'From the fork',
        undefined,
        undefined,
      ]);
    });

    test('finds the open pull request, or else the latest, even after its branch is deleted', async () => {
      const { project, forge, push } = await withForge(adapter);
      const head = push('rye');
      const [first, second] = ['First', 'Second'].map((title) =>
        Object.assign(project.open({ head, title }), { state: 'closed' }),
      );
      Object.assign(first, { state: 'open' });
      expect(await forge.look([head])).toMatchObject([{ title: 'First', state: 'open' }]);
      Object.assign(first, { state: 'closed' });
      Object.assign(second, { state: 'merged' });
      project.bare.git('branch', '-D', 'rye');
      expect(await forge.look([head])).toMatchObject([{ title: 'Second', state: 'merged', commit: second.commit }]);
    });

    test('looks at 50 pull requests in one request, and at none in none', async () => {
      const { world, project, forge, push } = await withForge(adapter);
      push('rye');
      const heads = Array.from({ length: 50 }, (_, at) => ({ path: PROJECT, branch: `loaf/${at}` }));
      for (const { branch } of heads) project.bare.git('branch', branch, 'rye');
      for (const head of heads) world.report(project.open({ head, title: head.branch }).commit, 'test', 'failed');
      expect(await forge.look([])).toEqual([]);
      const found = await forge.look(heads);
      expect(found.map((each) => [each?.title, each?.checks.state])).toEqual(
        heads.map(({ branch }) => [branch, 'failed']),
      );
      expect(world.requests).toHaveLength(1);
    });

    test("counts checks, and gives a failed one's log as plain text", async () => {
      const { world, project, forge, push } = await withForge(adapter);
      const head = push('rye');
      const { commit } = project.open({ head, title: 'Rye' });
      const checks = async () => (await forge.look([head]))[0]?.checks;
      expect(await checks()).toEqual({ state: 'none', passed: 0, total: 0, failed: [] });
      world.report(commit, 'lint', 'passed');
      world.report(commit, 'test', 'pending');
      expect(await checks()).toEqual({ state: 'pending', passed: 1, total: 2, failed: [] });
      world.report(commit, 'test', 'failed', 'baking\n\x1b[31mFAIL\x1b[0m crust.test.ts\n');
      const { state, failed } = (await checks()) ?? {};
      expect({ state, failed }).toMatchObject({ state: 'failed', failed: [{ name: 'test' }] });
      const log = await forge.logOf(failed[0]);
      expect(log).toContain('baking\nFAIL crust.test.ts');
      expect(log).not.toMatch(/##\[|section_|\d\d:\d\d:\d\d|\uFEFF/);
      world.report(commit, 'test', 'failed');
      expect((await checks())?.failed[0].id).not.toBe(failed[0].id);
      world.report(commit, 'test', 'passed');
      expect(await checks()).toEqual({ state: 'passed', passed: 2, total: 2, failed: [] });
    });

    test('tells the review and the merge state', async () => {
      const { project, forge, push } = await withForge(adapter);
      const states = [
        { review: 'none' },
        { review: 'approved', merge: 'conflicts' },
        { review: 'changes-requested', merge: 'behind' },
        { review: 'awaited', merge: 'blocked' },
        { review: 'none', merge: 'unknown' },
      ] as const;
      const heads = states.map((state, at) => project.open({ head: push(`loaf${at}`), title: 'Loaf', ...state }).head);
      expect(await forge.look(heads)).toMatchObject(states.map((state) => ({ merge: 'ready', ...state })));
    });

    test('merges only the commit that was named', async () => {
      const { project, forge, push } = await withForge(adapter);
      const pull = project.open({ head: push('rye'), title: 'Rye' });
      const [shown, base] = [pull.commit, project.tipOf('main')];
      push('rye');
      await expect(forge.merge(1, { commit: shown, method: 'squash' })).rejects.toThrow(Refusal);
      expect([pull.state, project.tipOf('main')]).toEqual(['open', base]);
      await forge.merge(1, { commit: pull.commit, method: 'squash' });
      expect([pull.state, project.bare.git('log', '-1', '--format=%P', 'main')]).toEqual(['merged', base]);
    });

    test('reads every page of threads, the oldest first', async () => {
      const { world, project, forge, push } = await withForge(adapter);
      const pull = project.open({ head: push('rye'), title: 'Rye' });
      const { commit } = pull;
      const spots = [
        { file: 'a.ts', line: 3, side: 'new' },
        {},
        { file: 'a.ts', line: 5, endLine: 8, side: 'new', isResolved: true },
        { file: 'a.ts', line: 2, side: 'old' },
        {},
        { file: 'a.ts' },
        {},
      ] as const;
      const [first] = spots.map((spot, at) => project.comment(pull, `Remark ${at}`, spot));
      for (const at of [1, 2, 3, 4]) project.reply(pull, first, `Reply ${at}`, 'maintainer');
      push('rye', project, { 'a.ts': lines(30) });
      world.pageSize = 2;
      const threads = await forge.threads(1);
      expect(threads).toMatchObject(
        spots.map((spot) => ({ isResolved: false, ...spot, ...('line' in spot && { commit }) })),
      );
      expect(threads.map(({ file, line }) => [file, line])).toEqual(spots.map((spot) => [spot.file, spot.line]));
      expect(threads.map(({ messages }) => messages[0].text)).toEqual(spots.map((_, at) => `Remark ${at}`));
      expect(threads[0].messages).toMatchObject(first.messages.map(({ author, text }) => ({ author, text })));
    });

    test('replies and resolves, and each changes the activity', async () => {
      const { project, forge, push } = await withForge(adapter);
      const pull = project.open({ head: push('rye'), title: 'Rye' });
      const thread = project.comment(pull, 'Why?', { file: 'a.ts', line: 3 });
      project.comment(pull, 'On the whole');
      const [onLine, onWhole] = await forge.threads(1);
      const activity = async () => (await forge.look([pull.head]))[0]?.activity;
      const seen = [await activity()];
      expect(await activity()).toBe(seen[0]);
      await forge.reply(1, onLine.id, AWKWARD);
      seen.push(await activity());
      await forge.resolve(1, onLine.id, true);
      seen.push(await activity());
      expect(thread).toMatchObject({ isResolved: true, messages: [{}, { author: 'user', text: AWKWARD }] });
      expect(new Set(seen).size).toBe(3);
      await forge.resolve(1, onLine.id, false);
      expect(thread.isResolved).toBe(false);
      await forge.reply(1, onWhole.id, 'Agreed');
      expect((await forge.threads(1)).at(-1)?.messages.at(-1)).toMatchObject({ author: 'user', text: 'Agreed' });
    });

    test('reads an issue and a pull request, and refuses what is not there', async () => {
      const { project, forge, fork, push, open } = await withForge(adapter);
      project.addIssue('Burnt', AWKWARD);
      const { head } = project.open({ head: push('rye', fork('other/shop')), title: 'Rye', body: 'Darker' });
      expect(await forge.topic(1)).toEqual({
        number: 1,
        title: 'Burnt',
        body: AWKWARD,
        isOpen: true,
        url: expect.stringMatching(/issues\/1$/),
      });
      const { pullRequest } = await forge.topic(2, 'pull-request');
      expect(pullRequest).toMatchObject({ head, base: 'main', commit: project.pull(2)?.commit });
      expect(project.bare.git('rev-parse', pullRequest.ref)).toBe(project.pull(2)?.commit);
      for (const asked of [() => forge.topic(9), () => forge.threads(9), () => open('bakery/gone').look([head])]) {
        const error = await asked().catch((thrown) => thrown);
        expect(error).toBeInstanceOf(Refusal);
        expect(error).not.toBeInstanceOf(ForgeTrouble);
      }
    });

    test.for([
      ['signed-out', /auth login/],
      ['rate-limited', /rate limit/i],
      ['offline', /connection|network/],
    ] as const)('says when it is %s, and works again afterwards', async ([kind, advice]) => {
      const { world, forge, push } = await withForge(adapter);
      const head = push('rye');
      world.trouble = kind;
      const trouble = await forge.look([head]).catch((thrown) => thrown);
      expect(trouble).toMatchObject({ kind, message: expect.stringMatching(advice) });
      if (kind === 'rate-limited') expect(trouble.retryAt).toBeGreaterThan(Date.now());
      world.trouble = undefined;
      expect(await forge.look([head])).toEqual([undefined]);
    });

    test('says how to install a missing tool, and does not run one that the checkout holds', async () => {
      const { sandbox, open } = await withForge(adapter);
      const forge = open(PROJECT, { dir: sandbox.bin, env: { ...sandbox.env, PATH: '.' } });
      sandbox.script(adapter.program, 'exit 0');
      await expect(forge.describe()).rejects.toMatchObject({
        kind: 'missing',
        message: expect.stringContaining('Install'),
      });
    });
  });
}
