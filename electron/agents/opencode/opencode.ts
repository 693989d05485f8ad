import type { Agent } from '../agent';
import { findOption, optionWords } from '../arguments';
import { watchTerminal } from '../command/command';
import { keepPrompt } from '../prompt';
import { FIRST_LAUNCH_ONLY, namedSession, parseOpencodeArguments } from './arguments';
import { launchVariables } from './configuration';
import { OPENCODE } from './program';
import { OpencodeWatcher } from './watcher';

const NO_PLUGIN =
  'With --pure or --mini OpenCode loads no plugin, so Recto cannot resume it, show its context or tell it of an answer.';

export const opencode: Agent = {
  id: 'opencode',
  ...OPENCODE,
  hasConversations: true,
  homeVariables: [
    'OPENCODE_DB',
    'OPENCODE_CONFIG',
    'OPENCODE_CONFIG_DIR',
    'XDG_DATA_HOME',
    'XDG_CONFIG_HOME',
    'XDG_STATE_HOME',
  ],
  account: { variable: 'XDG_DATA_HOME', signIn: ['auth', 'login'], tokenVariables: [] },

  conversationNamedBy(args) {
    const parsed = parseOpencodeArguments(args);
    return findOption(parsed, '--fork') ? undefined : namedSession(parsed);
  },

  async launch(context) {
    const { again, args } = context;
    const parsed = parseOpencodeArguments(args);
    const resumed = again?.conversationId ? ['--session', again.conversationId] : [];
    // A session resumes with the agent of its last message, unless `--agent` would put it back in the one that it began with.
    const spent = resumed.length > 0 ? [...FIRST_LAUNCH_ONLY, '--agent'] : FIRST_LAUNCH_ONLY;
    const forkOf = !again && findOption(parsed, '--fork') ? namedSession(parsed) : undefined;
    const prompt = again ? undefined : findOption(parsed, '--prompt')?.values[0];
    // The plugin sends a prompt from the home screen, or in a session whose id it is told.
    const isForPlugin = prompt && !findOption(parsed, '--pure', '--mini', '-c', '--continue', '--fork');
    const named = isForPlugin ? [] : parsed.images.map((path) => `Look at the attached image ${path}`);
    const pointer = prompt && (await keepPrompt(context, [prompt, ...named].join('\n')));
    return {
      command: 'opencode',
      // OpenCode's one positional is the project folder, which holds for every launch.
      args: [
        ...parsed.positionals,
        ...resumed,
        ...optionWords(parsed, again ? spent : ['--prompt']),
        ...(pointer && !isForPlugin ? [`--prompt=${pointer}`] : []),
      ],
      env: await launchVariables(context, {
        forkOf,
        ...(isForPlugin && {
          prompt: context.exchange.prompt,
          images: parsed.images,
          promptSession: namedSession(parsed),
        }),
      }),
      conversationId: again ? again.conversationId : opencode.conversationNamedBy?.(args),
    };
  },

  watch(context) {
    if (!findOption(parseOpencodeArguments(context.args), '--pure', '--mini')) return new OpencodeWatcher(context);
    const plain = watchTerminal(context);
    return { ...plain, observe: (signals) => ({ ...plain.observe(signals), unavailable: NO_PLUGIN }) };
  },

  promptArguments: (prompt) => [`--prompt=${prompt}`],

  planArguments: ['--agent', 'plan'],

  lastingArguments: (args) => optionWords(parseOpencodeArguments(args), FIRST_LAUNCH_ONLY),

  fork: async (context) => (await import('./fork')).forkOpencode(context),

  headless: async (context) => new (await import('./headless')).OpencodeRun(context),

  history: {
    open: async (env) => new (await import('./history')).OpencodeHistory(env),
    argumentsFor: (id, isFork) => ['--session', id, ...(isFork ? ['--fork'] : [])],
  },
};
