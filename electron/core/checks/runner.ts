import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import type { CheckState } from '@shared/check';
import { messageOf } from '@shared/errors';
import pLimit from 'p-limit';
import type { Excerpt } from '../../formats/log-excerpt';
import { writeAtomically } from '../../system/files/atomic-file';
import { checkFolder, listFolder } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { readListeners } from '../../system/processes/listening-ports';
import { endProcessTree } from '../../system/processes/process-tree';
import { CHECK_VARIABLE, type Job, markerOf, type Report } from './job';
import { Logs } from './logs';
import { CheckProcesses } from './processes';

/** Above the tasks' ports, and below those that systems hand out. */
const FIRST_PORT = 32_010;
const LAST_PORT = 32_750;
const PORTS_EACH = 10;
/** A shell's codes for a program that cannot be run, and for one that is not there. */
const SHELL_REFUSALS = process.platform === 'win32' ? [9009] : [126, 127];
const NO_SUCH_SCRIPT =
  /Missing script:|Command "\S+" not found|No rule to make target [`'][^']+'\.|no makefile found|Could not read package\.json|is not recognized as an internal/;
const SHORT_LOG_BYTES = 2000;

/** A terminal's variables, with nothing that would wait for a key. */
const UNATTENDED = { TERM: 'xterm-256color', PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' };

interface Parts {
  home: Home;
  settings: { current: { checkMinutes: number } };
  environmentIn(dir: string): Promise<Environment>;
}

export interface RunRequest {
  /** Any folder. The command gets the variables that the user's shell has there. */
  dir: string;
  command: string;
  /** Laid over the folder's own. */
  env?: Environment;
  signal?: AbortSignal;
  /** Is called when it leaves the queue, and the command starts once this has resolved. */
  onStart?(hasWaited: boolean): Promise<void> | void;
}

export interface Outcome {
  state: Exclude<CheckState, 'queued' | 'running'> | 'cancelled';
  seconds: number;
  exitCode?: number;
  /** The line of the log that says most of a failure, or why the command did not run to its end. */
  headline?: string;
  /** The part of the log that matters, unless it was cancelled. */
  excerpt?: Excerpt;
}

export interface Run {
  /** Its log's id too. */
  id: string;
  /** Resolves once all its processes have ended. It never rejects. */
  outcome: Promise<Outcome>;
}

/** Runs commands as checks: a few at a time, at low priority, each with ports of its own and a time limit. */
export class Runner {
  readonly logs: Logs;
  readonly processes: CheckProcesses;
  private readonly limit = pLimit(Math.max(1, Math.floor(availableParallelism() / 4)));
  private readonly ports = new Set<number>();
  private readonly leftoversEnded: Promise<void>;

  constructor(private readonly parts: Parts) {
    this.logs = new Logs(parts.home.path('checks', 'logs'));
    this.processes = new CheckProcesses(parts.home);
    this.leftoversEnded = this.endLeftovers().catch(logError);
  }

  run(request: RunRequest): Run {
    const id = this.logs.newId();
    const { signal } = request;
    const cancelled: Outcome = { state: 'cancelled', seconds: 0 };
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const leaveQueue = (): void => resolve(cancelled);
    signal?.addEventListener('abort', leaveQueue);
    this.logs.live.add(id);
    const mustWait = this.limit.activeCount + this.limit.pendingCount >= this.limit.concurrency;
    void this.limit(async () => {
      signal?.removeEventListener('abort', leaveQueue);
      if (signal?.aborted) return resolve(cancelled);
      const outcome = await this.carryOut(id, request, mustWait)
        .then((report) => this.outcomeOf(id, report))
        .catch((error: unknown): Outcome => ({ state: 'not-started', seconds: 0, headline: messageOf(error) }));
      resolve(signal?.aborted ? { ...cancelled, seconds: outcome.seconds } : outcome);
    });
    return { id, outcome: promise.finally(() => this.logs.live.delete(id)) };
  }

  private async carryOut(
    id: string,
    { dir, command, env, signal, onStart }: RunRequest,
    hasWaited: boolean,
  ): Promise<Report> {
    const { home, settings, environmentIn } = this.parts;
    await Promise.all([checkFolder(dir), this.leftoversEnded]);
    // Started first, so that it loads while the shell is asked for its variables.
    const { give, stop, said } = this.processes.take();
    signal?.addEventListener('abort', stop);
    const note = home.path('checks', 'running', id);
    let port = 0;
    try {
      const [own, { ports: inUse }] = await Promise.all([
        environmentIn(dir),
        readListeners(),
        onStart?.(hasWaited),
        this.logs.prepare(),
        writeAtomically(note, '', { durable: false }),
      ]);
      port = this.takePorts(inUse);
      const job: Job = {
        id,
        dir,
        command,
        env: { ...own, ...UNATTENDED, ...env, RECTO_PORT: String(port), [CHECK_VARIABLE]: id },
        logPath: this.logs.pathOf(id),
        timeoutMs: settings.current.checkMinutes * 60_000,
      };
      if (signal?.aborted) stop();
      else give(job);
      const report = await said;
      if (report) return report;
      await endProcessTree({ marker: markerOf(id), endApplications: true });
      throw new Error('The process that Recto runs a check with was ended from outside.');
    } finally {
      stop();
      signal?.removeEventListener('abort', stop);
      this.ports.delete(port);
      await rm(note, { force: true });
    }
  }

  private takePorts(inUse: number[]): number {
    const isTaken = (first: number): boolean =>
      this.ports.has(first) || inUse.some((each) => each >= first && each < first + PORTS_EACH);
    let port = FIRST_PORT;
    while (port < LAST_PORT && isTaken(port)) port += PORTS_EACH;
    this.ports.add(port);
    return port;
  }

  private async outcomeOf(id: string, { ending, excerpt = { text: '' } }: Report): Promise<Outcome> {
    if (ending.kind === 'not-started') return { state: 'not-started', seconds: 0, headline: ending.reason };
    const { seconds } = ending;
    if (ending.kind === 'stopped') return { state: 'cancelled', seconds };
    if (ending.kind === 'exited' && ending.code === 0) return { state: 'passed', seconds, exitCode: 0, excerpt };
    await this.logs.keepExcerpt(id, excerpt.text);
    if (ending.kind !== 'exited') {
      const minutes = this.parts.settings.current.checkMinutes;
      const headline =
        ending.kind === 'watching'
          ? 'It was waiting for files to change, and would never have ended. Give a command that runs once.'
          : `It was ended after ${minutes} ${minutes === 1 ? 'minute' : 'minutes'}, which is the limit in the settings.`;
      return { state: 'timed-out', seconds, headline, excerpt };
    }
    const { code, signal } = ending;
    const isShort = excerpt.text.length < SHORT_LOG_BYTES;
    const refusal = isShort && excerpt.text.split('\n').find((line) => NO_SUCH_SCRIPT.test(line));
    // After a long log, it is one step of the check that has not found its program.
    const isRefused = refusal || (isShort && SHELL_REFUSALS.includes(code ?? 0));
    const headline = refusal || (signal ? `It was ended by ${signal}.` : excerpt.headline);
    return { state: isRefused ? 'not-started' : 'failed', seconds, exitCode: code ?? undefined, headline, excerpt };
  }

  /** A check's own process ends it when the core dies. This is for when both were killed. */
  private async endLeftovers(): Promise<void> {
    const folder = this.parts.home.path('checks', 'running');
    for (const id of await listFolder(folder)) {
      await endProcessTree({ marker: markerOf(id), endApplications: true });
      await rm(this.parts.home.path('checks', 'running', id), { force: true });
    }
  }
}
