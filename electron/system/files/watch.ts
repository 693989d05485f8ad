import { type FSWatcher, realpathSync, watch } from 'node:fs';
import { stat } from 'node:fs/promises';
import { coalesce } from '../scheduling';

/** Events can be missed (a network disk, no inotify watches left), and a path may not exist yet. */
const FALLBACK_POLL_MS = 3000;

const polled = new Set<() => void>();
let pollTimer: NodeJS.Timeout | undefined;

/** One timer for all, so that an idle app wakes once and not once a path. */
function pollSlowly(check: () => void): () => void {
  if (polled.size === 0) {
    pollTimer = setInterval(() => {
      for (const each of polled) each();
    }, FALLBACK_POLL_MS);
  }
  polled.add(check);
  return () => {
    if (polled.delete(check) && polled.size === 0) clearInterval(pollTimer);
  };
}

/**
 * Calls `onChange` when a file, or a folder's entries, change; with the entry's name when that is known.
 * It follows the path, so it survives the thing being created late or replaced. Watching begins a moment after the call,
 * so `onChange` is called then too. Returns a function that stops it.
 */
export function watchPath(path: string, onChange: (name?: string) => void): () => void {
  let watcher: FSWatcher | undefined;
  let watchedInode: number | undefined;
  let lastSeen: string | undefined;
  let isStopped = false;
  /** An event has reported the latest change already. */
  let isReported = false;

  const look = coalesce(async () => {
    const wasReported = isReported;
    isReported = false;
    const stats = await stat(path).catch(() => undefined);
    if (isStopped) return;
    const isAnother = stats?.ino !== watchedInode;
    if (!watcher || isAnother) {
      watcher?.close();
      [watcher, watchedInode] = [undefined, stats?.ino];
      try {
        // On Windows, watching a short name such as RUNNER~1 can abort the process.
        if (stats) watcher = watch(realpathSync.native(path), onEvent).on('error', () => {});
      } catch {
        // Polling goes on.
      }
    }
    const [before, seen] = [lastSeen, stats && `${stats.ino}:${stats.mtimeMs}:${stats.size}`];
    lastSeen = seen;
    if (isAnother || (seen !== before && !wasReported && !isReported)) onChange();
  });
  const onEvent = (_event: string, name: string | null): void => {
    isReported = true;
    void look();
    if (!name?.endsWith('.tmp')) onChange(name ?? undefined);
  };

  void look();
  const stopPolling = pollSlowly(() => void look());
  return () => {
    isStopped = true;
    stopPolling();
    watcher?.close();
  };
}

/** Calls `attempt` now and after each change under `paths` until it gives something; undefined on time-out or abort. */
export async function waitForFiles<T>(
  paths: string[],
  attempt: () => Promise<T | undefined>,
  signal: AbortSignal,
): Promise<T | undefined> {
  let changed = Promise.withResolvers<void>();
  const wake = (): void => changed.resolve();
  const stops = paths.map((path) => watchPath(path, wake));
  signal.addEventListener('abort', wake);
  try {
    for (;;) {
      const result = await attempt();
      if (result !== undefined || signal.aborted) return result;
      await changed.promise;
      changed = Promise.withResolvers();
    }
  } finally {
    signal.removeEventListener('abort', wake);
    for (const stop of stops) stop();
  }
}
