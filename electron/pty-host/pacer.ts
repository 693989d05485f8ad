import type { IPty } from 'node-pty';

/** The user counts as typing for this long after a key. */
const TYPING_MS = 1000;
/** Meanwhile, another terminal that takes WORK_MS to parse within WINDOW_MS counts as a flood, and is paused for REST_MS. */
const WORK_MS = 1;
const WINDOW_MS = 12;
const REST_MS = 40;

type Program = Pick<IPty, 'pause' | 'resume'>;

/** Slows floods while the user types in another terminal, so that a core is free for the key and its echo. */
export class Pacer {
  private typing: { into: Program; at: number } | undefined;
  private readonly periods = new WeakMap<Program, { since: number; worked: number }>();

  noteKey(into: Program): void {
    this.typing = { into, at: performance.now() };
  }

  isHoldingBack(program: Program): boolean {
    return this.typing !== undefined && this.typing.into !== program && performance.now() - this.typing.at <= TYPING_MS;
  }

  /** Call after parsing a program's output, with the time at which that began. */
  noteWork(program: Program, began: number): void {
    if (!this.isHoldingBack(program)) return;
    let period = this.periods.get(program);
    if (!period || began - period.since > WINDOW_MS) {
      period = { since: began, worked: 0 };
      this.periods.set(program, period);
    }
    period.worked += performance.now() - began;
    if (period.worked < WORK_MS) return;
    this.periods.delete(program);
    program.pause();
    setTimeout(() => program.resume(), REST_MS);
  }
}
