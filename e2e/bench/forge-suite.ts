// What following many pull requests costs the forge.
import { join } from 'node:path';
import { startGithub } from '../forge/github';
import { host, PROJECT } from '../forge/hosted';
import { App } from '../support/app';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import type { Result } from './results';
import { ask, timed } from './timing';

const PULL_REQUESTS = 50;

export async function forgeSuite(sandbox: Sandbox): Promise<Result[]> {
  const github = await startGithub();
  const main = Repository.at(join(sandbox.home, 'hosted'), sandbox.env, { 'a.ts': 'a\n' });
  const { world, project } = host(github, sandbox, main);
  const app = new App(sandbox);
  await app.launch();
  let dir = '';
  for (let at = 0; at < PULL_REQUESTS; at++) {
    const branch = `task-${at}`;
    const { id } = await ask(app, 'sessions.create', { agent: 'shell', dir: main.dir, worktree: branch });
    ({ dir } = await app.session(id));
    await ask(app, 'sessions.close', { id });
    main.in(dir).commit({ [branch]: 'its own\n' });
    main.git('push', '--quiet', 'origin', branch);
    project.open({ head: { path: PROJECT, branch }, title: branch });
  }
  await ask(app, 'pullRequests.refresh', { dir });
  const before = world.requests.length;
  const time = await timed(() => ask(app, 'pullRequests.refresh', { dir }));
  const requests = world.requests.length - before;
  const known = (await ask(app, 'app.state', undefined)).tasks.filter(({ pullRequest }) => pullRequest).length;
  await app.quit('--stop-agents');
  await github.close();
  if (known !== PULL_REQUESTS) throw new Error(`Only ${known} of ${PULL_REQUESTS} pull requests were found.`);
  return [
    { measure: `A look at ${PULL_REQUESTS} open pull requests`, unit: 'requests', value: requests, target: 1 },
    { measure: 'That look, with the stand-in’s own work', unit: 'ms', value: time },
  ];
}
