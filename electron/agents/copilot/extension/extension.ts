// Runs as a child of Copilot's, one for each of a tab's conversations. The one on screen reports, offers its asks and
// takes the notices.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Status } from '@shared/session';
import type { ExtensionOptions } from '../../reporting/extension-file';
import type { Report } from '../../reporting/report';
import { Reporter } from '../../reporting/reporter';
import { TurnState, takeFirstPrompt, turnsReportedIn } from '../../reporting/turn-state';
import { outcomeOfError } from '../failure';
import { type CopilotSession, joinSession, type SessionEvent } from './api';
import { Foreground } from './foreground';
import { type Asked, CopilotOffers, pendingPermissions } from './offers';

const DIALOG =
  /^(elicitation|exit_plan_mode|user_input|auto_mode_switch|session_limits_exhausted)\.(requested|completed)$/;

export interface CopilotOptions {
  logs: string;
  images: string[];
}
declare const RECTO_OPTIONS: ExtensionOptions & CopilotOptions;

class CopilotReporter extends Reporter<typeof RECTO_OPTIONS> {
  private readonly turn = new TurnState();
  private readonly foreground = new Foreground(this.options.logs);
  private readonly offers: CopilotOffers;
  private readonly dialogs = new Map<string, Asked>();
  private readonly facts: Pick<Report, 'title' | 'dir' | 'hasMessages'> = {};
  private readonly status: Status = {};
  /** It has just been joined or resumed, which puts it on screen. */
  private claimsFront = true;
  private isInFront = false;

  constructor(private readonly session: CopilotSession) {
    super(RECTO_OPTIONS);
    this.offers = new CopilotOffers(session, RECTO_OPTIONS, false);
    session.on((event) => {
      this.take(event);
      if (!event.type.endsWith('delta')) void this.update();
    });
  }

  async begin(): Promise<void> {
    const { session, options } = this;
    const [{ workspacePath, workingDirectory, summary }, { modelId, reasoningEffort }, { processing }] =
      await Promise.all([
        session.rpc.metadata.snapshot(),
        session.rpc.model.getCurrent(),
        session.rpc.metadata.isProcessing(),
        this.foreground.find(),
      ]);
    const hasMessages = workspacePath !== null && existsSync(join(workspacePath, 'events.jsonl'));
    Object.assign(this.facts, { dir: workingDirectory, title: summary, hasMessages });
    Object.assign(this.status, { model: modelId, effort: reasoningEffort });
    if (processing) this.turn.begin();
    const prompt = takeFirstPrompt(options.prompt);
    if (prompt) this.turn.begin();
    this.start();
    const attachments = options.images.map((path) => ({ type: 'file', path }) as const);
    if (prompt)
      await session.send({ prompt, attachments }).catch((error: unknown) => {
        this.turn.fail(`Copilot CLI did not take the first prompt. ${error}`);
        this.turn.end(false);
      });
  }

  protected async look(): Promise<Report | undefined> {
    const wasInFront = this.isInFront;
    const shown = (await this.foreground.read()) ?? (this.claimsFront ? undefined : this.lastReported());
    [this.isInFront, this.claimsFront] = [(shown ?? this.session.sessionId) === this.session.sessionId, false];
    if (!this.isInFront) return void this.offers.follow([]);
    if (!wasInFront) [this.turn.turns, this.written] = [turnsReportedIn(this.options.report), ''];
    // Without the user's consent, no event tells of a permission.
    const asked = [...(await pendingPermissions(this.session)), ...this.dialogs.values()];
    this.offers.follow(asked);
    const waitsFor = asked[0]?.type === 'permission' ? 'permission' : 'question';
    return {
      pid: process.pid,
      sessionId: this.session.sessionId,
      ...this.facts,
      ...this.turn.told,
      ...(asked.length > 0 && { state: 'needs-you', waitsFor }),
      hasDialog: asked.length > 0,
      status: this.status,
    };
  }

  protected senderTo(): (text: string) => Promise<unknown> {
    return (prompt) => this.session.send({ prompt });
  }

  private lastReported(): string | undefined {
    return existsSync(this.options.report)
      ? JSON.parse(readFileSync(this.options.report, 'utf8')).sessionId
      : undefined;
  }

  private take({ type, data, agentId }: SessionEvent): void {
    const { turn, status, facts } = this;
    const [, dialog, step] = DIALOG.exec(type) ?? [];
    const [id, callId] = [String(data.requestId), String(data.toolCallId)];
    if (dialog && step === 'requested') this.dialogs.set(id, { id, type: dialog, data });
    else if (dialog) this.dialogs.delete(id);
    else if (type === 'tool.execution_start') turn.beginCall(callId, String(data.toolName), data.arguments);
    else if (type === 'tool.execution_complete') turn.endCall(callId);
    if (agentId) return;
    if (type === 'user.message') facts.hasMessages = true;
    if (type === 'user.message' || type === 'assistant.turn_start') turn.begin();
    else if (type === 'assistant.message') turn.reply(String(data.content ?? ''));
    else if (type === 'session.resume') this.claimsFront = true;
    else if (type === 'session.title_changed') facts.title = String(data.title);
    else if (type === 'session.context_changed' && typeof data.cwd === 'string') facts.dir = data.cwd;
    else if (type === 'assistant.usage') status.model = String(data.modelDisplayName ?? data.model);
    else if (type === 'session.model_change')
      Object.assign(status, { model: data.newModel, effort: data.reasoningEffort ?? undefined });
    else if (type === 'session.usage_info') this.noteContext(Number(data.currentTokens), Number(data.tokenLimit));
    else if (type === 'session.error')
      turn.fail(String(data.message), outcomeOfError(data) === 'limit' ? {} : undefined);
    else if (type === 'session.idle') {
      turn.end(data.aborted === true);
      this.dialogs.clear();
    }
  }

  private noteContext(usedTokens: number, windowTokens: number): void {
    if (!(usedTokens >= 0 && windowTokens > 0)) return;
    this.status.context = { usedTokens, windowTokens, usedPercent: Math.round((100 * usedTokens) / windowTokens) };
    this.status.updatedAt = new Date().toISOString();
  }
}

await new CopilotReporter(
  await joinSession({ systemMessage: { mode: 'append', content: RECTO_OPTIONS.note } }),
).begin();
