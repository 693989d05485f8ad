import { readFile, rename } from 'node:fs/promises';
import { basename } from 'node:path';
import { quoteOn } from '@shared/quote';
import { z } from 'zod';
import type { Signals } from '../../pty-host/protocol';
import { exists, parseJson } from '../../system/files/files';
import type { WatchContext, Watcher } from '../agent';
import { type Ask, AskClosedError, type Verdict } from '../ask';
import { bestFitting, QUEUE_LOOK_MS } from '../ask-on-screen';
import { runOnStore } from '../locate';
import { bounded, type Observation } from '../observation';
import { reportedState } from '../program-status';
import { limitResetOf } from '../reported-values';
import { TurnCounter } from '../turn-counter';
import { parseCodexArguments } from './arguments';
import { codexInputBox, isCodexBoxEmpty, pasteRestOn } from './input-box';
import { serverSocket, unsentPrompt } from './own-server';
import { CODEX } from './program';
import { wasOverruled } from './reply-outcome';
import { ServerLink } from './server-link';
import { CodexQuestions, questionAsk, questionId } from './server-requests';
import { codexHome, completeThreadId } from './storage';
import { FollowedThread } from './thread';
import { parseTitle } from './title';

const REMOTE =
  'This Codex is remote, so Recto cannot learn its conversation, show its context or tell it of an answer.';
const UNKNOWN_THREAD =
  'Codex did not name its conversation, so Recto cannot resume it, show its context or tell it of an answer.';
const QUEUE_PAUSED = 'Codex paused its queue when it was interrupted, and goes on after your next message.';
const PLAN_PROMPT = 'Implement this plan?';

function wordsOf({ edits = [], details = [], questions = [] }: Ask): string[] {
  return [...edits.map(({ path }) => basename(path)), ...[...details, ...questions].map(({ text }) => text)];
}

export class CodexWatcher implements Watcher {
  readonly inputBox = codexInputBox;
  readonly isBoxEmpty = isCodexBoxEmpty;
  readonly interruption: Watcher['interruption'] = {};
  readonly imagePaste = (path: string): string => quoteOn(process.platform, path);
  readonly pasteRestMs = pasteRestOn(process.platform);
  readonly keepsNotices = true;
  private readonly home: string;
  private readonly isRemote: boolean;
  private readonly ownTurns: TurnCounter;
  private readonly server: ServerLink;
  private showsPlanPrompt = false;
  /** Of several asks, the one that the terminal shows. */
  private shownAskId: string | undefined;
  private lookTimer: NodeJS.Timeout | undefined;
  private thread: FollowedThread | undefined;
  /** Whether the launch's prompt has yet to start its turn. Undefined until the first look. */
  private awaitsPrompt: boolean | undefined;
  private promptProblem: string | undefined;
  private lastOccasion = '';
  private isDisposed = false;

  constructor(private readonly context: WatchContext) {
    this.home = codexHome(context.env);
    this.ownTurns = new TurnCounter(context.exchange);
    this.server = new ServerLink(serverSocket(context.exchange), context.dir, context.changed);
    this.isRemote = parseCodexArguments(context.args).isRemote;
  }

  async refresh(signals: Signals): Promise<void> {
    await this.ownTurns.load();
    const { idPrefix, state } = parseTitle(signals.title);
    // The spinner changes the title many times a second; folders are searched only when something happened.
    const occasion = [idPrefix, state, signals.programStatus, signals.turns, signals.output].join();
    const isNews = occasion !== this.lastOccasion;
    this.lastOccasion = occasion;
    if (isNews && idPrefix && !this.isRemote && !this.thread?.id.startsWith(idPrefix)) {
      await this.follow(idPrefix);
    }
    await (isNews ? this.thread?.search() : this.thread?.read());
    // Not before the TUI has its thread: Codex records the server's first client as the thread's origin.
    if (isNews && idPrefix && this.context.pid !== undefined) void this.server.follow();
    this.awaitsPrompt ??= this.context.pid !== undefined && (await exists(unsentPrompt(this.context.exchange)));
    if (this.awaitsPrompt && idPrefix && state === 'idle') await this.sendPrompt(idPrefix);
    const screen = this.thread?.summary.plan && state === 'idle' ? await this.context.readScreen() : undefined;
    this.showsPlanPrompt = Boolean(
      screen && codexInputBox(screen) === undefined && screen.lines.some((line) => line.trim() === PLAN_PROMPT),
    );
    await this.findShownAsk();
    if (this.isDisposed) this.dispose();
  }

