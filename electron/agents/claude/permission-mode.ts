import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { findOption, type ParsedArguments } from '../arguments';
import { Glance } from '../jsonl-glance';
import { parseClaudeArguments } from './arguments';

const BYPASS = 'bypassPermissions';
const Noted = z.object({ permissionMode: z.string().regex(/^\w+$/) });
const Attached = z.object({ attachment: z.object({ type: z.string() }) });

/**
 * Claude Code notes its mode with each prompt and as it exits. After a crash in the turn that left plan mode, only these
 * notes to the model tell. They do not name every mode, so the one that asks about everything stands in for the rest.
 */
const MODES_BY_NOTE = new Map([
  ['plan_mode', 'plan'],
  ['plan_mode_exit', 'default'],
  ['auto_mode', 'auto'],
]);

function modeIn(record: Record<string, unknown>): string | undefined {
  return (
    Noted.safeParse(record).data?.permissionMode ??
    MODES_BY_NOTE.get(Attached.safeParse(record).data?.attachment.type ?? '')
  );
}

/** Claude Code lets the flag that skips permissions overrule plan mode. Its milder form leaves that for after the plan. */
export function withPlanBeforeBypass(args: string[]): string[] {
  if (findOption(parseClaudeArguments(args), '--permission-mode')?.values[0] !== 'plan') return args;
  return args.map((word) =>
    word === '--dangerously-skip-permissions' ? '--allow-dangerously-skip-permissions' : word,
  );
}

/** A mode that a transcript names, if it may replace the `--permission-mode` that a tab began with. */
export function modeInPlaceOfGiven(mode: string | undefined, parsed: ParsedArguments): string | undefined {
  const given = findOption(parsed, '--permission-mode')?.values[0];
  // The transcript may be from a run that was allowed more than this tab is.
  const mayBypass = given === BYPASS || findOption(parsed, '--allow-dangerously-skip-permissions');
  return !given || (mode === BYPASS && !mayBypass) ? undefined : mode;
}

/** The mode that a conversation was left in, to replace the `--permission-mode` that its tab began with. */
export async function modeToResumeIn(transcript: string, parsed: ParsedArguments): Promise<string | undefined> {
  if (!findOption(parsed, '--permission-mode')) return undefined;
  // "ode" is in both `permissionMode` and the notes' names.
  const last = (await Glance.at(transcript, (await stat(transcript)).size)).last('ode', modeIn);
  return modeInPlaceOfGiven(last, parsed);
}
