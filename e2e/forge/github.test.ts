// What is GitHub's own, beyond the suite that every adapter passes.
import { describe, expect, test } from 'vitest';
import { ForgeTrouble } from '../../electron/forge/forge';
import { runTool } from '../../electron/forge/tool';
import { ADAPTERS, withForge } from './forge-rig';
import { PROJECT } from './hosted';

const adapters = ADAPTERS.filter(({ kind }) => kind === 'github');

for (const adapter of adapters) {
  describe.skipIf(!adapter.path)(adapter.name, () => {
    test('a look at 50 branches costs 4 points, and more than 100 take a second request', async () => {
      const { world, forge } = await withForge(adapter);
      const heads = (count: number) => Array.from({ length: count }, (_, at) => ({ path: PROJECT, branch: `b${at}` }));
      await forge.look(heads(50));
      expect(await forge.look(heads(101))).toHaveLength(101);
      expect(world.requests.map((line) => line.split('graphql ')[1])).toEqual([
        'Look, 4 points',
        'Look, 8 points',
        'Look, 1 points',
      ]);
    });

    test("a fork's pull request is found among many from branches of the same name, however the path is spelt", async () => {
      const { world, project, forge, fork, push } = await withForge(adapter);
      const own = fork('user/shop');
      const head = push('patch-1', own);
      project.open({ head, title: 'Mine' });
      own.open({ head, title: 'Within my fork' });
      for (const owner of ['a', 'b', 'c']) project.open({ head: push('patch-1', fork(`${owner}/shop`)), title: owner });
      world.pageSize = 2;
      const asked = [
        { ...head, path: 'User/SHOP' },
        { ...head, path: 'deleted/shop' },
      ];
      expect(await forge.look(asked)).toMatchObject([{ title: 'Mine' }, undefined]);
      expect(world.requests).toHaveLength(1);
    });

    test('a pull request is found when its branch has newer ones to other projects', async () => {
      const { project, forge, fork, push } = await withForge(adapter);
      const head = push('rye');
      project.open({ head, title: 'Here', review: 'approved' });
      for (const owner of ['a', 'b']) fork(`${owner}/shop`).open({ head, title: 'Elsewhere' });
      expect(await forge.look([head])).toMatchObject([{ title: 'Here', review: 'approved' }]);
    });

    test('statuses count with check runs, past the first page too, and have no log', async () => {
      const { world, project, forge, push } = await withForge(adapter);
      const { commit, head } = project.open({ head: push('rye'), title: 'Rye' });
      for (const name of ['a', 'b', 'c', 'd']) world.report(commit, name, 'passed');
      const status = Object.assign(world.report(commit, 'deploy', 'pending'), { isExternal: true });
      world.pageSize = 2;
      expect((await forge.look([head]))[0]?.checks).toEqual({ state: 'pending', passed: 4, total: 5, failed: [] });
      expect(world.requests).toHaveLength(1);
      status.state = 'failed';
      const [{ checks }] = await forge.look([head]);
      expect(checks).toMatchObject({ state: 'failed', passed: 4, total: 5, failed: [{ name: 'deploy' }] });
      expect(await forge.logOf(checks.failed[0])).toBeUndefined();
    });

    test('of two runs of one job only the later counts, and an expired log is none', async () => {
      const { world, project, forge, push } = await withForge(adapter);
      const { commit, head } = project.open({ head: push('rye'), title: 'Rye' });
      const first = world.report(commit, 'test', 'failed');
      const [{ checks }] = await forge.look([head]);
      const second = world.report(commit, 'test', 'passed');
      expect(await forge.logOf(checks.failed[0])).toBeUndefined();
      world.jobs.set(commit, [second, first]);
      expect((await forge.look([head]))[0]?.checks).toEqual({ state: 'passed', passed: 1, total: 1, failed: [] });
    });

    test("a merge that a rule blocks is never asked for, since an administrator's would go through", async () => {
      const { world, project, forge, push } = await withForge(adapter);
      const { commit } = project.open({ head: push('rye'), title: 'Rye', merge: 'blocked' });
      await expect(forge.merge(1, { commit, method: 'merge' })).rejects.toThrow('A rule of the repository');
      expect(world.requests.join()).not.toContain('MergePullRequest');
    });

    test("a review's summary is a thread on the whole, and an approval with no words is none", async () => {
      const { project, forge, push } = await withForge(adapter);
      const pull = project.open({ head: push('rye'), title: 'Rye' });
      for (const text of ['', 'Nearly there']) project.comment(pull, text, { isSummary: true });
      expect(await forge.threads(1)).toMatchObject([{ canResolve: false, messages: [{ text: 'Nearly there' }] }]);
    });

    test('an Enterprise server is asked under its own name, and named in the advice', async () => {
      const { world, open, push } = await withForge(adapter);
      const forge = open(PROJECT, { server: 'git.example.invalid' });
      const head = push('rye');
      const { url, commit } = await forge.open({ head, base: 'main', title: 'Rye', body: '', isDraft: false });
      world.report(commit, 'test', 'failed', 'burnt');
      const [{ checks }] = await forge.look([head]);
      expect(await forge.logOf(checks.failed[0])).toContain('burnt');
      expect(url).toBe(`https://git.example.invalid/${PROJECT}/pull/1`);
      expect(
        world.requests.filter((line) => !/ (git\.example\.invalid\/api|logs\.example\.invalid)\//.test(line)),
      ).toEqual([]);
      world.trouble = 'signed-out';
      await expect(forge.describe()).rejects.toThrow('gh auth login --hostname git.example.invalid');
    });

    test('a gh that has never been signed in says so', async () => {
      const { sandbox, forge } = await withForge(adapter);
      sandbox.write(`${sandbox.bin}/gh`, sandbox.read(`${sandbox.bin}/gh`).replace(/GH_(ENTERPRISE_)?TOKEN=\S+/g, ''));
      await expect(forge.describe()).rejects.toMatchObject({ kind: 'signed-out' });
    });

    test("the user's settings for colour, paging and debugging change nothing, and no text is on a command line", async () => {
      const { sandbox, project, open, push } = await withForge(adapter);
      const script = `${sandbox.bin}/gh`;
      sandbox.script('gh', `echo "$@" >> ${sandbox.root}/commands\n${sandbox.read(script)}`);
      const loud = { CLICOLOR_FORCE: '1', GH_FORCE_TTY: '80', GH_PAGER: 'false', PAGER: 'false', GH_DEBUG: 'api' };
      const forge = open(PROJECT, { env: { ...sandbox.env, ...loud } });
      await forge.open({ head: push('rye'), base: 'main', title: 'Secret recipe', body: 'Secret', isDraft: false });
      expect(project.pull(1)?.title).toBe('Secret recipe');
      expect(sandbox.read(`${sandbox.root}/commands`)).toMatch(/^(api --include graphql .* --input -\n){2}$/);
    });
  });
}

describe.skipIf(!adapters[0].path)('what a script in the place of gh prints', () => {
  const replying = (status: string, body: string): string =>
    `printf 'HTTP/2.0 ${status}\\r\\n\\r\\n%s' '${body}'; exit 1`;

  test.for([
    ['old', `echo 'unknown command "api" for "gh"' >&2; exit 1`],
    ['old', replying('200 OK', '{"errors":[{"message":"No such field","extensions":{"code":"undefinedField"}}]}')],
    ['offline', replying('502 Bad Gateway', '<html>')],
    ['offline', "echo 'error connecting to api.github.com' >&2; exit 1"],
    ['rate-limited', replying('403 Forbidden', '{"message":"You have exceeded a secondary rate limit."}')],
  ])('is %s for: %s', async ([kind, script]) => {
    const { sandbox, forge } = await withForge(adapters[0]);
    sandbox.script('gh', script);
    await expect(forge.describe()).rejects.toMatchObject({ kind });
  });

  test('a delay that GitHub names is heeded, and a refusal of one request is no trouble with the rest', async () => {
    const { sandbox, forge } = await withForge(adapters[0]);
    sandbox.script('gh', replying('429 Too Many Requests\\nRetry-After: 900', '{}'));
    const before = Date.now();
    expect((await forge.describe().catch((error) => error)).retryAt).toBeGreaterThanOrEqual(before + 900_000);
    sandbox.script('gh', replying('403 Forbidden', '{"message":"Resource protected by SAML enforcement."}'));
    const refusal = await forge.describe().catch((error) => error);
    expect(refusal).not.toBeInstanceOf(ForgeTrouble);
    expect(refusal.message).toBe('GitHub said: Resource protected by SAML enforcement.');
  });

  test('a tool that hangs is ended at its deadline', async () => {
    const { sandbox } = await withForge(adapters[0]);
    sandbox.script('gh', 'exec sleep 600');
    const hung = runTool('gh', [], { env: sandbox.env, dir: sandbox.project }, { timeoutMs: 100 });
    await expect(hung).rejects.toMatchObject({ kind: 'offline', message: expect.stringContaining('did not finish') });
  });
});
