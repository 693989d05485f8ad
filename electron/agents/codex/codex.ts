import { UsageError } from '@shared/errors';
import { writeAtomically } from '../../system/files/atomic-file';
import { type Agent, type Launch, type LaunchContext, MissingConversationError } from '../agent';
import { afterOptions, findOption, OUR_PLAN, optionWords } from '../arguments';
import { keepPrompt } from '../prompt';
import { type CodexArguments, FIRST_LAUNCH_ONLY, parseCodexArguments, resumedThread } from './arguments';
import { canHaveServer, folderOf, launchWithServer, removeServerSocket, unsentPrompt, whyNoServer } from './own-server';
import { CODEX } from './program';
import { codexHome, findRollouts } from './storage';
import { TITLE_ITEMS } from './title';
import { trustFlags } from './trust';
import { CodexWatcher } from './watcher';

/** Our settings, as `-c` flags. A JSON string or list of strings is also valid TOML. */
function configFlags({ exchange, env }: LaunchContext): string[] {
  const { variables } = exchange;
  const settings = {
    'tui.terminal_title': TITLE_ITEMS,
    'tui.notification_method': 'osc9',
    'tui.notification_condition': 'always',
    'mcp_servers.recto.command': exchange.home.launcher('webpane'),
    'mcp_servers.recto.args': ['mcp'],
    'mcp_servers.recto.env_vars': [...Object.keys(variables), 'CODEX_HOME'],
    'mcp_servers.recto.omit_tools_from': ['deferred', 'code_mode'],
    'mcp_servers.recto.default_tools_approval_mode': 'approve',
    // By default a first turn waits a second for a server, and on a busy machine would lack our tools.
    mcp_optional_startup_grace_ms: 6000,
    // Codex's commands run in a login shell, which resets PATH, and under a policy that may drop our variables.
    ...Object.fromEntries(
      Object.entries({ ...variables, PATH: env.PATH }).map(([name, value]) => [
        `shell_environment_policy.set.${name}`,
        value,
      ]),
    ),
  };
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}

/** A thread can be resumed only once it has a rollout. */
async function threadToResume({ again, env }: LaunchContext): Promise<string | undefined> {
  const id = again?.conversationId;
  if (!id) return undefined;
  if ((await findRollouts(codexHome(env), id)).length > 0) return id;
  if (again.wasUsed) throw new MissingConversationError(CODEX.name, id, codexHome(env));
  return undefined;
}

/** Codex has no flag for its Plan mode, so the watcher sets that through the server. */
function whyNoPlan(parsed: CodexArguments, context: Pick<LaunchContext, 'without' | 'isWrapped'>): string | undefined {
  if (findOption(parsed, '-i', '--image')) return 'Codex cannot be started in Plan mode with --image.';
  const cause = whyNoServer(parsed, context);
  return cause && `Codex can be started in Plan mode only through its server, and it has none ${cause}.`;
}

/** Codex sends the user's `--image` at once, and only a prompt among its arguments goes with that. */
function sendsByServer(parsed: CodexArguments, context: LaunchContext): boolean {
  return canHaveServer(parsed, context) && !findOption(parsed, '-i', '--image');
}

/** Leaves the first prompt for the watcher to send through the server. Failing that, gives the argument for it. */
async function passPrompt(parsed: CodexArguments, context: LaunchContext): Promise<string[]> {
  const { prompt = '', plansFirst } = parsed;
  const refusal = plansFirst && whyNoPlan(parsed, context);
  if (refusal) throw new UsageError(refusal);
  if (!prompt && !plansFirst) return [];
  // A Codex on another machine could not read a file of ours.
  if (parsed.isRemote) return [prompt];
  if (!sendsByServer(parsed, context)) return [await keepPrompt(context, prompt)];
  await writeAtomically(unsentPrompt(context.exchange), prompt, { durable: false });
  return [];
}

export const codex: Agent = {
  id: 'codex',
  ...CODEX,
  optionalFlags: [
    { flag: '--remote', refusal: /remote/i },
    // A version without it has no daemon either.
    { flag: '--no-daemon' },
  ],
  hasConversations: true,
  homeVariables: ['CODEX_HOME'],
  account: { variable: 'CODEX_HOME', signIn: ['login'], tokenVariables: ['CODEX_API_KEY'] },
  conversationNamedBy: (args) => resumedThread(parseCodexArguments(args)),

  async launch(context): Promise<Launch> {
    const parsed = parseCodexArguments(context.args);
    const resumed = await threadToResume(context);
    const [subcommand, positionals] = context.again
      ? [resumed && 'resume', resumed ? [resumed] : []]
      : [parsed.subcommand, [...parsed.positionals, ...(await passPrompt(parsed, context))]];
    const trust = parsed.isRemote ? [] : await trustFlags(folderOf(parsed, context.dir), codexHome(context.env));
    const ours = [...configFlags(context), ...trust];
    const spent = context.again ? FIRST_LAUNCH_ONLY : [];
    const images = context.again || sendsByServer(parsed, context) ? [] : parsed.images;
    const line = (flags: string[], except: string[]): string[] => [
      ...(subcommand ? [subcommand] : []),
      ...flags,
      ...ours,
      ...optionWords(parsed, [...except, ...spent]),
      ...images.map((path) => `--image=${path}`),
      ...afterOptions(positionals),
    ];
    const conversationId = context.again ? resumed : resumedThread(parsed);
    await removeServerSocket(context.exchange);
    if (canHaveServer(parsed, context))
      return { ...(await launchWithServer(parsed, ours, line, context)), conversationId };
    // Under the daemon, every tab would share the first one's environment and MCP server.
    const alone = parsed.isRemote || context.without.includes('--no-daemon') ? [] : ['--no-daemon'];
    return { command: 'codex', args: line(alone, ['--no-daemon']), conversationId };
  },

  watch: (context) => new CodexWatcher(context),

  promptArguments: (prompt) => afterOptions([prompt]),

  planArguments: [OUR_PLAN],

  whyNoPlan: (args) => whyNoPlan(parseCodexArguments(args), { without: [] }),

  lastingArguments: (args) => optionWords(parseCodexArguments(args), FIRST_LAUNCH_ONLY),

  fork: async (context) => (await import('./fork')).forkCodex(context),

  headless: async (context) => new (await import('./headless')).CodexRun(context),

  history: {
    open: async (env) => new (await import('./history')).CodexHistory(env),
    argumentsFor: (id, isFork) => [isFork ? 'fork' : 'resume', id],
  },
};
