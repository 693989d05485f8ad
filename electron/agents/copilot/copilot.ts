import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { UsageError } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { writeIfChanged } from '../../system/files/atomic-file';
import { exists } from '../../system/files/files';
import { type Agent, type LaunchContext, MissingConversationError } from '../agent';
import { findOption, OUR_PROMPT, optionWords, type ParsedArguments, splitOffPrompt } from '../arguments';
import { isPromptDue } from '../prompt';
import { writeExtension } from '../reporting/extension-file';
import { FIRST_LAUNCH_ONLY, namedSession, PICK_CONVERSATION, parseCopilotArguments } from './arguments';
import type { CopilotOptions } from './extension/extension';
import source from './extension/extension.ts?bundle=es';
import permissionsSource from './extension/permissions.ts?bundle=es';
import { copilotHome, sessionsFolder, transcriptIn } from './storage';
import { CopilotWatcher } from './watcher';

const FLAGS_VARIABLE = 'COPILOT_CLI_ENABLED_FEATURE_FLAGS';

async function chooseConversation(
  parsed: ParsedArguments,
  { again, env }: LaunchContext,
): Promise<{ args: string[]; id?: string }> {
  if (!again && findOption(parsed, ...PICK_CONVERSATION)) return { args: [], id: namedSession(parsed) };
  const id = again?.conversationId ?? randomUUID();
  if (again && (await exists(transcriptIn(sessionsFolder(env), id)))) return { args: [`--resume=${id}`], id };
  if (again?.wasUsed) throw new MissingConversationError(copilot.name, id, sessionsFolder(env));
  return { args: [`--session-id=${id}`], id };
}

/** Gives its folder. Permissions have an extension of their own, because refusing Copilot's consent unloads that one. */
async function writePlugin(context: LaunchContext, parsed: ParsedArguments): Promise<string> {
  const { exchange, env, dir, settings } = context;
  const { prompt, images } = splitOffPrompt(context.args);
  const folder = join(exchange.agentFolder, 'plugin');
  const pathOf = (name: string): string => join(folder, 'extensions', name, 'extension.mjs');
  const logs = resolve(dir, findOption(parsed, '--log-dir')?.values[0] ?? join(copilotHome(env), 'logs'));
  await writeIfChanged(join(folder, 'plugin.json'), JSON.stringify({ name: 'recto' }));
  await writeExtension<CopilotOptions>(
    context,
    { path: pathOf('recto'), source, prompt: isPromptDue(context) ? prompt : undefined },
    { logs, images },
  );
  if (settings?.answersCopilotPermissions)
    await writeExtension(context, { path: pathOf('permissions'), source: permissionsSource }, {});
  return folder;
}

export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot CLI',
  program: {
    command: 'copilot',
    installHint: 'npm install -g @github/copilot',
    reportsVersion: true,
    testedVersion: '1.0.102',
  },
  optionalFlags: [
    { flag: '--plugin-dir', loss: 'it reports nothing, and cannot be told of an answer' },
    { flag: '--additional-mcp-config', loss: 'pages need `webpane`' },
  ],
  hasConversations: true,
  homeVariables: ['COPILOT_HOME'],
  account: {
    variable: 'COPILOT_HOME',
    signIn: ['login'],
    tokenVariables: ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'],
  },

  conversationNamedBy: (args) => namedSession(parseCopilotArguments(args)),

  async launch(context) {
    const { exchange, env, without } = context;
    const parsed = parseCopilotArguments(splitOffPrompt(context.args).rest);
    const conversation = await chooseConversation(parsed, context);
    const recto = {
      type: 'local',
      command: exchange.home.launcher('webpane'),
      args: ['mcp'],
      env: exchange.variables,
      tools: ['*'],
      timeout: (LIMITS.waitSeconds + 20) * 1000,
    };
    const ours = [
      ['--plugin-dir', await writePlugin(context, parsed)],
      ['--additional-mcp-config', JSON.stringify({ mcpServers: { recto } }), '--allow-tool=recto'],
    ];
    const spent = isPromptDue(context) ? (context.again ? PICK_CONVERSATION : []) : FIRST_LAUNCH_ONLY;
    return {
      command: 'copilot',
      args: [
        ...parsed.positionals,
        ...ours.filter(([flag = '']) => !without.includes(flag)).flat(),
        ...conversation.args,
        ...optionWords(parsed, spent),
      ],
      // Without this the extension is skipped. `--experimental` would do too, but saves itself in the user's settings.
      env: { [FLAGS_VARIABLE]: [env[FLAGS_VARIABLE], 'EXTENSIONS'].filter(Boolean).join(',') },
      conversationId: conversation.id,
    };
  },

  watch: (context) => new CopilotWatcher(context),

  promptArguments: (prompt) => [OUR_PROMPT + prompt],

  planArguments: ['--plan'],

  lastingArguments: (args) => optionWords(parseCopilotArguments(splitOffPrompt(args).rest), FIRST_LAUNCH_ONLY),

  headless: async (context) => new (await import('./headless')).CopilotRun(context),

  history: {
    open: async (env) => new (await import('./history')).CopilotHistory(env),
    argumentsFor(id, isFork) {
      if (isFork) throw new UsageError('Copilot CLI forks only from inside. Resume the conversation, and type /fork.');
      return [`--resume=${id}`];
    },
  },
};
