import { quoteWord } from '@shared/quote';
import type { Signals } from '../../host/protocol';
import { childEnvironment } from '../../system/processes/environment';
import { findProgram, runProgram } from '../../system/processes/programs';
import type { Observation, WatchContext, Watcher } from '../agent';
import { bounded } from '../observation-bounds';
import { reportedState } from '../program-status';
import { limitResetOf } from '../reported-values';
import { parseCodexArguments } from './arguments';
import { codexInputBox } from './input-box';
import { codexHome, completeThreadId } from './storage';
import { FollowedThread } from './thread';
import { parseTitle } from './title';

const REMOTE =
  'This Codex is remote, so Recto cannot learn its conversation, show its context or tell it of an answer.';
const UNKNOWN_THREAD =
  'Codex did not name its conversation, so Recto cannot resume it, show its context or tell it of an answer.';
const QUEUE_PAUSED = 'Codex paused its queue when it was interrupted, and goes on after your next message.';

export class CodexWatcher implements Watcher {
  readonly inputBox = codexInputBox;
  readonly imagePaste = quoteWord;
  readonly keepsNotices = true;
  private readonly home: string;
  private readonly isRemote: boolean;
  private thread: FollowedThread | undefined;
  private lastOccasion = '';
  private isDisposed = false;

  constructor(private readonly context: WatchContext) {
    this.home = codexHome(context.env);
    this.isRemote = parseCodexArguments(context.args).isRemote;
  }

  async refresh(signals: Signals): Promise<void> {
    const { idPrefix, state } = parseTitle(signals.title);
    // The spinner changes the title many times a second; folders are searched only when something happened.
    const occasion = [idPrefix, state, signals.programStatus, signals.turns, signals.output].join();
    const isNews = occasion !== this.lastOccasion;
    this.lastOccasion = occasion;
    if (isNews && idPrefix && !this.isRemote && !this.thread?.id.startsWith(idPrefix)) {
      await this.follow(idPrefix);
    }
    await (isNews ? this.thread?.search() : this.thread?.read());
    if (this.isDisposed) this.dispose();
  }

  observe(signals: Signals): Observation {
    const title = parseTitle(signals.title);
    const { thread } = this;
    const summary = thread?.summary;
    const activity = this.activity(signals);
    const error = activity.state === 'error' ? summary?.error : undefined;
    const hasHadTurn = signals.turns > 0;
    return bounded({
      ...activity,
      detail: error?.message ?? activity.detail,
      conversation: thread && { id: thread.id, hasMessages: thread.hasRollout, forkedFrom: summary?.forkedFrom },
      title: thread?.id.startsWith(title.idPrefix ?? '') ? title.name : undefined,
      status: summary?.status,
      limit:
        error?.kind === 'limit' ? { resetsAt: limitResetOf(summary?.status), continuesByItself: false } : undefined,
      unavailable: this.isRemote ? REMOTE : !thread && hasHadTurn ? UNKNOWN_THREAD : undefined,
      noticeHeld: summary?.isQueuePaused && activity.state !== 'working' ? QUEUE_PAUSED : undefined,
    });
  }

  async queueNotice(conversationId: string, text: string): Promise<void> {
    const { env, dir } = this.context;
    if (!this.thread?.hasRollout) throw new Error('Codex takes a notice only after the first message.');
    const codex = (await findProgram('codex', env, dir)) ?? 'codex';
    await runProgram(codex, ['queue', '--thread', conversationId, '--message', text], {
      env: childEnvironment(env),
      cwd: dir,
    });
  }

  dispose(): void {
    this.isDisposed = true;
    this.thread?.dispose();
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

  private activity(signals: Signals): Observation {
    const title = parseTitle(signals.title);
    const reported = reportedState(signals);
    const { alert, turns } = signals;
    if (reported.state === 'needs-you' || (title.state === 'needs-you' && !reported.state)) {
      const asked = /^(Approval requested|Plan mode prompt)/.test(alert?.text ?? '') ? alert?.text : undefined;
      return { state: 'needs-you', detail: asked ?? reported.detail, hasDialog: true, turns };
    }
    // Codex can ask a question and keep working. Only this notification tells us of it.
    if (alert?.text?.startsWith('Question:')) return { state: 'needs-you', detail: alert.text, turns };
    // It reports idle before it has a thread, and may yet open a start-up dialog.
    const state = reported.state ?? title.state;
    if (turns === 0 && state === 'idle' && !title.idPrefix) return {};
    // Codex drops its error report at the next key press; the failure stands until another turn.
    return { state: state === 'idle' && turns > 0 && this.thread?.summary.error ? 'error' : state, turns };
  }
}
