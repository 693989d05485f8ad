import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * A virtual display for one worker, so that no other test and no user shares its focus or its clipboard.
 * Undefined where there is no X.
 */
export async function startDisplay(...flags: string[]): Promise<{ name: string; stop(): void } | undefined> {
  if (process.platform !== 'linux') return undefined;
  const args = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset', ...flags];
  const xvfb = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(xvfb.stdout, 'data');
  return { name: `:${String(number).trim()}`, stop: () => xvfb.kill() };
}
