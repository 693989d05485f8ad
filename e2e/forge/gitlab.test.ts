// What is particular to GitLab. `adapters.test.ts` has what holds for every forge.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ForgeTrouble } from '../../electron/forge/forge';
import { openGitlab } from '../../electron/forge/gitlab/gitlab';
import { writeFile } from '../support/agent-homes';
import { withForge } from './forge-rig';
import { type GitlabStandIn, startGitlab } from './gitlab';
import type { JobExtras, PullExtras } from './gitlab-graphql';
import { PROJECT } from './hosted';

const path = process.env.RECTO_TEST_GLAB;

async function withGitlab(): Promise<
  Awaited<ReturnType<typeof withForge>> & { standIn: GitlabStandIn; configure(text: string): void }
> {
  const standIn = await startGitlab();
  const start = async (): Promise<GitlabStandIn> => standIn;
  const rig = await withForge({ name: 'glab', kind: 'gitlab', program: 'glab', open: openGitlab, path, start });
  const configure = (text: string): void =>
    void writeFile(join(rig.sandbox.home, '.config/glab-cli/config.yml'), text, 0o600);
  return { ...rig, standIn, configure };
}

describe.skipIf(!path)('GitLab', () => {
  test('carries out no quick action in a description or a reply', async () => {
    const { project, forge, push } = await withGitlab();
    await forge.open({ head: push('rye'), base: 'main', title: 'Rye', body: '/merge\nor\r\n/close', isDraft: false });
    const [pull] = project.pulls;
    const thread = project.comment(pull, 'Which command?', { file: 'a.ts', line: 1 });
    await forge.reply(1, (await forge.threads(1))[0].id, 'This one:\n/MERGE now');
    expect(pull).toMatchObject({ state: 'open', body: '\\/merge\nor\n /close' });
    expect(thread.messages[1].text).toBe('This one:\n /MERGE now');
  });

  test("works in a subgroup, whatever the case of its path, and reads a fork's log in the fork", async () => {
    const { world, fork, push, open } = await withGitlab();
    const forge = open(fork('Bakery/north/ovens/shop').path.toLowerCase());
    const head = { ...push('rye', fork('user/mine/shop')), path: 'User/Mine/shop' };
    const { commit } = await forge.open({ head, base: 'main', title: 'Rye', body: '', isDraft: false });
    const { id } = world.report(commit, 'test', 'failed', 'burnt\n');
    const [check] = (await forge.look([head]))[0].checks.failed;
    expect(check.url).toBe(`https://gitlab.test/user/mine/shop/-/jobs/${id}`);
    expect(await forge.logOf(check)).toBe('burnt\n');
  });

  test.for(['git.bakery.test:8443', 'git.bakery.test'])(
    'reaches a server on a port, known to glab as %s',
    async (key) => {
      const { standIn, configure, open } = await withGitlab();
      configure(
        `hosts:\n  ${key}:\n    api_protocol: http\n    api_host: 127.0.0.1:${standIn.port}\n    token: made-up-token\n`,
      );
      expect(await open(PROJECT, { server: 'git.bakery.test:8443' }).describe()).toMatchObject({
        defaultBranch: 'main',
      });
      expect(standIn.world.requests).toEqual(['GET /api/v4/projects/bakery%2Fshop']);
    },
  );

  test('counts jobs as the pipeline does', async () => {
    const { world, project, forge, push } = await withGitlab();
    const pull = project.open({ head: push('rye'), title: 'Rye' });
    const checks = async () => (await forge.look([pull.head]))[0].checks;
    const report = (name: string, extras: JobExtras) =>
      Object.assign(world.report(pull.commit, name, 'failed'), extras);
    const pipelineIs = (pipelineStatus: PullExtras['pipelineStatus']) => Object.assign(pull, { pipelineStatus });

    pipelineIs('FAILED');
    const { failed } = await checks();
    expect(failed).toMatchObject([{ name: 'pipeline', url: expect.stringContaining('/-/pipelines/') }]);
    expect(await forge.logOf(failed[0])).toBeUndefined();

    pipelineIs(undefined);
    for (let at = 0; at < 150; at++) world.report(pull.commit, `part ${at}`, 'passed');
    report('audit', { allowFailure: true });
    report('deploy', { status: 'MANUAL' });
    expect(await checks()).toEqual({ state: 'passed', passed: 151, total: 151, failed: [] });
    pipelineIs('MANUAL');
    expect(await checks()).toMatchObject({ state: 'pending', passed: 151, total: 152 });

    pipelineIs(undefined);
    report('downstream', { isBridge: true });
    world.report(pull.commit, 'slow', 'pending');
    const running = await checks();
    expect(running).toMatchObject({ state: 'failed', total: 153, failed: [{ name: 'downstream' }] });
    expect(await forge.logOf(running.failed[0])).toBeUndefined();
  });

  test("pages past other people's branches of the same name, but not without end", async () => {
    const { world, project, forge, fork, push } = await withGitlab();
    const mine = project.open({ head: push('patch'), title: 'Mine' });
    const theirs = push('patch', fork('other/shop'));
    const addTheirs = (count: number): void => {
      for (let at = 0; at < count; at++) project.open({ head: theirs, title: 'Theirs' }).state = 'closed';
    };
    world.pageSize = 2;
    addTheirs(4);
    expect(await forge.look([mine.head])).toMatchObject([{ title: 'Mine' }]);
    addTheirs(6);
    world.requests.length = 0;
    await forge.look([mine.head]);
    expect(world.requests).toHaveLength(3);
  });

  test('merges only in a way that the project allows, and sends just the commit and whether to squash', async () => {
    const { standIn, project, forge, push } = await withGitlab();
    const { commit } = project.open({ head: push('rye'), title: 'Rye' });
    const sent: object[] = [];
    standIn.interpose = ({ method, body }) => void (method === 'PUT' && sent.push(body));
    project.mergeMethods = ['squash'];
    await expect(forge.merge(1, { commit, method: 'merge' })).rejects.toThrow('Choose squash.');
    project.mergeMethods = ['rebase'];
    expect((await forge.describe()).mergeMethods).toEqual(['rebase']);
    await forge.merge(1, { commit, method: 'rebase' });
    expect(sent).toEqual([{ sha: commit, squash: false }]);
  });

  test('does not take a lack of the right to merge for being signed out', async () => {
    const { standIn, project, forge, push } = await withGitlab();
    const { commit } = project.open({ head: push('rye'), title: 'Rye' });
    standIn.interpose = ({ method }) =>
      method === 'PUT' ? { status: 401, body: { message: '401 Unauthorized' } } : undefined;
    const error = await forge.merge(1, { commit, method: 'merge' }).catch((thrown) => thrown);
    expect(error.message).toContain('may not merge !1');
    expect(error).not.toBeInstanceOf(ForgeTrouble);
  });

  test('tells an issue from a merge request of the same number', async () => {
    const { project, forge, push } = await withGitlab();
    project.open({ head: push('rye'), title: 'Rye', isDraft: true });
    project.addIssue('Burnt', '').number = 1;
    expect(await forge.topic(1)).toMatchObject({ title: 'Burnt', body: '' });
    expect(await forge.topic(1, 'pull-request')).toMatchObject({ title: 'Rye', pullRequest: { base: 'main' } });
    await expect(forge.topic(2, 'pull-request')).rejects.toThrow('bakery/shop has no merge request !2.');
  });

  test('names each kind of trouble', async () => {
    const { standIn, sandbox, world, forge, push, configure } = await withGitlab();
    const head = push('rye');
    const troubleWith = (status: number, body: unknown, headers?: Record<string, string>): Promise<unknown> => {
      standIn.interpose = () => ({ status, body, headers });
      return forge.look([head]).catch(({ kind, message, retryAt }) => ({ kind, message, retryAt }));
    };
    const told = (kind: string | undefined, words: string): object => ({
      kind,
      message: expect.stringContaining(words),
    });
    const errors = [{ message: "Field 'detailedMergeStatus' doesn't exist on type 'MergeRequest'" }];
    expect(await troubleWith(200, { errors })).toMatchObject(told('old', 'administrator'));
    expect(await troubleWith(200, '<html>Sign in to the Wi-Fi')).toMatchObject(told('offline', 'other than GitLab'));
    expect(await troubleWith(503, 'Deploying')).toMatchObject(told('offline', 'status 503'));
    expect(await troubleWith(403, { error: 'insufficient_scope' })).toMatchObject(told(undefined, '"api" scope'));
    expect(await troubleWith(429, 'Retry later', { 'RateLimit-Reset': '4000000000' })).toMatchObject({ retryAt: 4e12 });
    standIn.interpose = undefined;
    await expect(forge.open({ head, base: 'gone', title: 'Rye', body: '', isDraft: false })).rejects.toThrow(
      'GitLab refused: target_branch does not exist.',
    );

    configure(`hosts:\n  gitlab.test:\n    api_protocol: http\n    api_host: 127.0.0.1:${standIn.port}\n`);
    world.requests.length = 0;
    await expect(forge.describe()).rejects.toMatchObject(told('signed-out', 'glab auth login --hostname gitlab.test'));
    expect(world.requests).toEqual([]);
    sandbox.script('glab', 'echo "unknown flag: --hostname" >&2; exit 1');
    await expect(forge.describe()).rejects.toMatchObject(told('old', 'Update it'));
  });
});
