import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import type { RepositoryView } from '@shared/task';
import type { Upstream } from '../../git/upstream';
import type { Writer } from '../../writer/writer';
import { nameWorkspaces } from '../workspaces/names';
import type { Repositories } from './repositories';
import type { Standings } from './standings';
import type { TaskRecords } from './task-records';

const FETCH_EVERY_MS = 120_000;
/** Each failure in a row doubles the wait, so that a refused login is not tried again and again. */
const LONGEST_WAIT_MS = 3_600_000;
const LOOK_FOR_DUE_MS = 10_000;
const UNATTENDED_MS = 120_000;

interface Parts {
  records: TaskRecords;
  repositories: Repositories;
  standings: Standings;
  writer: Writer;
}

interface Attempt {
  at: number;
  failures: number;
  problem?: string;
}

/** Fetches the remotes that the open tasks' bases follow: when asked, and in the background where the user has agreed. */
export class Fetching extends EventEmitter<{ change: [] }> {
  private readonly attempts = new Map<string, Attempt>();

  constructor(private readonly parts: Parts) {
    super();
    parts.repositories.on('change', () => this.emit('change'));
    setInterval(() => this.fetchDue(), LOOK_FOR_DUE_MS).unref();
  }

  get repositories(): RepositoryView[] {
    const dirs = [...new Set(this.parts.records.unarchived.map(({ repository }) => repository))];
    return nameWorkspaces(dirs).map(({ dir, name }) => ({
      dir,
      name,
      hasRemote: this.followedIn(dir).length > 0,
      keepsFetching: this.parts.repositories.of(dir).keepsFetching,
      fetchedAt: this.parts.repositories.of(dir).fetchedAt,
      problem: this.attempts.get(dir)?.problem,
    }));
  }

  async keep(repository: string, keepsFetching: boolean): Promise<void> {
    await this.parts.repositories.change(repository, { keepsFetching });
    // At once, so that the user learns now if it cannot be done without a password.
    if (keepsFetching && this.followedIn(repository).length > 0) void this.fetch(repository, true);
  }

  /** Resolves once the tasks have been measured against what came. */
  async fetchNow(repository: string): Promise<void> {
    await this.parts.standings.look();
    if (this.followedIn(repository).length === 0) throw new Error(`No task's base in ${repository} follows a remote.`);
    const problem = await this.fetch(repository, false);
    if (problem) throw new Error(problem);
  }

  /** With no `problem`, a fetch has just succeeded. */
  note(repository: string, problem?: string): void {
    const { failures = 0 } = this.attempts.get(repository) ?? {};
    this.attempts.set(repository, { at: Date.now(), problem, failures: problem ? failures + 1 : 0 });
    if (!problem) void this.parts.repositories.change(repository, { fetchedAt: new Date().toISOString() });
    this.emit('change');
  }

  private followedIn(repository: string): { top: string; upstream: Upstream }[] {
    return this.parts.records.unarchived.flatMap(({ top, repository: own }) => {
      const upstream = own === repository && this.parts.standings.of(top)?.footing.upstream;
      return upstream ? { top, upstream } : [];
    });
  }

  private fetchDue(): void {
    for (const { dir, hasRemote, keepsFetching } of this.repositories) {
      const { at = 0, failures = 0, ...rest } = this.attempts.get(dir) ?? {};
      const waitMs = Math.min(LONGEST_WAIT_MS, FETCH_EVERY_MS * 2 ** failures);
      if (!hasRemote || !keepsFetching || Math.abs(Date.now() - at) < waitMs) continue;
      this.attempts.set(dir, { ...rest, at: Date.now(), failures });
      void this.fetch(dir, true);
    }
  }

  /** Gives what went wrong, and never rejects. */
  private async fetch(repository: string, isUnattended: boolean): Promise<string | undefined> {
    const { writer, standings } = this.parts;
    let problem: string | undefined;
    for (const [remote, tasks] of Map.groupBy(this.followedIn(repository), ({ upstream }) => upstream.remote)) {
      const order = { remote, branches: [...new Set(tasks.map(({ upstream }) => upstream.branch))], isUnattended };
      // Not in a task's own folder, whose variables an agent may have had a say in. A bare repository has no other.
      const fetched = await writer
        .open(repository)
        .catch(() => writer.open(tasks[0]?.top ?? repository))
        .then((checkout) => writer.fetchBranches(checkout, order, isUnattended ? UNATTENDED_MS : undefined))
        .catch((error: unknown) => ({ outcome: 'refused' as const, cause: messageOf(error) }));
      if (fetched.outcome === 'stopped') return undefined;
      if (fetched.outcome === 'unreachable') problem = `${remote} cannot be reached: ${fetched.cause}`;
      if (fetched.outcome === 'refused') problem = `Fetching from ${remote} failed: ${fetched.cause}`;
    }
    if (problem) this.note(repository, problem);
    // A base that has moved brings a look by itself.
    if (!isUnattended) await standings.look();
    return problem;
  }
}
