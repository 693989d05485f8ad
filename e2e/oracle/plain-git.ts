import { spawnSync } from 'node:child_process';
import type { Repository } from '../support/repository';

/** What git prints, whether or not it succeeds. An agent's command may fail beside a write, and that is no fault. */
export function gitIn({ dir, env }: Repository, ...args: string[]): string {
  return spawnSync('git', args, { cwd: dir, env }).stdout?.toString() ?? '';
}
