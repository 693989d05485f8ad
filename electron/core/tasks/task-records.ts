import { EventEmitter } from 'node:events';
import { dirname } from 'node:path';
import { Refusal } from '@shared/errors';
import { Id, ObjectId } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import { RetryOf, TaskFigures } from '@shared/task';
import { z } from 'zod';
import type { Checkout } from '../../git/checkout';
import { commonDirOf, gitRootOf, repositoryOf } from '../../git/git-folder';
import { exists } from '../../system/files/files';
import { StoredFile } from '../../system/files/stored-file';
import { uniqueName } from '../../system/files/unique-name';
import type { Home } from '../../system/home/home';
import { readListeners } from '../../system/processes/listening-ports';
import { SessionRecord } from '../sessions/session-record';

/** Above the ports that development servers take by default, and below those that systems hand out. */
const FIRST_PORT = 21_000;
const LAST_PORT = 32_000;
const PORTS_EACH = 10;

/** What a task waits for before its set-up and its agent start. With neither a time nor another task, only for room. */
const Hold = z.object({
  at: z.number().optional(),
  /** That time is when its account's quota resets. */
  isReset: z.boolean().optional(),
  after: z.object({ id: Id, branch: z.string(), landedOn: z.enum(['forge', 'base']).optional() }).optional(),
  /** The base as it was asked for, which is looked up again at the start. Absent for a branch that was taken up. */
  fresh: z.object({ base: z.string().optional(), prefersLocal: z.boolean().optional() }).optional(),
  /** The problem whose inbox item the user has dismissed. */
  dismissed: z.string().optional(),
});
export type Hold = z.infer<typeof Hold>;

