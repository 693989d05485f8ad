import { join } from 'node:path';
import { DAY_MS } from '@shared/limits';
import { listFolder } from '../../system/files/files';
import { type Environment, homeFolderIn } from '../../system/processes/environment';

export const ROLLOUT_NAME = /^rollout-[\d-]{10}(?:T[\d-]{8})?-([0-9a-f-]{32,36})(_[\w-]+)?\.json(l|l\.zst)?$/;

export interface Rollout {
  threadId: string;
  path: string;
}

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeFolderIn(env), '.codex');
}

export function threadOfRollout(name: string): string | undefined {
  return ROLLOUT_NAME.exec(name)?.[1];
}

/** A thread id is a UUIDv7, which begins with the time of its making. */
function threadStartMs(id: string): number {
  return id[14] === '7' ? Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16) : 0;
}

/**
 * The rollouts of threads whose id starts with `prefix`, oldest first: a rewind starts another file.
 * Only the folders of the days since `sinceMs` are read, so older conversations cost nothing.
 */
export async function findRollouts(
  home: string,
  prefix: string,
  sinceMs: number = threadStartMs(prefix),
): Promise<Rollout[]> {
  // The folders are named in local time, which may be a day behind.
  const firstDay = new Date(Math.max(0, sinceMs - DAY_MS)).toISOString().slice(0, 10).split('-');
  const walk = async (parts: string[]): Promise<Rollout[]> => {
    const folder = join(home, 'sessions', ...parts);
    const entries = await listFolder(folder);
    if (parts.length === firstDay.length) {
      return entries
        .filter((name) => name.includes(prefix))
        .sort()
        .flatMap((name) => {
          const threadId = threadOfRollout(name);
          return threadId?.startsWith(prefix) ? { threadId, path: join(folder, name) } : [];
        });
    }
    const earliest = firstDay.slice(0, parts.length + 1).join('-');
    const recent = entries.sort().filter((name) => [...parts, name].join('-') >= earliest);
    return (await Promise.all(recent.map((name) => walk([...parts, name])))).flat();
  };
  return walk([]);
}

/** The whole id, of which the terminal title shows only the start. Undefined unless exactly one thread matches. */
export async function completeThreadId(home: string, prefix: string): Promise<string | undefined> {
  const locks = await listFolder(join(home, 'thread-writer-locks'));
  let ids = locks.filter((name) => name.startsWith(prefix) && name.endsWith('.lock')).map((name) => name.slice(0, -5));
  if (ids.length === 0) ids = (await findRollouts(home, prefix)).map(({ threadId }) => threadId);
  return new Set(ids).size === 1 ? ids[0] : undefined;
}
