import { LineTail } from '../../system/files/line-tail';
import { watchPath } from '../../system/files/watch';
import { RolloutSummary } from './rollout-summary';
import { findRollouts } from './storage';

/** Follows one thread's rollout, which appears at the first prompt and is succeeded by another after a rewind. */
export class FollowedThread {
  readonly summary = new RolloutSummary();
  private tail: LineTail | undefined;
  private stopWatching: (() => void) | undefined;
  private searchedAt: number | undefined;

  constructor(
    private readonly home: string,
    readonly id: string,
    private readonly onChange: () => void,
  ) {}

  get hasRollout(): boolean {
    return this.tail !== undefined;
  }

  /** Looks for a newer file, then reads on. */
  async search(): Promise<void> {
    const now = Date.now();
    // If the clock was set back, a new file is in the folder of an earlier day.
    const since = this.searchedAt && Math.min(this.searchedAt, now);
    this.searchedAt = now;
    const rollouts = await findRollouts(this.home, this.id, since);
    const known = rollouts.findIndex(({ path }) => path === this.tail?.path);
    for (const { path } of rollouts.slice(known + 1)) {
      await this.read();
      this.tail = new LineTail(path);
      this.stopWatching?.();
      this.stopWatching = watchPath(path, this.onChange);
    }
    await this.read();
  }

  async read(): Promise<void> {
    if (this.tail?.path.endsWith('.jsonl')) for (const line of await this.tail.read()) this.summary.read(line);
  }

  dispose(): void {
    this.stopWatching?.();
  }
}
