import { join } from 'node:path';
import type { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import type { HostedProject, StandIn } from './world';

export const PROJECT = 'bakery/shop';

/**
 * Puts a repository on a stand-in forge, as its origin. Git reaches the forge's addresses as folders. With `fork`, that
 * is the origin, and the project is `upstream`.
 */
export function host(standIn: StandIn, sandbox: Sandbox, main: Repository, fork?: string) {
  const [folder, address] = [join(sandbox.root, 'forge'), `https://${standIn.server}/`];
  standIn.introduce(sandbox);
  main.git('config', `url.${folder}/.insteadOf`, address);
  const add = (path: string, parent?: HostedProject): HostedProject => {
    const bare = main.in(join(folder, `${path}.git`));
    main.git('clone', '--quiet', '--bare', '--single-branch', '--branch', 'main', '.', bare.dir);
    return standIn.world.addProject(path, bare, parent);
  };
  const project = add(PROJECT);
  if (fork) add(fork, project);
  main.git('remote', 'add', '-f', 'origin', `${address}${fork ?? PROJECT}.git`);
  if (fork) main.git('remote', 'add', '-f', 'upstream', `${address}${PROJECT}.git`);
  main.git('branch', '--quiet', '--set-upstream-to', fork ? 'upstream/main' : 'origin/main', 'main');
  let clones = 0;
  return {
    world: standIn.world,
    project,
    fork: (path: string): HostedProject => add(path, project),
    /** Someone else pushes a commit. */
    pushTo(to: HostedProject, branch: string, files: Record<string, string>): void {
      const theirs = main.in(join(sandbox.root, `theirs-${++clones}`));
      main.git('clone', '--quiet', '--branch', to.tipOf(branch) ? branch : 'main', to.bare.dir, theirs.dir);
      theirs.commit(files);
      theirs.git('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
    },
  };
}
