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

/** Milliseconds on a clock that all of this machine's processes share, and that is never set back. It restarts at a reboot. */
export function machineTime(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}
