import { EventEmitter } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { messageOf } from '@shared/errors';
import { RunStep } from '@shared/run';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, parseJson } from '../../system/files/files';
import { LineTail } from '../../system/files/line-tail';
import { readRange } from '../../system/files/lines';
import { logError } from '../../system/files/log';
import { watchPath } from '../../system/files/watch';
import type { Home } from '../../system/home/home';
import { batch, coalesce } from '../../system/scheduling';
import { isRunnerAlive, RunFiles, type RunRecord } from './run-files';

/** A runner that dies changes no file, so without this check its run would look live for ever. */
const LIVENESS_MS = 2000;
const STEPS_SHOWN = 500;
const PROMPT_BYTES_SHOWN = 20_000;

interface Followed {
  files: RunFiles;
  record?: RunRecord;
  isSeen: boolean;
  stop?(): void;
}

/** Follows every run by its files, whoever started it. */
export class RunBoard extends EventEmitter<{ change: [] }> {
  private readonly runs = new Map<string, Followed>();

  constructor(
    private readonly home: Home,
    private readonly warn: (message: string) => void,
  ) {
    super();
  }

  async load(): Promise<void> {
    await mkdir(this.home.path('runs'), { recursive: true, mode: 0o700 });
    watchPath(this.home.path('runs'), () => void this.list().catch(logError));
    await this.list();
  }

  /** The latest first. */
  get all(): RunRecord[] {
    return [...this.runs.values()]
      .flatMap(({ record }) => record ?? [])
      .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  get liveCount(): number {
    return [...this.runs.values()].filter(({ record }) => record && !record.result).length;
  }

  /** The runs that have finished and have not been looked at. */
  get unseen(): RunRecord[] {
    return [...this.runs.values()].flatMap(({ record, isSeen }) => (record?.result && !isSeen ? record : []));
  }

  get(id: string): Followed & { record: RunRecord } {
    const run = this.runs.get(id);
    if (!run?.record) throw new Error(`There is no run "${id}".`);
    return run as Followed & { record: RunRecord };
  }

  async progress(id: string): Promise<{ prompt: string; steps: RunStep[]; isCut: boolean }> {
    const { files } = this.get(id);
    const lines = await new LineTail(files.file('steps.jsonl')).read();
    const prompt = readRange(files.promptFile('task'), 0, PROMPT_BYTES_SHOWN);
    return {
      prompt: prompt.toString() + (prompt.length === PROMPT_BYTES_SHOWN ? '…' : ''),
      steps: lines.slice(-STEPS_SHOWN).flatMap((line) => parseJson(line, RunStep) ?? []),
      isCut: lines.length > STEPS_SHOWN,
    };
  }

  async markSeen(id: string): Promise<void> {
    const run = this.get(id);
    if (run.isSeen || !run.record.result) return;
    run.isSeen = true;
    this.emit('change');
    await writeAtomically(run.files.file('seen'), '', { durable: false });
  }

  /** The run's conversation and its page stay. */
  async remove(id: string): Promise<void> {
    const { files, record } = this.get(id);
    if (!record.result) throw new Error('Stop the run first.');
    await rm(files.root, { recursive: true });
    await this.list();
  }

  readonly list: () => Promise<void> = coalesce(async () => {
    const all = await RunFiles.all(this.home);
    for (const [id, { stop }] of this.runs) {
      if (all.some((files) => files.id === id)) continue;
      stop?.();
      this.runs.delete(id);
    }
    for (const files of all) if (!this.runs.has(files.id)) await this.follow(files);
    this.emit('change');
  });

  private async follow(files: RunFiles): Promise<void> {
    const run: Followed = { files, isSeen: await exists(files.file('seen')) };
    this.runs.set(files.id, run);
    const look = coalesce(async () => {
      try {
        run.record = await files.current(this.warn);
        if (run.record?.result) run.stop?.();
      } catch (error) {
        run.stop?.();
        this.warn(messageOf(error));
      }
      this.emit('change');
    });
    const stopWatching = watchPath(
      files.root,
      batch(() => void look(), 100),
    );
    const timer = setInterval(() => run.record && !isRunnerAlive(run.record) && void look(), LIVENESS_MS);
    run.stop = () => {
      stopWatching();
      clearInterval(timer);
    };
    await look();
  }
}
