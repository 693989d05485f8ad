import { findProgram } from '../system/processes/programs';
import type { Checkout } from './checkout';

/** Where git itself would push this branch. */
export async function remoteFor({ look, settings }: Checkout, branch: string): Promise<string | undefined> {
  const remotes = await look.lines(['remote']);
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`];
  return [...keys.map((key) => settings.get(key)), 'origin', remotes[0]].find((name) => name && remotes.includes(name));
}

export function findGh({ env, root }: Checkout): Promise<string | undefined> {
  return findProgram('gh', env, root);
}
