import { setTimeout as delay } from 'node:timers/promises';
import { RESET_MARGIN_MS } from '@shared/accounts';
import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import type { PageRef } from '@shared/page';
import { describeSpan, type RunPhase, type RunResult, type RunSummary } from '@shared/run';
import { cleanTitle } from '@shared/titles';
import { totalOf } from '@shared/usage';
import { writeAtomically } from '../../system/files/atomic-file';
import { logError } from '../../system/files/log';
import { coalesce } from '../../system/scheduling';
import type { RunRecord } from './run-files';
import { appendLog, type PartEnding, type PartServices, runPart } from './run-part';

const WRAP_UP =
  'Your time is up, and your work was interrupted. Start nothing new. Write down now what you found, what you changed, and what is left to do.';
const CONTINUE = 'The usage limit has reset. Continue where you left off.';
const UNKNOWN_RESET_MS = 5 * 60_000;
/** Timers stop while the machine sleeps, so a long wait is made of short ones. */
const LONGEST_WAIT_MS = 30_000;

/** Stores a result as a page of its conversation. */
export type PublishResult = (run: RunSummary, result: RunResult) => Promise<PageRef>;

/** Takes one run from its prompt to its result. */
export class Run {
  private readonly began = performance.now();
  private isPartial = false;
  private hasWrapUp: true | undefined;
  private denialsShown = 0;

  constructor(
    private readonly record: RunRecord,
    private readonly services: PartServices,
    private readonly publish: PublishResult,
  ) {}

  async complete(): Promise<RunResult> {
    const { record } = this;
    const ending = await this.work().catch(
      (error: unknown): PartEnding => ({ outcome: 'error', message: messageOf(error), wasCut: true }),
    );
    const result = this.resultOf(ending);
    const page = await this.publish(record, result).catch((error: unknown) =>
      this.step(`The result's page could not be written. ${messageOf(error)}`),
    );
    Object.assign(record, { phase: 'finished', result, page, soFar: undefined });
    await this.save();
    return result;
  }

  step(text: string): undefined {
    appendLog(
      this.services.files.file('steps.jsonl'),
      JSON.stringify({ at: Date.now(), text: cleanTitle(text.slice(0, 1000)) }),
    );
  }

  private async work(): Promise<PartEnding> {
    const { timeLimitMs, wrapUpMs, waitForQuota } = this.record.options;
    const { agent, headless, dir, stop } = this.services;
    let leftMs = timeLimitMs;
    let ending: PartEnding;
    this.step(`Started ${agent.name} in ${dir}`);
    for (let prompt: string | undefined; ; prompt = headless.conversationId && CONTINUE) {
      const began = performance.now();
      ending = await this.part(leftMs, prompt ? ['continue', prompt] : undefined);
      leftMs -= Math.round(performance.now() - began);
      if (ending.outcome !== 'limit' || !waitForQuota || leftMs <= 0) break;
      await this.waitUntil(ending.resetsAt);
      if (stop.aborted) return { outcome: 'stopped', wasCut: false };
    }
    if (ending.outcome !== 'timeout') return ending;

    const timedOut = { ...ending, message: `It reached its time limit of ${describeSpan(timeLimitMs)}.` };
    if (!wrapUpMs || !headless.conversationId) return timedOut;
    await this.enter('wrapping-up', 'Out of time. Asking for a wrap-up');
    const wrapUp = await this.part(wrapUpMs, ['wrap-up', WRAP_UP]);
    if (wrapUp.outcome === 'stopped') return wrapUp;
    if (wrapUp.outcome === 'ok') this.hasWrapUp = true;
    return this.hasWrapUp
      ? timedOut
      : { ...timedOut, message: `${timedOut.message} The wrap-up did not finish. ${wrapUp.message ?? ''}`.trim() };
  }

  private async part(timeLimitMs: number, resumeWith?: ['continue' | 'wrap-up', string]): Promise<PartEnding> {
    const { files, headless } = this.services;
    const promptFile = files.promptFile(resumeWith?.[0] ?? 'task');
    if (resumeWith) await writeAtomically(promptFile, resumeWith[1], { durable: false });
    const part = { promptFile, title: this.record.title, timeLimitMs, resumes: resumeWith && headless.conversationId };
    this.record.endsAt = new Date(Date.now() + timeLimitMs).toISOString();
    await this.save().catch(logError);
    const ending = await runPart(this.services, part, (steps) => this.show(steps));
    this.isPartial ||= ending.wasCut;
    return ending;
  }

  /** By the wall clock, because the service names a time of day. */
  private async waitUntil(resetsAt: string | undefined): Promise<void> {
    const { stop } = this.services;
    const reset = Date.parse(resetsAt ?? '') + RESET_MARGIN_MS;
    const until = reset > Date.now() ? reset : Date.now() + UNKNOWN_RESET_MS;
    await this.enter('waiting', `Usage limit reached. Waiting until ${new Date(until).toLocaleString()}`);
    while (Date.now() < until && !stop.aborted) {
      await delay(Math.min(LONGEST_WAIT_MS, until - Date.now()), undefined, { signal: stop }).catch(() => {});
    }
    if (!stop.aborted) await this.enter('running', 'Carrying on');
  }

  private show(steps: Entry[]): void {
    for (const { kind, title, text } of steps)
      this.step(kind === 'tool' ? `${title}: ${text.split('\n', 1)[0]}` : text);
    const { denied } = this.services.headless;
    for (const { tool, input } of denied.slice(this.denialsShown))
      this.step(`Refused: ${tool}: ${input.split('\n', 1)[0]}`);
    this.denialsShown = denied.length;
    if (this.record.result) return;
    this.record.soFar = this.resultOf({ outcome: 'error', wasCut: true });
    this.save().catch(logError);
  }

  private async enter(phase: RunPhase, step: string): Promise<void> {
    Object.assign(this.record, { phase, endsAt: undefined, soFar: this.resultOf({ outcome: 'error', wasCut: true }) });
    this.step(step);
    await this.save().catch(logError);
  }

  private readonly save = coalesce(() => this.services.files.write(this.record));

  private resultOf({ outcome, message, resetsAt, wasCut }: PartEnding): RunResult {
    const {
      text,
      conversationId = null,
      denied,
      hasUncountedSubagent,
      metrics: { tokens, ...metrics },
    } = this.services.headless;
    const durationMs = Math.round(performance.now() - this.began);
    return {
      id: this.record.id,
      outcome,
      text,
      conversationId,
      denied,
      metrics: {
        ...metrics,
        tokens: tokens && { ...tokens, totalTokens: totalOf(tokens) },
        durationMs,
        partial: this.isPartial || wasCut || hasUncountedSubagent,
      },
      error: message,
      resetsAt,
      hasWrapUp: this.hasWrapUp,
    };
  }
}
