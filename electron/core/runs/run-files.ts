import { join } from 'node:path';
import { UsageError } from '@shared/errors';
import { isId } from '@shared/ids';
import type { ConversationRef } from '@shared/page';
import { RunResult, RunSummary } from '@shared/run';
import { z } from 'zod';
import { writeAtomically } from '../../system/files/atomic-file';
import { listFolder } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { StoredFormat } from '../../system/files/stored-file';
import { readStored, writeStored } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { isStillRunning } from '../../system/processes/identity';
import { endProcessTree } from '../../system/processes/process-tree';

export const RunRecord = z.looseObject({
  ...RunSummary.shape,
  /** The process that holds the run's timer. */
  runner: z.object({ pid: z.int().positive(), started: z.string().optional() }),
  homeVariables: z.record(z.string(), z.string().nullable()).default({}),
  /** What the result would be if nothing more were heard. */
  soFar: RunResult.optional(),
});
export type RunRecord = z.infer<typeof RunRecord>;

const FORMAT: StoredFormat<RunRecord> = { version: 1, schema: RunRecord };
const CRASHED = 'The run’s process died before it had finished, in a crash or a shutdown.';

type RunFile = 'run.json' | 'events.jsonl' | 'steps.jsonl' | 'stderr.log' | 'stop' | 'seen' | 'prompt';

export function summaryOfRun({ id, title, options, startedAt, phase, endsAt, result, page }: RunRecord): RunSummary {
  return { id, title, options, startedAt, phase, endsAt: result ? undefined : endsAt, result, page };
}

export function isRunnerAlive({ runner, startedAt }: RunRecord): boolean {
  return isStillRunning({ ...runner, seenAt: Date.parse(startedAt) });
}

/** One run's files. Its runner writes the record for as long as it lives. */
export class RunFiles {
  readonly root: string;

  constructor(
    readonly home: Home,
    readonly id: string,
  ) {
    if (!isId(id)) throw new UsageError(`"${id}" is not the id of a run.`);
    this.root = home.path('runs', id);
  }

  static async all(home: Home): Promise<RunFiles[]> {
    return (await listFolder(home.path('runs'))).filter(isId).map((id) => new RunFiles(home, id));
  }

  file(name: RunFile): string {
    return join(this.root, name);
  }

  /** In a folder of its own, which an agent can be given without the run's other files. */
  promptFile(name: 'task' | 'wrap-up' | 'continue'): string {
    return join(this.file('prompt'), `${name}.txt`);
  }

  /** In the environment of all that the agent starts, so that processes which leave its tree can still be ended. */
  get marker(): string {
    return `RECTO_RUN=${this.id}`;
  }

  read(warn: (message: string) => void = logError): Promise<RunRecord | undefined> {
    return readStored(this.file('run.json'), FORMAT, warn);
  }

  write(record: RunRecord): Promise<void> {
    return writeStored(this.file('run.json'), FORMAT, record);
  }

  /** The record. If the runner has died, this first ends what it left running and records the crash. */
  async current(warn?: (message: string) => void): Promise<RunRecord | undefined> {
    const seen = await this.read(warn);
    if (!seen || seen.result || isRunnerAlive(seen)) return seen;
    // The run may have finished between the two looks.
    const record = await this.read(warn);
    if (!record || record.result) return record;
    await endProcessTree({ marker: this.marker });
    const { text = '', conversationId = null, denied = [], metrics = { durationMs: 0 } } = record.soFar ?? {};
    const result: RunResult = {
      id: this.id,
      outcome: 'error',
      text,
      conversationId,
      denied,
      metrics: { ...metrics, partial: true },
      error: CRASHED,
      crashed: true,
    };
    const ended: RunRecord = { ...record, phase: 'finished', result, soFar: undefined };
    await this.write(ended);
    return ended;
  }

  /** A file, not a signal: Windows has none that a process can catch. */
  requestStop(): Promise<void> {
    return writeAtomically(this.file('stop'), '', { durable: false });
  }
}

/** The id of a run that has this conversation now. It may have no agent process, while it waits for the quota. */
export async function runHolding(home: Home, { agent, id }: ConversationRef): Promise<string | undefined> {
  for (const files of await RunFiles.all(home)) {
    const record = await files.read().catch(() => undefined);
    if (record?.options.agent === agent && record.soFar?.conversationId === id && isRunnerAlive(record))
      return record.id;
  }
  return undefined;
}
