// What is known of each branch's pull request. It is the only writer of `pull-requests.json`.
import { ObjectId } from '@shared/ids';
import { DAY_MS, LIMITS } from '@shared/limits';
import { PullRequest, PullRequestNews } from '@shared/pull-request';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import { uniqueName } from '../../system/files/unique-name';
import type { Home } from '../../system/home/home';
import type { TaskRecords } from '../tasks/task-records';

export const News = z.object({
  kind: PullRequestNews,
  /** Differs for each occasion, and between machines. */
  id: z.string().default(() => uniqueName(12)),
  /** ISO 8601. */
  since: z.string(),
  isDismissed: z.boolean().optional(),
});
export type News = z.infer<typeof News>;

const Known = z.looseObject({
  root: z.string(),
  branch: z.string(),
  /** A later task may have the same folder and branch. */
  taskId: z.string().optional(),
  pullRequest: PullRequest,
  lookedAt: z.string(),
  /** The checkout's last commit that the pull request was found to have, and that commit's tree. */
  included: z.object({ commit: ObjectId, tree: ObjectId }).optional(),
  /** As last worked out. It serves after a start, until the checkout has been read. */
  hasAllWork: z.boolean().default(false),
  hasOthersCommits: z.boolean().optional(),
  news: z.array(News).default([]),
  /** The ids of the failed checks whose logs have gone to an agent. */
  sent: z.array(z.string()).default([]),
});
export type Known = z.infer<typeof Known>;

const FORMAT = { version: 1, schema: z.looseObject({ branches: z.array(Known).default([]) }) };

export class KnownPullRequests {
  private byRoot: Map<string, Known[]> | undefined;

  private constructor(
    private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>,
    private readonly records: TaskRecords,
  ) {}

  /** What is about a closed checkout is kept for as long as an archived task can be brought back. */
  static async open(home: Home, records: TaskRecords, warn: (message: string) => void): Promise<KnownPullRequests> {
    const file = await StoredFile.open(home.path('pull-requests.json'), FORMAT, warn);
    const oldest = Date.now() - LIMITS.keptDays * DAY_MS;
    file.value.branches = file.value.branches.filter(
      ({ root, taskId, lookedAt }) => (taskId && records.withTop(root)?.id === taskId) || Date.parse(lookedAt) > oldest,
    );
    return new KnownPullRequests(file, records);
  }

  get roots(): string[] {
    return [...new Set(this.file.value.branches.map(({ root }) => root))];
  }

  of(root: string, branch: string): Known | undefined {
    this.byRoot ??= Map.groupBy(this.file.value.branches, (each) => each.root);
    const taskId = this.records.withTop(root)?.id;
    return this.byRoot.get(root)?.find((each) => each.branch === branch && each.taskId === taskId);
  }

  /** In place of any other that the branch had. */
  add(root: string, branch: string, pullRequest: PullRequest): Known {
    this.remove(this.of(root, branch));
    const taskId = this.records.withTop(root)?.id;
    const known = Known.parse({ root, branch, taskId, pullRequest, lookedAt: new Date(Date.now()).toISOString() });
    this.file.value.branches.push(known);
    return known;
  }

  remove(known: Known | undefined): void {
    this.file.value.branches = this.file.value.branches.filter((each) => each !== known);
    this.byRoot = undefined;
  }

  save(): Promise<void> {
    return this.file.saveOrWarn();
  }
}
