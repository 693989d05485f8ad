import { randomUUID } from 'node:crypto';
import type { Entry } from '@shared/history';
import type { Denial, Permissions } from '@shared/run';
import { exists } from '../../system/files/files';
import { findOption, optionWords } from '../arguments';
import {
  type Ending,
  type Failure,
  HeadlessRun,
  type Metrics,
  type PartCommand,
  type PartContext,
  withResponse,
} from '../headless';
import { jsonlTranscript } from '../jsonl-transcript';
import { FIRST_LAUNCH_ONLY, namedSession, PICK_CONVERSATION, parseCopilotArguments } from './arguments';
import { outcomeOfError } from './failure';
import { sessionsFolder, transcriptIn } from './storage';
import { CopilotEvent, copilotLines, entriesOf } from './transcript';

const ALLOWANCES: Record<Permissions, string[]> = { default: [], edits: ['--allow-tool=write'], full: ['--allow-all'] };

export class CopilotRun extends HeadlessRun {
  denied: Denial[] = [];
  metrics: Metrics = {};
  private readonly startedAt = Date.now();
  private readonly calls = new Map<string | undefined, Denial>();
  /** Copilot names its conversation only in its last line, so we choose the id. */
  private chosenId: string | undefined;
  private part: { failure?: Failure; exitCode?: unknown } = {};

  command({ resumes }: PartContext): PartCommand {
    const { model, args, permissions, addDirs } = this.context.options;
    const parsed = parseCopilotArguments(args);
    const isPicked = findOption(parsed, ...PICK_CONVERSATION);
    this.chosenId = resumes ?? (isPicked ? namedSession(parsed) : randomUUID());
    this.part = {};
    return {
      args: [
        ...['--output-format', 'json', ...ALLOWANCES[permissions], ...(model ? ['--model', model] : [])],
        ...addDirs.map((dir) => `--add-dir=${dir}`),
        ...(resumes
          ? [`--resume=${resumes}`, ...optionWords(parsed, FIRST_LAUNCH_ONLY)]
          : [...(isPicked ? [] : [`--session-id=${this.chosenId}`]), ...args]),
      ],
    };
  }

  read(record: Record<string, unknown>): Entry[] {
    if (record.type === 'result')
      [this.part.exitCode, this.conversationId] = [record.exitCode, String(record.sessionId)];
    const event = CopilotEvent.safeParse(record).data;
    if (!event) return [];
    const { type, data } = event;
    if (type === 'user.message') this.conversationId ??= this.chosenId;
    if (type === 'session.error') this.part.failure = { outcome: outcomeOfError(data), message: data.message ?? type };
    const denial = data.error?.code === 'denied' && this.calls.get(data.toolCallId);
    if (denial) this.denied.push(denial);
    const entries = entriesOf(event, Date.now()).filter(({ kind }) => kind !== 'user' && kind !== 'result');
    for (const { kind, ref, title = '', text } of entries) {
      if (kind === 'tool') this.calls.set(ref, { tool: title, input: text });
      if (kind === 'agent') [this.text, this.part.failure] = [text, undefined];
    }
    return entries;
  }

  override readErrorLine(line: string): void {
    if (/no authentication|not (logged|signed) in/i.test(line)) this.part.failure = { outcome: 'auth', message: line };
  }

  async finish(): Promise<Ending> {
    await this.countTokens();
    return this.part.failure ?? (this.part.exitCode === 0 ? 'ok' : undefined);
  }

  /** Only the transcript has them. */
  private async countTokens(): Promise<void> {
    const { conversationId: id = '' } = this;
    const path = transcriptIn(sessionsFolder(this.context.env), id);
    if (!(await exists(path))) return;
    this.metrics = {};
    for await (const { usage } of jsonlTranscript([path], copilotLines(id)).read())
      this.metrics = usage.filter(({ at }) => at >= this.startedAt).reduce(withResponse, this.metrics);
  }
}