export const TaskRecord = z.looseObject({
  id: Id.default(() => uniqueName(8)),
  /** The top folder of the task's worktree. */
  top: z.string(),
  branch: z.string(),
  /** The folder that it was started from. The workspace file is read there, where its agent does not work. */
  origin: z.string(),
  /** By `repositoryOf`. Recto 0.2.0 stored none, and it is filled in when the file is opened. */
  repository: z.string().default(''),
  workspace: z.string(),
  base: z.string().optional(),
  port: z.int(),
  prompt: z.string().optional(),
  /** The user's name for its lead's tab, or else the first that an agent gave. */
  title: z.string().optional(),
  startedAt: z.number().default(Date.now),
  /** The same for the tasks that were started together from one prompt, and for a task and its retries. */
  group: Id.optional(),
  retryOf: RetryOf.optional(),
  /** The conversation that has that turn. */
  retriedConversation: Id.optional(),
  /** Whose conversation that is, and when the turn's prompt was sent. */
  retriedTurn: z.object({ agent: Id, at: z.number() }).optional(),
  /** The branch was the user's before the task took it up, so it is never deleted with the worktree. */
  keepsBranch: z.boolean().optional(),
  /** The issue that it was started from, which its pull request closes. */
  issue: z.int().optional(),
  /** It holds a fork's pull request, and the user has not yet agreed to run its code. */
  isFromFork: z.boolean().optional(),
  /** Its lead's last record, from which the conversation is resumed once the task has no session. */
  lead: SessionRecord.optional().catch(undefined),
  /** As they were last read, so that the task has a stage as soon as the app starts. */
  figures: TaskFigures.optional().catch(undefined),
  /** The last commit of its own that was seen. Once the base has that, no difference is left to tell that there was work. */
  ownCommit: ObjectId.optional(),
  /** Some work of its own has reached the base. */
  hasLanded: z.boolean().optional(),
  /** The latest of its commits whose work a base has under other commits, as after a squash. Later work is measured from it. */
  landed: z.object({ commit: ObjectId, base: z.string() }).optional(),
  /** Its snapshot when the user last left files out of a commit or a merge. Until that changes, they do not hold up its stage. */
  keptBack: ObjectId.optional(),
  /** When its agent was started. */
  beganAt: z.number().optional(),
  /** When a turn last ended there. ISO 8601. */
  turnEndedAt: z.string().optional(),
  /** When its worktree was removed, and the write that keeps it. */
  archived: z.object({ at: z.number(), writeId: z.string() }).optional(),
  /** The task's tear-down has run, for a removal that then stopped. */
  isTornDown: z.boolean().optional(),
  /** The writes that hold what its tear-downs have deleted or changed, the oldest first. */
  teardownWrites: z.array(z.string()).optional(),
  /** The session that starts once the set-up has succeeded. */
  waiting: z
    .object({
      agent: z.string(),
      dir: z.string(),
      args: z.array(z.string()),
      parentId: Id.optional(),
      homeVariables: SessionRecord.shape.homeVariables.unwrap().optional(),
      env: SessionRecord.shape.env,
      account: z.string().optional(),
      hold: Hold.optional(),
    })
    .optional(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

type Given = Pick<TaskRecord, 'top' | 'branch' | 'origin' | 'repository' | 'workspace'> & Partial<TaskRecord>;

const FORMAT = { version: 1, schema: z.looseObject({ tasks: z.array(TaskRecord).default([]) }) };

/** The tasks, open and archived. It is the only writer of `tasks.json`. */
export class TaskRecords extends EventEmitter<{ change: [] }> {
  private byTop: Map<string, TaskRecord> | undefined;

  private constructor(private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>) {
    super();
  }

  static async open(home: Home, warn: (message: string) => void): Promise<TaskRecords> {
    const file = await StoredFile.open(home.path('tasks.json'), FORMAT, warn);
    for (const task of file.value.tasks.filter(({ repository }) => !repository)) {
      const root = (await exists(task.top)) ? task.top : ((await gitRootOf(task.origin)) ?? task.origin);
      task.repository = repositoryOf({ commonDir: await commonDirOf(root) });
    }
    return new TaskRecords(file);
  }

  /** The oldest first. */
  get unarchived(): TaskRecord[] {
    return this.file.value.tasks.filter(({ archived }) => !archived);
  }

  /** The last to be archived comes last. */
  get archived(): TaskRecord[] {
    const timeOf = ({ archived }: TaskRecord): number => archived?.at ?? 0;
    return this.file.value.tasks.filter(({ archived }) => archived).sort((a, b) => timeOf(a) - timeOf(b));
  }

  at(dir: string): TaskRecord | undefined {
    return this.withTop(dir) ?? (dirname(dir) === dir ? undefined : this.at(dirname(dir)));
  }

  /** Not the task around an agent's own worktree, which may lie inside one. */
  withTop(dir: string): TaskRecord | undefined {
    this.byTop ??= new Map(this.unarchived.map((task) => [task.top, task]));
    return this.byTop.get(dir);
  }

  get(dir: string): TaskRecord {
    const task = this.withTop(dir);
    if (!task) throw new Refusal(`${dir} is not the folder of an open task.`);
    return task;
  }

  /** The commits of a repository's tasks, archived ones too, whose work this base has under other commits. */
  landedIn(repository: string, base: string): string[] {
    return this.file.value.tasks.flatMap((task) =>
      task.repository === repository && task.landed?.base === base ? task.landed.commit : [],
    );
  }

  /** An archived task can come back only while its branch's name is free. */
  isArchivedIn(checkout: Checkout, name: string): boolean {
    return this.archived.some(({ repository, branch }) => branch === name && repository === repositoryOf(checkout));
  }

  variablesIn(dir: string): Record<string, string> | undefined {
    const task = this.at(dir);
    return task && { RECTO_PORT: String(task.port) };
  }

  /** Throws if there is no room for so many more tasks. */
  checkRoom(count: number): void {
    if (this.unarchived.length + count > LIMITS.openTasks)
      throw new Refusal(`The limit of ${LIMITS.openTasks} open tasks is reached. Archive some first.`);
  }

  /** Gives it ten ports that no other task has, and that nothing listens on. A task that is brought back keeps its id. */
  async add(given: Given): Promise<TaskRecord> {
    const { ports } = await readListeners();
    const replaced = this.withTop(given.top);
    const others = this.file.value.tasks.filter((task) => task !== replaced && task.id !== given.id);
    const taken = [...ports, ...others.flatMap(({ port, archived }) => (archived ? [] : port))];
    let port = FIRST_PORT;
    while (port < LAST_PORT && taken.some((each) => each >= port && each < port + PORTS_EACH)) port += PORTS_EACH;
    const task = TaskRecord.parse({ ...given, port });
    this.file.value.tasks = [...others, task];
    await this.save();
    return task;
  }

  async change(task: TaskRecord, change: Partial<TaskRecord>): Promise<void> {
    Object.assign(task, change);
    await this.save();
  }

  async remove(task: TaskRecord | undefined): Promise<void> {
    this.file.value.tasks = this.file.value.tasks.filter((each) => each !== task);
    await this.save();
  }

  /** Resolves once every change so far is on disk. */
  settled(): Promise<void> {
    return this.file.saveOrWarn();
  }

  private save(): Promise<void> {
    this.byTop = undefined;
    this.emit('change');
    return this.file.saveOrWarn();
  }
}
