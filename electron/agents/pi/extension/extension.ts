// Runs inside Pi. It adds our tools and note, reports the conversation and hands it notices.
import { existsSync } from 'node:fs';
import type { ExtensionOptions } from '../../reporting/extension-file';
import type { Report } from '../../reporting/report';
import { Reporter } from '../../reporting/reporter';
import { TurnState, takeFirstPrompt, turnsReportedIn } from '../../reporting/turn-state';
import { textOfBlocks, titleOfPrompt } from '../../tool-text';
import { outcomeOfError, plainFailure } from '../failure';
import type { PiApi, PiContext, PiMessage } from './api';
import { imagesNamedIn } from './images';

const NO_MODEL = 'Pi has no model to send your prompt to. Type /login in its terminal to sign in.';

export interface PiOptions {
  server: object;
  uploads: string;
}
declare const RECTO_OPTIONS: ExtensionOptions & PiOptions;

class PiReporter extends Reporter<ExtensionOptions> {
  readonly turn = new TurnState();
  /** One of the user's own extensions has opened it. */
  dialog: { kind: string; title?: string } | undefined;
  resetsAt: string | undefined;
  private title: string | undefined;
  private costUsd = 0;
  private repliedAt: number | undefined;

  constructor(
    private readonly pi: PiApi,
    private readonly context: PiContext,
  ) {
    super(RECTO_OPTIONS);
    this.turn.turns = turnsReportedIn(this.options.report);
    for (const { message } of context.sessionManager.getEntries()) if (message) this.count(message);
  }

  take(message: PiMessage): void {
    const { role, content, stopReason, errorMessage = 'The model call failed.' } = message;
    this.count(message);
    if (role !== 'assistant') return;
    if (stopReason !== 'error') this.turn.reply(textOfBlocks(content));
    else
      this.turn.fail(
        plainFailure(errorMessage),
        outcomeOfError(errorMessage) === 'limit' ? { resetsAt: this.resetsAt } : undefined,
      );
  }

  changed(): void {
    void this.update();
  }

  protected async look(): Promise<Report> {
    const { context, dialog, options } = this;
    const { sessionManager: session, model, thinkingLevel } = context;
    const prompt = this.canSend ? takeFirstPrompt(options.prompt) : undefined;
    if (prompt) this.pi.sendUserMessage(prompt, { deliverAs: 'followUp', expandPromptTemplates: true });
    const isHeld = !this.canSend && options.prompt && existsSync(options.prompt);
    const { tokens, contextWindow, percent } = context.getContextUsage() ?? {};
    return {
      pid: process.pid,
      sessionId: session.getSessionId(),
      hasMessages: this.title !== undefined,
      forkedFrom: /_([^/\\]+)\.jsonl$/.exec(session.getHeader()?.parentSession?.split(/[/\\]/).at(-1) ?? '')?.[1],
      title: session.getSessionName() ?? this.title,
      dir: context.cwd,
      ...this.turn.told,
      ...(isHeld && { state: 'error', detail: NO_MODEL }),
      ...(dialog && {
        state: 'needs-you',
        detail: dialog.title,
        waitsFor: dialog.kind === 'confirm' ? 'permission' : 'question',
      }),
      hasDialog: Boolean(dialog),
      status: {
        model: this.canSend ? (model?.name ?? model?.id) : undefined,
        effort: thinkingLevel === 'off' ? undefined : thinkingLevel,
        context: tokens
          ? { usedTokens: tokens, windowTokens: contextWindow, usedPercent: percent ?? undefined }
          : undefined,
        // With no prices configured it is 0, which is no figure at all.
        costUsd: Number(this.costUsd.toFixed(8)) || undefined,
        updatedAt: this.repliedAt ? new Date(this.repliedAt).toISOString() : undefined,
      },
    };
  }

  protected senderTo(): ((text: string) => Promise<void>) | undefined {
    if (!this.canSend || !this.context.isIdle()) return undefined;
    return async (text) => this.pi.sendUserMessage(text, { deliverAs: 'followUp' });
  }

  private get canSend(): boolean {
    const { model, modelRegistry } = this.context;
    return model !== undefined && modelRegistry.hasConfiguredAuth(model);
  }

  private count({ role, content, usage, timestamp }: PiMessage): void {
    if (role === 'user') this.title ??= titleOfPrompt(textOfBlocks(content)).slice(0, 200);
    if (role === 'assistant') this.repliedAt = timestamp;
    this.costUsd += usage?.cost?.total ?? 0;
  }
}

export default function recto(pi: PiApi): void {
  const { server, note, uploads } = RECTO_OPTIONS;
  let reporter: PiReporter | undefined;
  let stop: (() => void) | undefined;
  const noting =
    <Event>(take: (reporter: PiReporter, event: Event) => unknown) =>
    (event: Event): void => {
      if (reporter) take(reporter, event);
      reporter?.changed();
    };

  pi.registerMcpServer('recto', server);
  pi.on('before_agent_start', ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt}\n\n${note}` }));
  pi.on('input', ({ text, images = [] }) => {
    const named = imagesNamedIn(text, uploads);
    return named.length > 0 ? { action: 'transform', text, images: [...images, ...named] } : undefined;
  });
  pi.on('session_start', (_event, context) => {
    reporter = new PiReporter(pi, context);
    stop = reporter.start();
  });
  pi.on('session_shutdown', () => {
    stop?.();
    reporter = undefined;
  });
  pi.on('after_provider_response', ({ status, headers }) => {
    const seconds = status === 429 && Number(headers['retry-after']);
    if (reporter) reporter.resetsAt = seconds ? new Date(Date.now() + seconds * 1000).toJSON() : undefined;
  });
  pi.on(
    'agent_start',
    noting(({ turn }) => turn.begin()),
  );
  pi.on(
    'agent_settled',
    noting(({ turn }, { aborted = false }) => turn.end(aborted)),
  );
  pi.on(
    'message_end',
    noting((own, { message }) => own.take(message)),
  );
  pi.on(
    'tool_execution_start',
    noting(({ turn }, call) => turn.beginCall(call.toolCallId, call.toolName, call.args)),
  );
  pi.on(
    'tool_execution_end',
    noting(({ turn }, { toolCallId }) => turn.endCall(toolCallId)),
  );
  pi.on(
    'ui_prompt_start',
    noting((own, dialog) => Object.assign(own, { dialog })),
  );
  pi.on(
    'ui_prompt_end',
    noting((own) => Object.assign(own, { dialog: undefined })),
  );
}
