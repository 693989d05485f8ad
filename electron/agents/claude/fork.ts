import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { type Agent, MissingConversationError } from '../agent';
import { optionWords } from '../arguments';
import { FORK_TIMEOUT_MS, type Fork, type ForkContext, findRecord, TooOldToFork, TurnNotFound } from '../fork';
import { runOnStore } from '../locate';
import { FIRST_LAUNCH_ONLY, parseClaudeArguments } from './arguments';
import { modeInPlaceOfGiven } from './permission-mode';
import { configFolder, findTranscript } from './storage';

/** With `-p` Claude Code does not ask whether to trust the folder, so nothing of the project's may be run. */
const RUNS_NOTHING = ['--setting-sources=user', '--settings={"disableAllHooks":true}', '--strict-mcp-config'];

const Prompt = z.object({
  type: z.literal('user'),
  parentUuid: z.string().nullable(),
  isSidechain: z.literal(false).optional(),
  permissionMode: z.string().regex(/^\w+$/).optional(),
});
type Prompt = z.infer<typeof Prompt>;

/** The record that began the turn at that time: the user's prompt, or a notice. */
function promptIn(transcript: string, at: number): Promise<Prompt | undefined> {
  const timestamp = new Date(at).toISOString();
  return findRecord(transcript, timestamp, (raw) =>
    raw.timestamp === timestamp ? Prompt.safeParse(raw).data : undefined,
  );
}

function firstReplyTimeIn(transcript: string): Promise<number | undefined> {
  return findRecord(transcript, '"assistant"', ({ type, timestamp }) =>
    type === 'assistant' ? Date.parse(String(timestamp)) : undefined,
  );
}

/** The TUI ignores `--resume-session-at`, so a command that calls no model makes the fork, and the TUI resumes that. */
export async function forkClaude(claude: Agent, { conversationId, at, dir, env, args }: ForkContext): Promise<Fork> {
  const transcript = await findTranscript(env, conversationId);
  if (!transcript) throw new MissingConversationError(claude.name, conversationId, configFolder(env));
  const prompt = await promptIn(transcript, at);
  if (!prompt) throw new TurnNotFound();
  const parsed = parseClaudeArguments(args);
  const mode = prompt.permissionMode === 'plan' ? 'plan' : modeInPlaceOfGiven(prompt.permissionMode, parsed);
  const options = [
    ...optionWords(parsed, [...FIRST_LAUNCH_ONLY, ...(mode ? ['--permission-mode'] : [])]),
    ...(mode ? ['--permission-mode', mode] : []),
  ];
  const isFirst = ((await firstReplyTimeIn(transcript)) ?? at) >= at;
  if (!prompt.parentUuid || isFirst) return { args: options };

  const id = randomUUID();
  const discard = async (): Promise<void> => {
    const path = await findTranscript(env, id);
    if (path) await rm(path);
  };
  const cut = ['--resume', conversationId, '--fork-session', '--resume-session-at', prompt.parentUuid];
  try {
    await runOnStore(claude, ['-p', ...RUNS_NOTHING, ...cut, '--session-id', id, '/cost'], env, {
      cwd: dir,
      timeoutMs: FORK_TIMEOUT_MS,
    });
    const made = await findTranscript(env, id);
    const hasPrompt = made && (await promptIn(made, at));
    if (!made || hasPrompt) throw new TooOldToFork();
  } catch (error) {
    await discard();
    throw error;
  }
  return { args: [...options, '--resume', id], discard };
}