  observe(signals: Signals): Observation {
    const title = parseTitle(signals.title);
    const { thread } = this;
    const summary = thread?.summary;
    const activity = this.withAsks(this.activity(signals), signals);
    const error = activity.state === 'error' ? summary?.error : undefined;
    const hasHadTurn = Boolean(activity.turns);
    return bounded({
      ...activity,
      detail: error?.message ?? activity.detail,
      wasInterrupted: activity.state === 'idle' && summary?.isTurnUnfinished,
      conversation: thread && { id: thread.id, hasMessages: thread.hasRollout, forkedFrom: summary?.forkedFrom },
      title: thread?.id.startsWith(title.idPrefix ?? '') ? title.name : undefined,
      dir: summary?.dir,
      status: summary?.status,
      activity: summary?.activity,
      limit:
        error?.kind === 'limit' ? { resetsAt: limitResetOf(summary?.status), continuesByItself: false } : undefined,
      unavailable: this.isRemote ? REMOTE : !thread && hasHadTurn ? UNKNOWN_THREAD : this.promptProblem,
      noticeHeld: summary?.isQueuePaused && activity.state !== 'working' ? QUEUE_PAUSED : undefined,
    });
  }

  async queueNotice(conversationId: string, text: string): Promise<void> {
    const { env, dir } = this.context;
    await this.server.follow();
    const isPaused = Boolean(this.thread?.summary.isQueuePaused);
    if (await this.server.queue(conversationId, text, isPaused)) return;
    if (!this.thread?.hasRollout) throw new Error('Codex takes a notice only after the first message.');
    await runOnStore(CODEX, ['queue', '--thread', conversationId, '--message', text], env, { cwd: dir });
  }

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    const summary = this.thread?.summary;
    const callId = summary?.question?.call_id;
    const isFollowed = summary && callId && askId === questionId(summary.turnId, callId);
    const holdsWords = await this.server.reply(askId, verdict);
    if (isFollowed && verdict.type === 'answers' && (await wasOverruled(summary, callId, verdict.answers.flat())))
      throw new AskClosedError();
    return holdsWords;
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.lookTimer);
    this.server.dispose();
    this.thread?.dispose();
  }

  /** The TUI does not take its requests in the order in which they came. */
  private async findShownAsk(): Promise<void> {
    clearTimeout(this.lookTimer);
    const { asks } = this.server;
    if (asks.length < 2) return;
    const lines = (await this.context.readScreen())?.lines ?? [];
    const top = lines.findLastIndex((line) => /^\s*Would you like to /.test(line));
    this.shownAskId = bestFitting(asks, wordsOf, lines.slice(top + 1).join('\n'))[0]?.id;
    this.lookTimer = setTimeout(this.context.changed, QUEUE_LOOK_MS);
  }

  private async sendPrompt(idPrefix: string): Promise<void> {
    const { exchange } = this.context;
    await this.server.follow();
    if (!this.server.isConnected || !(await exists(unsentPrompt(exchange)))) return;
    // The file is moved first, so that a crash cannot have the prompt sent twice.
    await rename(unsentPrompt(exchange), exchange.prompt);
    const { images, plansFirst } = parseCodexArguments(this.context.args);
    const prompt = await readFile(exchange.prompt, 'utf8');
    const giveUp = (problem?: string): void => {
      this.awaitsPrompt = false;
      this.promptProblem = problem;
    };
    try {
      if (plansFirst) await this.server.enterPlanMode(idPrefix);
    } catch {
      // Outside Plan mode the prompt would have it edit files.
      const unsent = prompt && `, so its first prompt was not sent. That is in ${exchange.prompt}`;
      return giveUp(`This Codex could not be put in Plan mode${unsent}. Type /plan in it.`);
    }
    if (!prompt) return giveUp();
    await this.server
      .startTurn(idPrefix, prompt, images)
      .catch(() => giveUp(`Codex did not take its first prompt, which is in ${exchange.prompt}.`));
  }

  /** The title also names a side conversation, which has no files, and a subagent that the user is looking at. */
  private async follow(idPrefix: string): Promise<void> {
    const id = await completeThreadId(this.home, idPrefix);
    if (!id) return;
    const thread = new FollowedThread(this.home, id, this.context.changed);
    await thread.search();
    if (thread.summary.isSubagent) return thread.dispose();
    this.thread?.dispose();
    this.thread = thread;
  }

  /** Codex reports no state at its plan prompt, which is the TUI's alone and which no client can answer. */
  private withAsks(activity: Observation, { alert }: Signals): Observation {
    const isShown = ({ id }: Ask): number => Number(id === this.shownAskId);
    const asks = this.server.asks.sort((a, b) => isShown(b) - isShown(a));
    const blocked = { ...activity, state: 'needs-you', hasDialog: true } as const;
    if (asks[0]) return { ...blocked, detail: asks[0].title, asks };
    const { plan, question, turnId } = this.thread?.summary ?? {};
    if (activity.state === 'idle' && (this.showsPlanPrompt || alert?.text?.endsWith(`prompt: ${PLAN_PROMPT}`))) {
      const ask: Ask[] = plan
        ? [{ id: plan.id, kind: 'plan', title: 'Plan', plan: plan.text, answerable: false, isAfterTurn: true }]
        : [];
      return { ...blocked, detail: PLAN_PROMPT, asks: ask };
    }
    // The server tells only of a question that holds up the turn.
    const isOnlyInRollout = activity.waitsFor === 'question' && !(activity.hasDialog && this.server.isConnected);
    const asked = isOnlyInRollout && question && parseJson(question.arguments, z.object({ questions: CodexQuestions }));
    return asked
      ? {
          ...activity,
          asks: [{ ...questionAsk(asked.questions), id: questionId(turnId, question.call_id), answerable: false }],
        }
      : activity;
  }

  private activity(signals: Signals): Observation {
    const title = parseTitle(signals.title);
    const reported = reportedState(signals);
    const { alert } = signals;
    // An older Codex tells its state only in the title.
    const turns = signals.programStatus || signals.turns > 0 ? signals.turns : this.ownTurns.count(title.state);
    if (reported.state === 'needs-you' || (title.state === 'needs-you' && !reported.state)) {
      const asked = /^(Approval requested|Plan mode prompt)/.test(alert?.text ?? '') ? alert?.text : undefined;
      const waitsFor = reported.waitsFor ?? (asked?.startsWith('Plan') ? 'question' : 'permission');
      return { state: 'needs-you', detail: asked ?? reported.detail, hasDialog: true, waitsFor, turns };
    }
    // Codex can ask a question and keep working. Only this notification tells us of it.
    if (alert?.text?.startsWith('Question:'))
      return { state: 'needs-you', detail: alert.text, waitsFor: 'question', turns };
    // Codex reports idle before it has a thread, and may yet open a start-up dialog.
    const state = reported.state ?? title.state;
    if (turns === 0 && state === 'idle' && !title.idPrefix) return {};
    if (turns > 0 || this.thread?.summary.isTurnUnfinished) this.awaitsPrompt = false;
    if (this.awaitsPrompt && state === 'idle') return { state: 'starting', turns };
    // Codex drops its error report at the next key press; the failure stands until another turn.
    return { state: state === 'idle' && turns > 0 && this.thread?.summary.error ? 'error' : state, turns };
  }
}
