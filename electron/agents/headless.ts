import type { Entry } from '@shared/history';
import type { Denial, RunMetrics, RunOptions } from '@shared/run';
import { addCosts, addTokens, NO_TOKENS, type Tokens } from '@shared/usage';
import type { Environment } from '../system/processes/environment';

export interface HeadlessContext {
  runId: string;
  options: RunOptions;
  env: Environment;
}

/** One start of the agent: the first, or a resume for the wrap-up or after a usage limit. */
export interface PartContext {
  promptFile: string;
  title: string;
  timeLimitMs: number;
  /** Absent for the first. */
  resumes?: string;
}

export interface Failure {
  outcome: 'limit' | 'auth' | 'error';
  message: string;
  resetsAt?: string;
}

/** How a part ended, by the agent's own events; undefined if they do not say. */
export type Ending = 'ok' | Failure | undefined;

export interface PartCommand {
  args: string[];
  env?: Record<string, string>;
  /** If not, the prompt goes on stdin. */
  namesPromptFile?: boolean;
}

export type Metrics = Omit<RunMetrics, 'durationMs' | 'partial' | 'tokens'> & { tokens?: Tokens };

/** The figures with one more response. */
export function withResponse(metrics: Metrics, used: Tokens & { model?: string; costUsd?: number }): Metrics {
  const { tokens = NO_TOKENS, costUsd, turns = 0 } = metrics;
  return {
    model: used.model ?? metrics.model,
    tokens: addTokens(tokens, used),
    costUsd: addCosts(costUsd, used.costUsd),
    turns: turns + 1,
  };
}

/** Runs an agent without its interface, and adds up what its events say over all the parts of one run. */
export abstract class HeadlessRun {
  conversationId: string | undefined;
  /** The last thing that it said. */
  text = '';
  abstract readonly denied: Denial[];
  abstract readonly metrics: Metrics;
  /** It has used a subagent whose spending is not in `metrics`. */
  hasUncountedSubagent = false;
  /** A failure that the agent is sitting out in silence. If nothing else happens for `patienceMs`, it stands. */
  stalled: (Failure & { patienceMs: number }) | undefined;

  constructor(protected readonly context: HeadlessContext) {}

  abstract command(part: PartContext): PartCommand;
  /** Gives the steps that the event shows. */
  abstract read(event: Record<string, unknown>): Entry[];
  readErrorLine?(line: string): void;
  abstract finish(): Promise<Ending>;
}

export function outcomeOfStatus(status: number | undefined): Failure['outcome'] {
  if (status === 429) return 'limit';
  return status === 401 || status === 403 ? 'auth' : 'error';
}

/** The agent's time-out for a shell command: never below the run's limit, nor below what it was. */
export function raisedTimeout(limitMs: number, current: string | undefined, defaultMs: number): string {
  return String(Math.max(limitMs, Number(current) || defaultMs));
}
