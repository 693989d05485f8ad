import { quoteOn } from '@shared/quote';
import type { Signals } from '../../host/protocol';
import { childEnvironment } from '../../system/processes/environment';
import type { Observation, WatchContext, Watcher } from '../agent';
import { runOnStore } from '../locate';
import { bounded } from '../observation-bounds';
import { reportedState } from '../program-status';
import { limitResetOf } from '../reported-values';
import { TurnCounter } from '../turn-counter';
import { parseCodexArguments } from './arguments';
import { codexInputBox, pasteRestOn } from './input-box';
import { CODEX } from './program';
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
  readonly imagePaste = (path: string): string => quoteOn(process.platform, path);
  readonly pasteRestMs = pasteRestOn(process.platform);
  readonly keepsNotices = true;
  private readonly home: string;
  private readonly isRemote: boolean;
  private readonly ownTurns: TurnCounter;
  private thread: FollowedThread | undefined;
  private lastOccasion = '';
  private isDisposed = false;

  constructor(private readonly context: WatchContext) {
    this.home = codexHome(context.env);
    this.ownTurns = new TurnCounter(context.exchange);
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
    if (this.isDisposed) this.dispose();
  }

  observe(signals: Signals): Observation {
    const title = parseTitle(signals.title);
    const { thread } = this;
    const summary = thread?.summary;
    const activity = this.activity(signals);
    const error = activity.state === 'error' ? summary?.error : undefined;
    const hasHadTurn = Boolean(activity.turns);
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
    await runOnStore(CODEX, ['queue', '--thread', conversationId, '--message', text], {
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
    const { alert } = signals;
    // An older Codex tells its state only in the title.
    const turns = signals.programStatus || signals.turns > 0 ? signals.turns : this.ownTurns.count(title.state);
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
