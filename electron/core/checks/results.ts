// The latest results of each checkout's check. It is the only writer of `checks/results.json`.
import { CheckView } from '@shared/check';
import { DAY_MS, LIMITS } from '@shared/limits';
import { z } from 'zod';
import { logError } from '../../system/files/log';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import type { TaskRecords } from '../tasks/task-records';
import type { Logs } from './logs';

/** So that files which are put back as they were have their result again. */
const RESULTS_KEPT = 5;

const Result = CheckView.omit({ isStale: true, isOfOtherCommand: true, isSent: true }).extend({
  /** Its command's. */
  digest: z.string(),
  /** The same for two runs that fail in the same way. */
  gist: z.string().optional(),
  /** When its failures went to an agent, until a turn has ended with them unfixed. */
  sentAt: z.number().optional(),
  /** How many answers have carried them. */
  sends: z.int().default(0),
  isDismissed: z.boolean().optional(),
});
export type Result = z.infer<typeof Result>;

const Checked = z.looseObject({
  root: z.string(),
  /** A later task may have the same folder. */
  taskId: z.string().optional(),
  /** The latest last. */
  results: z.array(Result).default([]),
  /** A turn has changed files, and no check has run to its end since. */
  isOwed: z.boolean().optional(),
  /** The failures that Recto has sent by itself since the user last spoke. */
  streak: z.object({ count: z.int(), gist: z.string().optional(), awaitsTurn: z.boolean() }).optional(),
});
export type Checked = z.infer<typeof Checked>;

const FORMAT = { version: 1, schema: z.looseObject({ checkouts: z.array(Checked).default([]) }) };

interface Parts {
  home: Home;
  records: TaskRecords;
  warn(message: string): void;
}

export class Results {
  private byRoot: Map<string, Checked[]> | undefined;

  private constructor(
    private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>,
    private readonly records: TaskRecords,
    private readonly logs: Logs,
  ) {}

  /** An open task's are kept, and any other's for as long as an archived task can be brought back. */
  static async open({ home, records, warn }: Parts, logs: Logs): Promise<Results> {
    const file = await StoredFile.open(home.path('checks', 'results.json'), FORMAT, warn);
    const oldest = Date.now() - LIMITS.keptDays * DAY_MS;
    file.value.checkouts = file.value.checkouts.filter(
      ({ root, taskId, results }) =>
        (taskId && records.withTop(root)?.id === taskId) || results.some(({ since }) => Date.parse(since) > oldest),
    );
    logs.sweep(new Set(file.value.checkouts.flatMap(({ results }) => results.map(({ id }) => id)))).catch(logError);
    return new Results(file, records, logs);
  }

  /** Not those of archived tasks. */
  get all(): Checked[] {
    return this.file.value.checkouts.filter((each) => this.of(each.root) === each);
  }

  of(root: string): Checked | undefined {
    this.byRoot ??= Map.groupBy(this.file.value.checkouts, (each) => each.root);
    const taskId = this.records.withTop(root)?.id;
    return this.byRoot.get(root)?.find((each) => each.taskId === taskId);
  }

  ensure(root: string): Checked {
    const known = this.of(root);
    if (known) return known;
    const checked = Checked.parse({ root, taskId: this.records.withTop(root)?.id });
    this.file.value.checkouts.push(checked);
    this.byRoot = undefined;
    return checked;
  }

  add(checked: Checked, result: Result): void {
    const others = checked.results.filter(({ tree, digest }) => tree !== result.tree || digest !== result.digest);
    const kept = [...others, result].slice(-RESULTS_KEPT);
    // An agent may yet read the log whose path it was sent. The sweep takes that one.
    for (const { id, sends } of checked.results.filter((each) => !kept.includes(each)))
      if (sends === 0) this.logs.remove(id).catch(logError);
    checked.results = kept;
  }

  /** The next sweep takes their logs. */
  forget(root: string): void {
    this.of(root)?.results.splice(0);
  }

  save(): Promise<void> {
    return this.file.saveOrWarn();
  }
}
