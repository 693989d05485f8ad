// One check of tasks together, from the first merge to the verdict.
import { join } from 'node:path';
import type { CheckCommand } from '@shared/check';
import { messageOf } from '@shared/errors';
import { nameFiles } from '@shared/task';
import type { TogetherView } from '@shared/together';
import { commitsNamed } from '../../git/checkout';
import type { Writer } from '../../writer/writer';
import type { Outcome, Runner, RunRequest } from '../checks/runner';
import type { LineUp, Member } from './line-up';
import { Clash, type Merged, mergeAll } from './merging';
import type { TogetherRecord } from './records';
import { traceFailure } from './search';

/** A command, and the folder that it runs in from the top of a checkout. */
export type Recipe = Pick<CheckCommand, 'command' | 'env' | 'folder'>;

interface Order extends LineUp {
  scratch: Awaited<ReturnType<Writer['openScratch']>>;
  runner: Runner;
  check: Recipe;
  setUp?: Recipe;
  record: TogetherRecord;
  signal: AbortSignal;
  onChange(): void;
}

type Ran = Outcome & { logId: string };

/** A run that neither passed nor failed, after which nothing can be concluded. */
class Unfinished extends Error {
  constructor(readonly ran: Ran) {
    super(ran.headline);
  }
}

function keyOf(members: Member[]): string {
  return members.map(({ task }) => task.id).join();
}

export class Trial {
  private readonly ran = new Map<string, Ran>();
  private readonly logIds: string[] = [];
  private start = '';

  constructor(private readonly order: Order) {}

  /** Leaves the verdict in the record, and gives the part of its log that matters. It never rejects. */
  async carryOut(): Promise<string> {
    const { scratch, runner, signal } = this.order;
    const [shown, verdict] = await this.conclude().catch((error: unknown): [Ran | undefined, Partial<TogetherView>] => {
      const ran = error instanceof Unfinished ? error.ran : undefined;
      if (signal.aborted) return [undefined, { state: 'stopped' }];
      return [ran, { state: ran?.state === 'timed-out' ? 'timed-out' : 'not-started', headline: messageOf(error) }];
    });
    const { logId, exitCode, headline, excerpt } = shown ?? {};
    const since = new Date().toISOString();
    this.tell({ logId, exitCode, headline, ...verdict, since, step: undefined, remarks: [...scratch.remarks] });
    await Promise.allSettled(this.logIds.filter((id) => id !== logId).map((id) => runner.logs.remove(id)));
    return excerpt?.text ?? '';
  }

  private async conclude(): Promise<[Ran | undefined, Partial<TogetherView>]> {
    const members = await this.mergeThoseThatFit();
    const whole = await this.run(members, 'Checking the tasks together');
    if (whole.state === 'passed') return [whole, { state: 'passed' }];
    const step = 'They fail together. Looking for the cause';
    try {
      const verdict = await traceFailure(members, {
        fails: async (some) => (this.ran.get(keyOf(some)) ?? (await this.run(some, step))).state === 'failed',
        failsAgain: async (some) => (await this.run(some, step)).state === 'failed',
        hasPassed: (some) => this.ran.get(keyOf(some))?.state === 'passed' || some.every((each) => each.passesAlone),
      });
      if (verdict.finding !== 'tasks')
        return [this.ran.get(keyOf(verdict.failed)), { state: 'failed', finding: verdict.finding }];
      const { culprits, isEachPassing } = verdict;
      const blame = { finding: 'tasks', culprits: culprits.map(({ task }) => task), isEachPassing } as const;
      return [this.ran.get(keyOf(culprits)), { state: 'failed', ...blame }];
    } catch (error) {
      this.order.signal.throwIfAborted();
      this.order.scratch.remarks.add(`With some of the tasks: ${messageOf(error)}`);
      return [whole, { state: 'failed', finding: 'unexplained' }];
    }
  }

  private merge(members: Member[], start: string = this.start): Promise<Merged> {
    const commits = members.map(({ work }) => work.commit);
    return mergeAll(this.order.scratch.repository, start, commits);
  }

  /** A task that conflicts with the base, or with an earlier task, is left out. */
  private async mergeThoseThatFit(): Promise<Member[]> {
    const { scratch, tips, base, members, record } = this.order;
    const [first = '', ...others] = tips.map(({ commit }) => commit);
    this.start = (
      await mergeAll(scratch.repository, first, others).catch((error: unknown) => {
        throw new Error(`${tips.map(({ name }) => name).join(' and ')} have diverged. ${messageOf(error)}`);
      })
    ).commit;
    const [fitting, leftOut]: [Member[], TogetherView['leftOut']] = [[], [...record.view.leftOut]];
    const clashOf = (some: Member[]): Promise<Clash | undefined> =>
      this.merge(some).then(
        () => undefined,
        (error: unknown) => (error instanceof Clash ? error : Promise.reject(error)),
      );
    for (const member of members) {
      const clash = await clashOf([...fitting, member]);
      const rival = clash && ((await clashOf([member])) ? base : 'an earlier task');
      if (clash) leftOut.push({ ...member.task, reason: `it conflicts with ${rival} in ${nameFiles(clash.files)}` });
      else fitting.push(member);
    }
    this.tell({ tasks: fitting.map(({ task }) => task), leftOut });
    if (fitting.length === 0) throw new Error(`No task can be merged onto ${base} without a conflict.`);
    record.course = await this.courseOf(fitting).catch(() => undefined);
    return fitting;
  }

  /** Tasks land in the local base, which may lack what its remote has. */
  private async courseOf(members: Member[]): Promise<TogetherRecord['course']> {
    const [from] = await commitsNamed(this.order.scratch.repository, [`refs/heads/${this.order.base}`]);
    if (!from) return undefined;
    const trees: string[] = [];
    for (const at of members.keys()) trees.push((await this.merge(members.slice(0, at + 1), from)).tree);
    return trees.at(-1) === (await this.merge(members)).tree ? { from, trees } : undefined;
  }

  /** Of a set that is run twice, the failure is the one that is remembered. */
  private async run(members: Member[], step: string): Promise<Ran> {
    const { scratch, check, setUp, signal, record } = this.order;
    const { commit } = await this.merge(members);
    signal.throwIfAborted();
    await scratch.place(commit);
    const install = async (recipe: Recipe): Promise<void> => {
      const ran = await this.launch(recipe, 'Setting up the scratch checkout');
      if (ran.state !== 'passed')
        throw new Unfinished({ ...ran, headline: `The set-up failed. ${ran.headline ?? ''}` });
    };
    // A set-up may rewrite a tracked file, such as a lock file.
    if (setUp && (await scratch.setUp(setUp, () => install(setUp)))) await scratch.place(commit);
    this.tell({ runs: record.view.runs + 1 });
    const ran = await this.launch(check, step);
    if (ran.state !== 'passed' && ran.state !== 'failed') throw new Unfinished(ran);
    if (ran.state === 'failed' || !this.ran.has(keyOf(members))) this.ran.set(keyOf(members), ran);
    return ran;
  }

  private async launch({ command, env, folder }: Recipe, step: string): Promise<Ran> {
    const { scratch, runner, signal } = this.order;
    const request: RunRequest = { dir: join(scratch.dir, folder), command, env, signal };
    const { id, outcome } = runner.run({ ...request, onStart: () => this.tell({ step }) });
    this.logIds.push(id);
    this.tell({ logId: id, step: 'Waiting for another check to end' });
    return { ...(await outcome), logId: id };
  }

  private tell(change: Partial<TogetherView>): void {
    Object.assign(this.order.record.view, change);
    this.order.onChange();
  }
}
