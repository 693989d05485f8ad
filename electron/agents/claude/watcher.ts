import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Signals } from '../../pty-host/protocol';
import { exists } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { watchPath } from '../../system/files/watch';
import type { WatchContext, Watcher } from '../agent';
import type { Verdict } from '../ask';
import { endsWithMark } from '../input-boxes';
import { leaveNotice, waitingNotices } from '../notice-folder';
import { bounded, type Observation } from '../observation';
import { reportedState } from '../program-status';
import { readReport } from '../report-file';
import { limitResetOf } from '../reported-values';
import { ClaudeActivity } from './activity';
import { parseClaudeArguments, resumedId } from './arguments';
import { ClaudeAsks } from './asks';
import { claudeInputBox, isClaudeBoxEmpty } from './input-box';
import { LiveSessionFile } from './live-session';
import { SessionStart, StatusLine, statusOf } from './payloads';
import { claudeFiles } from './reports';
import type { Dialog } from './shown-request';
import { configFolder, findTranscript } from './storage';

/** We "ring" by writing the bell file. Claude Code starts to watch it a little after SessionStart, and can miss one. */
const RING_AGAIN_MS = 1000;
const MAX_RINGS = 20;
/** How long after the prompt appears our SessionStart hook may still be on its way. */
const HOOK_GRACE_MS = 4000;

const HOOKS_OFF =
  'Hooks are off, so it reports no context or quota and cannot be told of an answer. Allow hooks in its settings, or ask your administrator to.';

export class ClaudeWatcher implements Watcher {
  readonly inputBox = claudeInputBox;
  readonly isBoxEmpty = isClaudeBoxEmpty;
  readonly interruption: Watcher['interruption'] = { keepsPrompt: (screen) => endsWithMark(screen, /⎿\s+Interrupted/) };
  readonly disownsNotices = true;
  readonly imagePaste = (path: string): string => path;
  private readonly files: ReturnType<typeof claudeFiles>;
  private readonly live: LiveSessionFile;
  private readonly asks: ClaudeAsks;
  private readonly stopWatching: () => void;
  private start: SessionStart | undefined;
  private statusLine: StatusLine | undefined;
  private statusWrittenAt: string | undefined;
  private transcriptOf: string | undefined;
  private activity: ClaudeActivity | undefined;
  private isDisposed = false;
  private lastLookedFor: string | undefined;
  private ringTimer: NodeJS.Timeout | undefined;
  private hookTimer: NodeJS.Timeout | undefined;
  private isPastHookGrace = false;
  private isBellUnheard = false;

  constructor(private readonly context: WatchContext) {
    this.files = claudeFiles(context.exchange);
    this.live = new LiveSessionFile(context);
    this.asks = new ClaudeAsks(context);
    this.stopWatching = watchPath(context.exchange.agentFolder, context.changed);
  }

  private get conversationId(): string | undefined {
    // While a resume loads, the live file names a conversation that never comes to be.
    return this.start?.session_id ?? (this.areHooksOff ? this.live.current?.sessionId : undefined);
  }

  async refresh(signals: Signals): Promise<void> {
    // Its time is taken first, so that old figures never pass for new ones.
    const written = await stat(this.files.status).catch(() => undefined);
    [this.start, this.statusLine] = await Promise.all([
      readReport(this.files.start, SessionStart),
      readReport(this.files.status, StatusLine),
    ]);
    this.statusWrittenAt = written?.mtime.toISOString();
    await this.live.refresh(this.start?.session_id ?? this.statusLine?.session_id ?? this.context.conversationId);
    const id = this.conversationId;
    if (this.live.current) {
      this.hookTimer ??= setTimeout(() => {
        this.isPastHookGrace = true;
        this.context.changed();
      }, HOOK_GRACE_MS);
    }
    if (id && this.transcriptOf !== id) await this.lookForTranscript(id, signals);
    await this.activity?.refresh();
  }

