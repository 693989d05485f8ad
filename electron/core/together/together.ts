import { EventEmitter } from 'node:events';
import { basename } from 'node:path';
import { messageOf, Refusal } from '@shared/errors';
import { DAY_MS, LIMITS } from '@shared/limits';
import {
  asPlainText,
  describeTogether,
  type TogetherOrder,
  type TogetherPlan,
  type TogetherView,
} from '@shared/together';
import { mainCheckoutOf } from '../../git/set-up-guess';
import { logError } from '../../system/files/log';
import { uniqueName } from '../../system/files/unique-name';
import type { Home } from '../../system/home/home';
import { TaskQueue } from '../../system/scheduling';
import type { Writer } from '../../writer/writer';
import type { CheckoutNeed } from '../attention/attention';
import type { CheckoutAnswers } from '../delivery/checkout-answers';
import type { Session } from '../sessions/session';
import type { TaskLeads } from '../tasks/task-leads';
import { courseOf, type LandingParts, landAll, planLanding } from './land-all';
import { AwaitsAgreement, type Prepared, type PreparingParts, prepare } from './preparing';
import { openTogetherFile, type TogetherFile, type TogetherRecord } from './records';
import { describeCulprits } from './report';
import { Trial } from './trial';

/** A scratch checkout holds all that a set-up installs, so one that no open task needs is soon given up. */
const SPARE_SCRATCH_MS = 7 * DAY_MS;

interface Parts extends PreparingParts, LandingParts {
  home: Home;
  writer: Pick<Writer, 'openScratch' | 'sweepScratch'>;
  leads: Pick<TaskLeads, 'agentIn'>;
  checkoutAnswers: Pick<CheckoutAnswers, 'sendFailure'>;
  warn(message: string): void;
}

/** A check or a landing. `ended` gives the part of the log that matters. */
interface UnderWay {
  stopper: AbortController;
  ended: Promise<string>;
}

function recordOf({ base, tips, members, leftOut, check }: Prepared): TogetherRecord {
  const view: TogetherView = {
    id: uniqueName(16),
    state: 'running',
    isStale: false,
    since: new Date().toISOString(),
    command: check.command,
    onto: tips.map(({ name }) => name).join(' and '),
    tasks: members.map(({ task }) => task),
    leftOut,
    remarks: [],
    runs: 0,
    step: 'Merging the tasks',
    culprits: [],
  };
  const works = members.map(({ task, work, footing }) => [task.id, { tree: work.tree, fork: footing.base.commit }]);
  return { view, base, digest: check.digest, tips: tips.map(({ commit }) => commit), works: Object.fromEntries(works) };
}

/** Checks a repository's finished tasks together, and lands them. */
export class Together extends EventEmitter<{ change: [] }> {
  private readonly underWay = new Map<string, UnderWay>();
  private readonly starts = new TaskQueue();

  private constructor(
    private readonly parts: Parts,
    private readonly file: TogetherFile,
  ) {
    super();
  }

  static async open(parts: Parts): Promise<Together> {
    return new Together(parts, await openTogetherFile(parts.home, parts.warn));
  }

  get needs(): CheckoutNeed[] {
    return Object.entries(this.file.value.repositories).flatMap(([repository, record]) => {
      const view = this.of(repository);
      if (!view || view.isStale || view.sentTo || record.isDismissed) return [];
      if (!['failed', 'timed-out', 'not-started'].includes(view.state)) return [];
      const dismiss = (): Promise<void> => {
        record.isDismissed = true;
        return this.changed();
      };
      const [text, title] = [asPlainText(describeTogether(view)), basename(repository)];
      return {
        key: `together ${view.id}`,
        kind: 'together',
        checkout: repository,
        title,
        text,
        since: view.since,
        dismiss,
      };
    });
  }

  of(repository: string): TogetherView | undefined {
    const record = this.file.value.repositories[repository];
    return record && { ...record.view, isStale: this.isStale(record) };
  }

  /** Resolves once it has begun, or once the window is asking about its commands. */
  async start(repository: string): Promise<void> {
    await this.begin(repository).catch((error: unknown) => {
      if (!(error instanceof AwaitsAgreement)) throw error;
    });
  }

  async run(repository: string): Promise<TogetherView & { log: string }> {
    const [record, { ended }] = await this.begin(repository);
    const log = await ended;
    await this.parts.board.standings.lookAtAll();
    return { ...record.view, isStale: this.isStale(record), log };
  }

  async stop(repository: string, id: string): Promise<void> {
    const running = this.shown(repository, id) && this.underWay.get(repository);
    running?.stopper.abort();
    await running?.ended;
  }

  async dismiss(repository: string, id: string): Promise<void> {
    const { logId } = this.shown(repository, id).view;
    if (this.underWay.has(repository)) throw new Refusal('It is still under way. Stop it first.');
    this.forget(repository, logId);
    await this.changed();
  }

  async send(repository: string, id: string, to: string): Promise<Session> {
    const { snapshots, leads, checkoutAnswers, checks } = this.parts;
    const record = await this.standing(repository, id);
    const { command, exitCode = null, logId = '', culprits } = record.view;
    const text = await describeCulprits(snapshots, record, to);
    const { logs } = checks.runner;
    const check = { command, exitCode, log: await logs.readExcerpt(logId), logPath: logs.pathOf(logId) };
    const lead = await leads.agentIn(to);
    await checkoutAnswers.sendFailure(lead, { key: id, title: 'Tasks fail together', text, check });
    record.view.sentTo = culprits.find(({ dir }) => dir === to)?.title;
    await this.changed();
    return lead;
  }

