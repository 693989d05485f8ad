// Runs inside an agent.
import { readFileSync, rmSync } from 'node:fs';
import { describeCall, openingOf } from '../activity';
import type { Report } from './report';

type Told = Pick<Report, 'state' | 'detail' | 'limit' | 'turns' | 'wasInterrupted' | 'activity'>;

/** Follows the turns of one conversation by the agent's events. */
export class TurnState {
  turns = 0;
  isWorking = false;
  private wasInterrupted = false;
  private failure: Pick<Report, 'detail' | 'limit'> | undefined;
  private said: string | undefined;
  private readonly calls = new Map<string, string>();

  begin(): void {
    if (this.isWorking) return;
    [this.isWorking, this.wasInterrupted, this.failure] = [true, false, undefined];
  }

  /** A reply that follows a failure was a retry's. */
  reply(text: string): void {
    this.failure = undefined;
    if (text.trim()) this.said = openingOf(text);
  }

  beginCall(id: string, tool: string, input: unknown): void {
    this.calls.set(id, describeCall(tool, input));
  }

  endCall(id: string): void {
    this.calls.delete(id);
  }

  fail(detail: string, limit?: Report['limit']): void {
    this.failure = { detail, limit };
  }

  end(wasInterrupted: boolean): void {
    if (this.isWorking) this.turns++;
    [this.isWorking, this.wasInterrupted] = [false, wasInterrupted];
    if (wasInterrupted) this.failure = undefined;
    this.calls.clear();
  }

  get told(): Told {
    const { turns, wasInterrupted, said, failure } = this;
    const activity = { doing: [...this.calls.values()].at(-1), said };
    if (this.isWorking) return { state: 'working', turns, activity };
    return { state: failure ? 'error' : 'idle', ...failure, turns, wasInterrupted, activity };
  }
}

/** Gives the first prompt only once, though the extension is loaded again for each conversation. */
export function takeFirstPrompt(path: string | undefined): string | undefined {
  if (!path) return undefined;
  try {
    const prompt = readFileSync(path, 'utf8');
    rmSync(path);
    return prompt;
  } catch {
    return undefined;
  }
}

/** How many turns the launch has had, by the last report, which may be of another conversation. */
export function turnsReportedIn(path: string): number {
  try {
    return Number(JSON.parse(readFileSync(path, 'utf8')).turns) || 0;
  } catch {
    return 0;
  }
}