  observe(signals: Signals): Observation {
    const id = this.conversationId;
    const reported = reportedState(signals);
    const state = this.live.withServer(reported.state ? reported : this.live.activity);
    const status =
      this.statusLine && this.statusLine.session_id === id
        ? statusOf(this.statusLine, this.statusWrittenAt)
        : undefined;
    const isLimit = state.state === 'error' && /hit your .*limit/i.test(state.detail ?? '');
    const title = signals.title.replace(/^[^\p{L}\p{N}\s]\s/u, '');
    return bounded({
      ...state,
      // A turn that runs to its end is reported as "done".
      wasInterrupted: Boolean(reported.turns) && /(^|:)state=idle/.test(signals.programStatus ?? ''),
      hasDialog: state.hasDialog || this.live.hasPicker,
      asks: this.asks.follow(this.dialogOf(reported, signals)),
      conversation: id ? { id, hasMessages: this.transcriptOf === id, forkedFrom: this.forkedFrom() } : undefined,
      title: title === 'Claude Code' || title === 'claude' ? undefined : title || undefined,
      dir: this.live.current?.cwd,
      status,
      activity: this.transcriptOf === id ? this.activity?.current : undefined,
      limit: isLimit ? { resetsAt: limitResetOf(status), continuesByItself: true } : undefined,
      unavailable: this.areHooksOff ? HOOKS_OFF : undefined,
      noticeHeld: this.isBellUnheard ? 'Claude Code has not picked up the notice.' : undefined,
    });
  }

  async queueNotice(conversationId: string, text: string): Promise<void> {
    if (!this.start) throw new Error(this.areHooksOff ? HOOKS_OFF : 'Claude Code is still starting.');
    await leaveNotice(this.context.exchange.agentFolder, conversationId, text);
    await this.ring(conversationId, MAX_RINGS);
  }

  reply(askId: string, verdict: Verdict): Promise<boolean> {
    return this.asks.reply(askId, verdict);
  }

  dispose(): void {
    this.isDisposed = true;
    this.activity?.dispose();
    this.asks.dispose();
    clearTimeout(this.ringTimer);
    clearTimeout(this.hookTimer);
    this.stopWatching();
    this.live.dispose();
  }

  private async lookForTranscript(id: string, signals: Signals): Promise<void> {
    // If the hook gave no path, finding the transcript means searching every project, so do it only once a turn.
    const path = this.start?.transcript_path;
    const occasion = `${id} ${signals.turns} ${signals.output}`;
    if (!path && this.lastLookedFor === occasion) return;
    this.lastLookedFor = occasion;
    const { env, changed } = this.context;
    const found = path ? (await exists(path)) && path : await findTranscript(env, id);
    if (!found || this.isDisposed) return;
    this.transcriptOf = id;
    this.activity?.dispose();
    this.activity = new ClaudeActivity(found, join(configFolder(env), 'tasks', id), changed);
  }

  private dialogOf({ state, detail, waitsFor }: Observation, { turns, programStatus }: Signals): Dialog | undefined {
    if (!state) return this.live.waitingSince === undefined ? undefined : { key: String(this.live.waitingSince) };
    // Two dialogs with the same words have a spell of work between them, which counts as a turn.
    const key = `${turns} ${programStatus}`;
    return state === 'needs-you' ? { key, message: detail, isQuestion: waitsFor === 'question' } : undefined;
  }

  private get areHooksOff(): boolean {
    return !this.start && this.isPastHookGrace;
  }

  private async ring(conversationId: string, ringsLeft: number): Promise<void> {
    clearTimeout(this.ringTimer);
    const isWaiting = (await waitingNotices(this.context.exchange.agentFolder, conversationId)).length > 0;
    this.isBellUnheard = isWaiting && ringsLeft === 0;
    if (!isWaiting || ringsLeft === 0) return this.context.changed();
    // Not written atomically: Claude Code's watcher may stop following a file that is replaced.
    await writeFile(this.files.bell, String(Date.now()));
    this.ringTimer = setTimeout(() => void this.ring(conversationId, ringsLeft - 1).catch(logError), RING_AGAIN_MS);
  }

  private forkedFrom(): string | undefined {
    if (this.start?.source !== 'fork') return undefined;
    return this.start.previous_session_id ?? resumedId(parseClaudeArguments(this.context.args));
  }
}
