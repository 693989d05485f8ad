import { type FSWatcher, statSync, watch } from 'node:fs';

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
 * It follows the path, so it survives the thing being created late or replaced. Returns a function that stops it.
 */
export function watchPath(path: string, onChange: (name?: string) => void): () => void {
  let watcher: FSWatcher | undefined;
  let watchedInode: number | undefined;
  let lastSeen: string | undefined;

  /** Returns whether it differs from the last look. */
  const look = (): boolean => {
    let stats: ReturnType<typeof statSync>;
    try {
      stats = statSync(path, { throwIfNoEntry: false });
      if (!watcher || Number(stats?.ino) !== watchedInode) {
        watcher?.close();
        watcher = undefined;
        watchedInode = Number(stats?.ino);
        if (stats) watcher = watch(path, onEvent).on('error', () => {});
      }
    } catch {
      // Polling goes on.
    }
    const seen = stats && `${stats.ino}:${stats.mtimeMs}:${stats.size}`;
    const differs = seen !== lastSeen;
    lastSeen = seen;
    return differs;
  };
  const onEvent = (_event: string, name: string | null): void => {
    look();
    if (!name?.endsWith('.tmp')) onChange(name ?? undefined);
  };

  look();
  const stopPolling = pollSlowly(() => look() && onChange());
  return () => {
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
  let wake = (): void => {};
  const stops = paths.map((path) => watchPath(path, () => wake()));
  const onAbort = (): void => wake();
  signal.addEventListener('abort', onAbort);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const result = await attempt();
      if (result !== undefined || signal.aborted) return result;
      await changed;
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    for (const stop of stops) stop();
  }
}
