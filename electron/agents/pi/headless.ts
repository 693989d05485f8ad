import type { Entry } from '@shared/history';
import { Id } from '@shared/ids';
import type { Denial } from '@shared/run';
import { afterOptions, optionWords } from '../arguments';
import { type Ending, HeadlessRun, type Metrics, type PartCommand, type PartContext, withResponse } from '../headless';
import { FIRST_LAUNCH_ONLY, parsePiArguments } from './arguments';
import { outcomeOfError } from './failure';
import { entriesOf, PiMessage, shareOf } from './transcript';

/** Pi asks for no permission, so a run's level and its further folders change nothing. */
export class PiRun extends HeadlessRun {
  denied: Denial[] = [];
  metrics: Metrics = {};
  private lastReply: PiMessage | undefined;
  private hasSettled = false;
  private refusal: string | undefined;

  command({ resumes }: PartContext): PartCommand {
    const { model, args } = this.context.options;
    const parsed = parsePiArguments(args);
    [this.lastReply, this.hasSettled, this.refusal] = [undefined, false, undefined];
    return {
      args: [
        ...['--mode', 'json', ...(model ? ['--model', model] : [])],
        ...(resumes
          ? ['--session', resumes, ...optionWords(parsed, FIRST_LAUNCH_ONLY)]
          : [...optionWords(parsed), ...afterOptions(parsed.positionals)]),
      ],
    };
  }

  read(event: Record<string, unknown>): Entry[] {
    if (event.type === 'session') this.conversationId = Id.safeParse(event.id).data;
    if (event.type === 'agent_settled') this.hasSettled = true;
    const message = event.type === 'message_end' ? PiMessage.safeParse(event.message).data : undefined;
    if (message?.role !== 'assistant') return [];
    const [share, entries] = [shareOf(message), entriesOf(message, Date.now())];
    if (share) this.metrics = withResponse(this.metrics, share);
    this.lastReply = message;
    this.text = entries.find(({ kind }) => kind === 'agent')?.text ?? this.text;
    return entries;
  }

  override readErrorLine(line: string): void {
    if (outcomeOfError(line) === 'auth') this.refusal = line;
  }

  /** Pi exits 0 after a failed call too. */
  async finish(): Promise<Ending> {
    const { stopReason, errorMessage = `Pi stopped before it had finished (${stopReason}).` } = this.lastReply ?? {};
    if (!stopReason) return this.refusal ? { outcome: 'auth', message: this.refusal } : undefined;
    if (!this.hasSettled) return undefined;
    return stopReason === 'stop' ? 'ok' : { outcome: outcomeOfError(errorMessage), message: errorMessage };
  }
}
