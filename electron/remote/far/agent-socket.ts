// Each connection forwards the user's ssh agent at a new path, and a session keeps the path that it started with. So
// sessions are given a link, which each connection points at its own. The link exists only if the core was given it.
import { lstatSync } from 'node:fs';
import { rename, rm, symlink } from 'node:fs/promises';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';

const forwarded = process.env.SSH_AUTH_SOCK;

function linkIn(home: Home): string {
  return home.path('run', 'agent.sock');
}

/** Whether this connection brings an agent that a running core cannot pass on, since it was started without one. */
export function bringsFirstAgent(home: Home): boolean {
  return Boolean(forwarded) && !lstatSync(linkIn(home), { throwIfNoEntry: false });
}

export async function linkToAgent(home: Home): Promise<void> {
  if (!forwarded) return;
  const next = home.path('run', `agent-${process.pid}`);
  await rm(next, { force: true });
  await symlink(forwarded, next);
  await rename(next, linkIn(home));
}

/** For a core that is about to start. With no agent the variable stays unset, or start-up files would not start their own. */
export async function agentVariables(home: Home): Promise<Environment> {
  await (forwarded ? linkToAgent(home) : rm(linkIn(home), { force: true }));
  return forwarded ? { SSH_AUTH_SOCK: linkIn(home) } : {};
}
