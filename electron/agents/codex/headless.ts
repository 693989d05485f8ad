import type { Entry } from '@shared/history';
import { Id } from '@shared/ids';
import type { Denial, Permissions } from '@shared/run';
import { sumTokens, type Tokens } from '@shared/usage';
import { z } from 'zod';
import { LineTail } from '../../system/files/line-tail';
import { findOption, optionWords } from '../arguments';
import { type Ending, HeadlessRun, type Metrics, type PartCommand, type PartContext, raisedTimeout } from '../headless';
import { jsonlTranscript } from '../jsonl-transcript';
import { lenient, limitResetOf } from '../reported-values';
import { describeArguments } from '../tool-text';
import { FIRST_LAUNCH_ONLY, parseCodexArguments } from './arguments';
import { RolloutSummary } from './rollout-summary';
import { codexHome, findRollouts } from './storage';
import { codexLines } from './transcript';
import { CodexUsage } from './usage';

const SANDBOXES: Record<Permissions, string[]> = {
  default: [],
  edits: ['--sandbox', 'workspace-write'],
  full: ['--dangerously-bypass-approvals-and-sandbox'],
};

const Item = z.object({
  type: z.string(),
  text: lenient(z.string()),
  message: lenient(z.string()),
  command: lenient(z.string()),
  server: lenient(z.string()),
  tool: lenient(z.string()),
  arguments: z.unknown().optional(),
  changes: lenient(z.array(z.object({ path: z.string() }))),
  status: lenient(z.string()),
  exit_code: lenient(z.number()),
  error: lenient(z.object({ message: z.string() })),
});
type Item = z.infer<typeof Item>;

function callOf({ type, command, server, tool, arguments: input, changes }: Item): Denial {
  if (type === 'command_execution') return { tool: 'Shell', input: command ?? '' };
  if (type === 'file_change') return { tool: 'Edit', input: changes?.map(({ path }) => path).join(' ') ?? '' };
  return { tool: server ? `${server}: ${tool}` : (tool ?? type), input: describeArguments(input) };
}

function wasRefused({ type, status, exit_code: code, error }: Item): boolean {
  // A command that was refused approval never ran, and so has no exit code.
  const neverRan = type === 'command_execution' ? code === undefined : /approval/.test(error?.message ?? '');
  return status === 'declined' || (status === 'failed' && neverRan);
}

export class CodexRun extends HeadlessRun {
  denied: Denial[] = [];
  metrics: Metrics = {};
  private ending: Ending;
  private readonly startedAt = Date.now();

  command({ resumes, timeLimitMs }: PartContext): PartCommand {
    const { options } = this.context;
    const parsed = parseCodexArguments(options.args);
    // A resume would otherwise fall back to the configured model.
    const model = findOption(parsed, '-m', '--model') ? undefined : (options.model ?? this.metrics.model);
    this.ending = undefined;
    return {
      args: [
        'exec',
        '--json',
        '--skip-git-repo-check',
        ...SANDBOXES[options.permissions],
        '-c',
        `background_terminal_max_timeout=${raisedTimeout(timeLimitMs, undefined, 300_000)}`,
        ...(model ? ['--model', model] : []),
        ...options.addDirs.map((dir) => `--add-dir=${dir}`),
        ...optionWords(parsed, ['--json', '--skip-git-repo-check', ...(resumes ? FIRST_LAUNCH_ONLY : [])]),
        ...(resumes ? ['resume', resumes] : []),
        '--',
        '-',
      ],
    };
  }

  read(event: Record<string, unknown>): Entry[] {
    const at = Date.now();
    if (event.type === 'thread.started') this.conversationId = Id.safeParse(event.thread_id).data;
    if (event.type === 'error') return [{ kind: 'note', at, text: String(event.message) }];
    if (event.type === 'turn.failed')
      this.ending = {
        outcome: 'error',
        message: Item.shape.error.parse(event.error)?.message ?? 'Codex reported an error.',
      };
    if (event.type === 'turn.completed') {
      this.ending = 'ok';
      // A running total over the thread.
      this.metrics.tokens = CodexUsage.safeParse(event.usage).data;
    }
    const item = Item.safeParse(event.item).data;
    if (!item || item.type === 'reasoning') return [];
    if (item.type === 'error') return [{ kind: 'note', at, text: item.message ?? '' }];
    if (item.type === 'agent_message') {
      this.text = item.text ?? this.text;
      return [{ kind: 'agent', at, text: this.text }];
    }
    if (item.type === 'collab_tool_call') this.hasUncountedSubagent = true;
    const call = callOf(item);
    if (event.type === 'item.completed' && wasRefused(item)) this.denied.push(call);
    return event.type === 'item.started' ? [{ kind: 'tool', at, title: call.tool, text: call.input }] : [];
  }

  /** Reads the rollout, since Codex's events name no model or kind of failure, and have no figures for an unfinished turn. */
  async finish(): Promise<Ending> {
    const { conversationId: id, ending } = this;
    const rollout = id && (await findRollouts(codexHome(this.context.env), id)).at(-1);
    if (!id || !rollout) return ending;
    const summary = new RolloutSummary();
    const lines = codexLines(id, [{ file: { threadId: id, rewindId: '' }, endOrdinal: 0 }]);
    const responses = new Map<string, Tokens>();
    for await (const { usage } of jsonlTranscript([rollout.path], lines).read()) {
      for (const response of usage) if (response.at >= this.startedAt) responses.set(response.key, response);
    }
    for (const line of await new LineTail(rollout.path).read()) summary.read(line);
    const model = summary.status.model ?? this.metrics.model;
    this.metrics = { model, tokens: sumTokens([...responses.values()]), turns: responses.size };
    if (typeof ending !== 'object' || !summary.error) return ending;
    const { kind: outcome } = summary.error;
    return { ...ending, outcome, resetsAt: outcome === 'limit' ? limitResetOf(summary.status) : undefined };
  }
}