  async plan(repository: string, id: string): Promise<TogetherPlan> {
    return planLanding(this.parts, await this.landable(repository, id));
  }

  async land(repository: string, order: TogetherOrder): Promise<void> {
    const record = await this.landable(repository, order.id);
    courseOf(record);
    this.keepTrack(repository, async (signal) => {
      const onProgress = (landing: TogetherView['landing']): void => {
        record.view.landing = landing;
        void this.changed();
      };
      await landAll(this.parts, record, order, { signal, onProgress });
      return '';
    });
  }

  /** Removes the scratch checkouts that have not been used for long. */
  sweep(): Promise<void> {
    const { home, records, writer } = this.parts;
    const parent = home.path('checks', 'scratch');
    const inUse = records.unarchived.map(({ repository }) => repository);
    const isWanted = (isInUse: boolean, usedAt: number): boolean =>
      Date.now() - usedAt < (isInUse ? LIMITS.keptDays * DAY_MS : SPARE_SCRATCH_MS);
    return this.starts.run(() => writer.sweepScratch(parent, inUse, isWanted));
  }

  /** It joins a check that is under way. */
  private begin(repository: string): Promise<[TogetherRecord, UnderWay]> {
    return this.starts.run(async () => {
      const [before, running] = [this.file.value.repositories[repository], this.underWay.get(repository)];
      if (running && before?.view.landing) throw new Refusal('The tasks are being landed just now.');
      if (running && before) return [before, running];
      const prepared = await prepare(this.parts, repository, () => this.start(repository));
      const record = recordOf(prepared);
      this.forget(repository, before?.view.sentTo ? undefined : before?.view.logId);
      this.file.value.repositories[repository] = record;
      void this.changed();
      return [record, this.keepTrack(repository, (signal) => this.carryOut(prepared, record, signal))];
    });
  }

  private async carryOut(prepared: Prepared, record: TogetherRecord, signal: AbortSignal): Promise<string> {
    const { home, checks, writer } = this.parts;
    const { members, copies } = prepared;
    try {
      const main = await mainCheckoutOf(members[0].work.checkout);
      const works = members.map(({ work }) => work);
      const scratch = await writer.openScratch({ parent: home.path('checks', 'scratch'), works, main, copies });
      const onChange = (): void => void this.emit('change');
      return await new Trial({ ...prepared, scratch, runner: checks.runner, record, signal, onChange }).carryOut();
    } catch (error) {
      Object.assign(record.view, { state: 'not-started', step: undefined, headline: messageOf(error) });
      return '';
    }
  }

  private keepTrack(repository: string, work: (signal: AbortSignal) => Promise<string>): UnderWay {
    const stopper = new AbortController();
    const ended = work(stopper.signal).finally(() => {
      this.underWay.delete(repository);
      return this.changed();
    });
    this.underWay.set(repository, { stopper, ended });
    return { stopper, ended };
  }

  private isStale({ view, tips, works }: TogetherRecord): boolean {
    const { records, board } = this.parts;
    const hasChanged = ({ id, dir }: TogetherView['tasks'][number]): boolean => {
      const standing = board.standings.of(dir);
      if (records.withTop(dir)?.id !== id) return true;
      // Until it has been read after a start, a failure is taken to stand and a pass is not.
      if (!standing) return view.state === 'passed';
      return (
        standing.work.tree !== works[id]?.tree ||
        standing.footing.tips.map(({ commit }) => commit).join() !== tips.join()
      );
    };
    // A failure stands for as long as the tasks that cause it do.
    return view.isStale || (view.culprits.length > 0 ? view.culprits : view.tasks).some(hasChanged);
  }

  private shown(repository: string, id: string): TogetherRecord {
    const record = this.file.value.repositories[repository];
    if (record?.view.id !== id) throw new Refusal('The tasks have been checked again since that was shown.');
    return record;
  }

  /** It reads the tasks and the command afresh. */
  private async standing(repository: string, id: string): Promise<TogetherRecord> {
    const { board, checks } = this.parts;
    const record = this.shown(repository, id);
    const [{ check }] = await Promise.all([
      checks.agreements.termsAt(record.view.tasks[0]?.dir ?? repository).catch(() => ({ check: undefined })),
      board.standings.lookAtAll(),
    ]);
    record.view.isStale ||= check !== undefined && check.digest !== record.digest;
    if (!this.isStale(record)) return record;
    await this.changed();
    throw new Refusal(
      'A task, the base or the command has changed since the check, so nothing was done. Check them again.',
    );
  }

  private async landable(repository: string, id: string): Promise<TogetherRecord> {
    const record = await this.standing(repository, id);
    if (record.view.state !== 'passed') throw new Refusal('These tasks have not passed together.');
    if (this.underWay.has(repository)) throw new Refusal('That is under way already.');
    return record;
  }

  private forget(repository: string, logId: string | undefined): void {
    delete this.file.value.repositories[repository];
    if (logId) this.parts.checks.runner.logs.remove(logId).catch(logError);
  }

  private changed(): Promise<void> {
    this.emit('change');
    return this.file.saveOrWarn();
  }
}
