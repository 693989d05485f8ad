import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { Id } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import type { Screen } from '../../pty-host/protocol';
import { expandHome } from '../../system/files/files';
import { type Agent, type LaunchContext, MissingConversationError, type Watcher } from '../agent';
import { afterOptions, findOption, OUR_PROMPT, optionWords, type ParsedArguments, splitOffPrompt } from '../arguments';
import { isPromptDue } from '../prompt';
import { writeExtension } from '../reporting/extension-file';
import { ReportWatcher } from '../reporting/report-watcher';
import { FIRST_LAUNCH_ONLY, parsePiArguments } from './arguments';
import type { PiOptions } from './extension/extension';
import source from './extension/extension.ts?bundle=es';
import { piInputBox } from './input-box';
import { sessionsFolder, transcriptsIn } from './storage';

class PiWatcher extends ReportWatcher {
  readonly inputBox = piInputBox;
  readonly isBoxEmpty = (screen: Screen): boolean => piInputBox(screen)?.trim() === '';
  readonly interruption: Watcher['interruption'] = {};
}

/** By its file, because `--session-id` would start blank in another folder. */
async function resuming(id: string, parsed: ParsedArguments, { again, env, dir }: LaunchContext): Promise<string[]> {
  const [agentDir, sessionDir] = ['--agent-dir', '--session-dir'].map((name) => findOption(parsed, name)?.values[0]);
  const folder = sessionDir
    ? resolve(dir, expandHome(sessionDir))
    : await sessionsFolder(agentDir ? { ...env, PI_CODING_AGENT_DIR: resolve(dir, expandHome(agentDir)) } : env, dir);
  const transcript = (await transcriptsIn(folder)).find((each) => each.id === id);
  if (transcript) return ['--session', transcript.path];
  if (again?.wasUsed) throw new MissingConversationError(pi.name, id, folder);
  return ['--session-id', id];
}

export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  program: {
    command: 'pi',
    installHint: 'npm install -g @earendil-works/pi-coding-agent',
    reportsVersion: true,
    testedVersion: '1.11.0',
  },
  hasConversations: true,
  homeVariables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  // With no login its first screen says to type /login.
  account: { variable: 'PI_CODING_AGENT_DIR', signIn: [], tokenVariables: [] },
  needsKittyNewLine: true,

  conversationNamedBy(args) {
    const named = findOption(parsePiArguments(args), '--session', '--session-id')?.values[0];
    // It may also be a path, or the start of an id.
    return named?.length === 36 ? Id.safeParse(named).data : undefined;
  },

  async launch(context) {
    const { again, exchange } = context;
    const { rest, prompt, images } = splitOffPrompt(context.args);
    const parsed = parsePiArguments(rest);
    const isChosen = !again && findOption(parsed, '-c', '--continue', '-r', '--resume', '--session', '--session-id');
    const isKept = !findOption(parsed, '--no-session');
    const conversationId = isChosen ? pi.conversationNamedBy?.(rest) : (again?.conversationId ?? randomUUID());
    const choosing =
      !conversationId || isChosen || !isKept
        ? []
        : again
          ? await resuming(conversationId, parsed, context)
          : ['--session-id', conversationId];
    const path = join(exchange.agentFolder, 'recto.mjs');
    const first = prompt && isPromptDue(context) ? [prompt, ...images].join('\n') : undefined;
    const server = {
      command: exchange.home.launcher('webpane'),
      args: ['mcp'],
      env: exchange.variables,
      exposure: 'direct',
      timeout: LIMITS.waitSeconds + 20,
    };
    await writeExtension<PiOptions>(
      context,
      { path, source, prompt: first },
      { server, uploads: exchange.home.path('uploads') },
    );
    return {
      command: 'pi',
      args: [
        ...['-e', path, ...choosing],
        ...optionWords(parsed, again ? FIRST_LAUNCH_ONLY : []),
        ...afterOptions(isPromptDue(context) ? parsed.positionals : []),
      ],
      conversationId,
    };
  },

  watch: (context) => new PiWatcher(context),

  promptArguments: (prompt) => [OUR_PROMPT + prompt],

  lastingArguments: (args) => optionWords(parsePiArguments(splitOffPrompt(args).rest), FIRST_LAUNCH_ONLY),

  headless: async (context) => new (await import('./headless')).PiRun(context),

  history: {
    open: async (env) => new (await import('./history')).PiHistory(await sessionsFolder(env)),
    argumentsFor: (id, isFork) => [isFork ? '--fork' : '--session', id],
  },
};
