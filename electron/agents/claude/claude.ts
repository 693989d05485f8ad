import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Id } from '@shared/ids';
import { writeIfChanged } from '../../system/files/atomic-file';
import { type Agent, type Launch, type LaunchContext, MissingConversationError } from '../agent';
import { afterOptions, findOption, optionWords, type ParsedArguments } from '../arguments';
import { keepPrompt } from '../prompt';
import { FIRST_LAUNCH_ONLY, parseClaudeArguments, picksConversation, resumedId } from './arguments';
import { modeToResumeIn, withPlanBeforeBypass } from './permission-mode';
import { writePlugin } from './plugin';
import { claudeFiles } from './reports';
import { launchSettings } from './settings';
import { configFolder, findTranscript } from './storage';
import { ClaudeWatcher } from './watcher';

type Choice = Pick<Launch, 'args' | 'conversationId'> & { mode?: string };

function newConversation(conversationId: string = randomUUID()): Choice {
  return { args: ['--session-id', conversationId], conversationId };
}

async function chooseConversation(parsed: ParsedArguments, { again, env, without }: LaunchContext): Promise<Choice> {
  if (!again) {
    const given = findOption(parsed, '--session-id');
    if (given) return { args: [], conversationId: Id.safeParse(given.values[0]).data };
    if (!picksConversation(parsed)) return newConversation();
    return { args: [], conversationId: claude.conversationNamedBy?.(optionWords(parsed)) };
  }
  const { conversationId, wasUsed, forkedFrom } = again;
  if (!conversationId) return newConversation();
  const transcript = await findTranscript(env, conversationId);
  if (transcript)
    return { args: ['--resume', conversationId], conversationId, mode: await modeToResumeIn(transcript, parsed) };
  if (wasUsed) throw new MissingConversationError(claude.name, conversationId, configFolder(env));
  // With no message there is no transcript, and --resume would fail.
  if (!forkedFrom) return newConversation(conversationId);
  if (!(await findTranscript(env, forkedFrom)))
    throw new MissingConversationError(claude.name, forkedFrom, configFolder(env));
  // Under the same id, so that the fork keeps its pages.
  const sameId = without.includes('--session-id') ? [] : ['--session-id', conversationId];
  return { args: ['--resume', forkedFrom, '--fork-session', ...sameId], conversationId };
}

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  program: {
    command: 'claude',
    installHint: 'npm install -g @anthropic-ai/claude-code',
    reportsVersion: true,
    testedVersion: '2.1.358',
    lacksBefore: [['2.1.295', 'does not report a failed turn or a usage limit']],
  },
  optionalFlags: [
    { flag: '--mcp-config', loss: 'pages need `webpane`', refusal: /enterpriseMCPconfig/i },
    { flag: '--plugin-dir', loss: 'it cannot be told of an answer' },
    { flag: '--settings', loss: 'it reports no context or quota', replacesTheirs: true },
    // Refused beside a --continue in the user's alias.
    { flag: '--session-id' },
  ],
  hasConversations: true,
  homeVariables: ['CLAUDE_CONFIG_DIR'],
  // In a new home its first screens are the sign-in.
  account: {
    variable: 'CLAUDE_CONFIG_DIR',
    signIn: [],
    tokenVariables: ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  },

  conversationNamedBy(args) {
    const parsed = parseClaudeArguments(args);
    return findOption(parsed, '--fork-session') ? undefined : resumedId(parsed);
  },

  async launch(context) {
    const { exchange, again, without } = context;
    const parsed = parseClaudeArguments(withPlanBeforeBypass(context.args));
    const conversation = await chooseConversation(parsed, context);
    const settingsPath = join(exchange.agentFolder, 'settings.json');
    await writeIfChanged(settingsPath, JSON.stringify(await launchSettings(parsed, context)));
    await writeIfChanged(claudeFiles(exchange).bell, '');
    // Claude Code attaches a file that a message mentions.
    const mentions = parsed.images.map((path) => `@"${path}"`);
    const prompt = [parsed.positionals.join(' '), ...mentions].join('\n');
    const isPromptDue = !again || (again.lacksPrompt && !conversation.args.includes('--resume'));
    const pointer = isPromptDue && parsed.positionals.length > 0 ? [await keepPrompt(context, prompt)] : [];
    // Claude Code takes its standard input for a first message, and then reads its keys from the terminal.
    const input = pointer.length > 0 && process.platform !== 'win32' ? exchange.prompt : undefined;
    const server = { command: exchange.home.launcher('webpane'), args: ['mcp'], alwaysLoad: true };
    const ours = [
      ['--mcp-config', JSON.stringify({ mcpServers: { recto: server } })],
      ['--plugin-dir', await writePlugin(context)],
      // Our tools are allowed in the settings, where there are any.
      without.includes('--settings') ? ['--allowedTools=mcp__recto'] : ['--settings', settingsPath],
      conversation.args,
      conversation.mode ? ['--permission-mode', conversation.mode] : [],
    ];
    return {
      command: 'claude',
      args: [
        ...ours.filter(([flag = '']) => !without.includes(flag)).flat(),
        ...optionWords(parsed, [
          ...(without.includes('--settings') ? [] : ['--settings']),
          ...(again ? FIRST_LAUNCH_ONLY : []),
          ...(conversation.mode ? ['--permission-mode'] : []),
        ]),
        ...afterOptions(input ? [] : pointer.map((line) => [line, ...mentions].join(' '))),
      ],
      input,
      conversationId: without.includes('--session-id') && !again ? undefined : conversation.conversationId,
    };
  },

  watch: (context) => new ClaudeWatcher(context),

  promptArguments: (prompt) => afterOptions([prompt]),

  planArguments: ['--permission-mode', 'plan'],

  lastingArguments: (args) => optionWords(parseClaudeArguments(args), FIRST_LAUNCH_ONLY),

  fork: async (context) => (await import('./fork')).forkClaude(claude, context),

  headless: async (context) => new (await import('./headless')).ClaudeRun(context),

  history: {
    open: async (env) => new (await import('./history')).ClaudeHistory(env),
    argumentsFor: (id, isFork) => ['--resume', id, ...(isFork ? ['--fork-session'] : [])],
  },
};
