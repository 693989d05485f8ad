import { z } from 'zod';
import { exists, isInside } from '../../system/files/files';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { readListeners } from '../../system/processes/listening-ports';

/** Above the ports that development servers take by default, and below those that systems hand out. */
const FIRST_PORT = 21_000;
const LAST_PORT = 32_000;
const PORTS_EACH = 10;

export const TaskRecord = z.looseObject({
  /** The top folder of the task's worktree. */
  top: z.string(),
  branch: z.string(),
  /** The folder that it was started from. The workspace file is read there, where its agent does not work. */
  origin: z.string(),
  workspace: z.string(),
  base: z.string().optional(),
  port: z.int(),
  prompt: z.string().optional(),
  /** The task's tear-down has run, for a removal that then stopped. */
  isTornDown: z.boolean().optional(),
  /** The writes that hold what its tear-downs have deleted or changed, the oldest first. */
  teardownWrites: z.array(z.string()).optional(),
  /** The session that starts once the set-up has succeeded. */
  waiting: z.object({ agent: z.string(), dir: z.string(), args: z.array(z.string()) }).optional(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

const FORMAT = { version: 1, schema: z.looseObject({ tasks: z.array(TaskRecord).default([]) }) };

/** The worktrees that Recto made. It is the only writer of `tasks.json`. */
export class TaskRecords {
  private constructor(private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>) {}

  static async open(home: Home, warn: (message: string) => void): Promise<TaskRecords> {
    return new TaskRecords(await StoredFile.open(home.path('tasks.json'), FORMAT, warn));
  }

  at(dir: string): TaskRecord | undefined {
    return this.file.value.tasks.find(({ top }) => isInside(top, dir));
  }

  /** Not the task around an agent's own worktree, which may lie inside one. */
  withTop(dir: string): TaskRecord | undefined {
    return this.file.value.tasks.find(({ top }) => top === dir);
  }

  variablesIn(dir: string): Record<string, string> | undefined {
    const task = this.at(dir);
    return task && { RECTO_PORT: String(task.port) };
  }

  /** Gives it ten ports that no other task has, and that nothing listens on. */
  async add(
    given: Pick<TaskRecord, 'top' | 'branch' | 'origin' | 'workspace' | 'base' | 'prompt' | 'waiting'>,
  ): Promise<TaskRecord> {
    const { ports } = await readListeners();
    const gone = new Set([given.top]);
    for (const { top } of this.file.value.tasks) if (!(await exists(top))) gone.add(top);
    const others = this.file.value.tasks.filter(({ top }) => !gone.has(top));
    const taken = [...ports, ...others.map(({ port }) => port)];
    let port = FIRST_PORT;
    while (port < LAST_PORT && taken.some((each) => each >= port && each < port + PORTS_EACH)) port += PORTS_EACH;
    const task = { ...given, port };
    this.file.value.tasks = [...others, task];
    await this.file.saveOrWarn();
    return task;
  }

  async change(task: TaskRecord, change: Pick<TaskRecord, 'waiting' | 'isTornDown' | 'teardownWrites'>): Promise<void> {
    Object.assign(task, change);
    await this.file.saveOrWarn();
  }

  async remove(dir: string): Promise<void> {
    this.file.value.tasks = this.file.value.tasks.filter(({ top }) => top !== dir);
    await this.file.saveOrWarn();
  }
}
