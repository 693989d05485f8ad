/** Runs tasks one at a time, in the order given. */
export class TaskQueue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }
}

/** Never runs `task` twice at once. Calls made during a run share one more run, which starts after it. */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  const queue = new TaskQueue();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= queue.run(() => {
      waiting = undefined;
      return task();
    });
    return waiting;
  };
}

/** Runs `task` once, `delayMs` after the first of any number of calls. */
export function batch(task: () => void, delayMs: number): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      task();
    }, delayMs);
  };
}

/** Remembers the latest results of a task by their keys. A failure is not remembered. */
export function remembering<T>(count: number): (key: unknown[], task: () => Promise<T>) => Promise<T> {
  const results = new Map<string, Promise<T>>();
  return (parts, task) => {
    const key = JSON.stringify(parts);
    const result = results.get(key) ?? task();
    results.delete(key);
    results.set(key, result);
    result.catch(() => results.delete(key));
    const [oldest = key] = results.keys();
    if (results.size > count) results.delete(oldest);
    return result;
  };
}

/** Milliseconds on a clock that all of this machine's processes share, and that is never set back. It restarts at a reboot. */
export function machineTime(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}
