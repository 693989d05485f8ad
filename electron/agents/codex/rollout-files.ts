import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Id } from '@shared/ids';
import { z } from 'zod';
import { Glance } from '../jsonl-glance';
import { lenient } from '../reported-values';
import { EarlyHeader, isDocument } from './early-rollouts';
import { ROLLOUT_NAME } from './storage';

const Meta = z.object({
  type: z.literal('session_meta'),
  ordinal: z.number().catch(0),
  payload: z.object({
    cwd: lenient(z.string()),
    timestamp: lenient(z.string()),
    forked_from_id: lenient(Id),
    parent_thread_id: lenient(Id),
    agent_path: lenient(z.string()),
    history_mode: lenient(z.string()),
    source: lenient(z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: Id }) }) })),
    history_base: lenient(z.object({ thread_id: Id, end_ordinal_exclusive: z.number() })),
  }),
});

export interface RolloutFile {
  threadId: string;
  /** A rewind's file has an id of its own, after the thread's. Empty for a thread's first file. */
  rewindId: string;
  path: string;
  size: number;
  mtimeMs: number;
  isArchived: boolean;
  /** The file's first line. Absent if that cannot be read, or the rollout has the early format. */
  meta?: z.infer<typeof Meta>;
  /** In a format from before September 2025, which Codex itself no longer manages. */
  isEarly?: boolean;
}

type Head = Pick<RolloutFile, 'meta' | 'isEarly'>;

function headOf(record: unknown): Head | undefined {
  const meta = Meta.safeParse(record).data;
  if (meta) return { meta };
  return EarlyHeader.safeParse(record).success ? { isEarly: true } : undefined;
}

/** The part of a file that a thread's history takes in. */
export interface Stretch {
  file: RolloutFile;
  endOrdinal: number;
}

/** Every rollout of a Codex home, by thread and oldest first. */
export class RolloutFiles {
  byThread = new Map<string, RolloutFile[]>();
  /** A cache, which is safe because a rollout's first line never changes. */
  private readonly heads = new Map<string, Head | undefined>();

  constructor(private readonly home: string) {}

  async refresh(): Promise<void> {
    const files = new Map<string, RolloutFile>();
    for (const top of ['archived_sessions', 'sessions']) {
      const folder = join(this.home, top);
      for (const name of existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : []) {
        const path = join(folder, name);
        const [, threadId, suffix = ''] = ROLLOUT_NAME.exec(basename(name)) ?? [];
        const entry = threadId && statSync(path, { throwIfNoEntry: false });
        // While Codex packs a file, both copies are there.
        if (!threadId || !entry || files.has(path.replace(/\.zst$/, ''))) continue;
        const { size, mtimeMs } = entry;
        const head = await this.readHead(path, size);
        files.set(path, {
          threadId,
          rewindId: suffix.slice(1),
          path,
          size,
          mtimeMs,
          isArchived: top !== 'sessions',
          ...head,
        });
      }
    }
    const inOrder = [...files.values()].sort((a, b) => a.rewindId.localeCompare(b.rewindId));
    this.byThread = Map.groupBy(inOrder, ({ threadId }) => threadId);
  }

  /** What a thread shows now: its latest file, after the beginnings of those that it was rewound or forked from. */
  historyOf(threadId: string): { stretches: Stretch[]; isWhole: boolean } {
    const stretches: Stretch[] = [];
    let [file, endOrdinal] = [this.byThread.get(threadId)?.at(-1), Number.POSITIVE_INFINITY];
    while (file) {
      stretches.unshift({ file, endOrdinal });
      const base = file.meta?.payload.history_base;
      if (!base) return { stretches, isWhole: true };
      endOrdinal = Math.min(endOrdinal, base.end_ordinal_exclusive);
      file = this.fileNamed(base.thread_id);
      if (stretches.some((stretch) => stretch.file === file)) break;
    }
    return { stretches, isWhole: false };
  }

  /** A `history_base` names a file: a thread's first by the thread's id, and a rewind's by its own. */
  fileNamed(id: string): RolloutFile | undefined {
    return this.byThread.get(id)?.[0] ?? [...this.byThread.values()].flat().find(({ rewindId }) => rewindId === id);
  }

  /** The thread that started this one as a subagent. */
  parentOf(threadId: string): string | undefined {
    const { parent_thread_id: parent, source } = this.byThread.get(threadId)?.[0]?.meta?.payload ?? {};
    return parent ?? source?.subagent.thread_spawn.parent_thread_id;
  }

  /** The first of the threads that this one descends from, as a fork or a subagent. It may be gone. */
  originOf(threadId: string): string {
    const line = new Set([threadId]);
    for (const id of line)
      line.add(this.byThread.get(id)?.[0]?.meta?.payload.forked_from_id ?? this.parentOf(id) ?? id);
    return [...line].at(-1) ?? threadId;
  }

  private async readHead(path: string, size: number): Promise<Head | undefined> {
    if (isDocument(path)) return { isEarly: true };
    try {
      const head = this.heads.get(path) ?? (await Glance.at(path, size)).first('{', headOf);
      this.heads.set(path, head);
      return head;
    } catch {
      // The error is reported later, when the thread is described.
      return undefined;
    }
  }
}
