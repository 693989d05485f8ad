// An adapter, its real tool and a stand-in forge with one project, and no core.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Forge, Head, Project } from '../../electron/forge/forge';
import { openGithub } from '../../electron/forge/github/github';
import { openGitlab } from '../../electron/forge/gitlab/gitlab';
import type { Tool } from '../../electron/forge/tool';
import { lines, Repository } from '../support/repository';
import { Sandbox } from '../support/sandbox';
import { GH_PATHS, startGithub } from './github';
import { startGitlab } from './gitlab';
import { PROJECT } from './hosted';
import type { HostedProject, StandIn } from './world';

interface Adapter {
  name: string;
  kind: Project['kind'];
  program: string;
  /** Of the real tool. Without one, its tests are skipped. */
  path?: string;
  start(): Promise<StandIn>;
  open(project: Project, tool: Tool): Forge;
}

const github = { kind: 'github', program: 'gh', open: openGithub } as const;
export const ADAPTERS: Adapter[] = [
  { ...github, name: 'the current gh', path: GH_PATHS.current, start: () => startGithub('current') },
  { ...github, name: "Debian's gh", path: GH_PATHS.old, start: () => startGithub('old') },
  {
    name: 'glab',
    kind: 'gitlab',
    program: 'glab',
    open: openGitlab,
    path: process.env.RECTO_TEST_GLAB,
    start: startGitlab,
  },
];

export async function withForge(adapter: Adapter) {
  const sandbox = new Sandbox('http://127.0.0.1:9', undefined);
  const standIn = await adapter.start();
  onTestFinished(async () => {
    await standIn.close();
    await sandbox.dispose();
  });
  standIn.introduce(sandbox);
  const { world } = standIn;
  const clone = Repository.at(sandbox.project, sandbox.env, { 'a.ts': lines(20) });
  const add = (path: string, parent?: HostedProject): HostedProject => {
    const bare = clone.in(join(sandbox.root, 'forge', path));
    clone.git('clone', '--quiet', '--bare', '--single-branch', '--branch', 'main', '.', bare.dir);
    return world.addProject(path, bare, parent);
  };
  const project = add(PROJECT);
  const open = (path: string, { server = standIn.server, ...tool }: Partial<Tool & Project> = {}): Forge =>
    adapter.open({ kind: adapter.kind, server, path }, { env: sandbox.env, dir: clone.dir, ...tool });
  return {
    sandbox,
    world,
    project,
    open,
    forge: open(PROJECT),
    fork: (path: string): HostedProject => add(path, project),
    /** Pushes one more commit to a branch. */
    push(
      branch: string,
      to: HostedProject = project,
      files = { 'b.ts': `${world.nextId()}\n` } as Record<string, string>,
    ): Head {
      clone.git('checkout', '--quiet', '--detach', to.tipOf(branch) ?? 'main');
      clone.commit(files);
      clone.git('push', '--quiet', to.bare.dir, `HEAD:refs/heads/${branch}`);
      return { path: to.path, branch };
    },
  };
}
