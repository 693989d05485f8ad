import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { writeIfChanged } from '../../system/files/atomic-file';
import { parseJsonc } from '../../system/files/jsonc';
import { decodeText } from '../../system/files/text-encoding';
import type { Environment } from '../../system/processes/environment';
import type { SessionContext } from '../agent';
import { reportPath } from '../reporting/report';
import type { PluginOptions } from './plugin/plugin';
import pluginSource from './plugin/plugin.ts?bundle=es';

const Config = z.looseObject({
  mcp: z.looseObject({}).optional(),
  experimental: z.looseObject({}).optional(),
  permission: z.union([z.string(), z.looseObject({})]).optional(),
});
const TuiConfig = z.looseObject({
  plugin: z.array(z.union([z.string(), z.tuple([z.string(), z.unknown()])])).default([]),
});

/** The variables that add our MCP server and plugin, on top of what the user already has in them. */
export async function launchVariables(
  context: SessionContext,
  start: Pick<PluginOptions, 'forkOf' | 'prompt' | 'images' | 'promptSession'>,
): Promise<Record<string, string>> {
  const { exchange } = context;
  const [pluginPath, tuiPath] = [join(exchange.agentFolder, 'plugin.mjs'), join(exchange.agentFolder, 'tui.json')];
  const options: PluginOptions = {
    home: exchange.home.root,
    sessionId: exchange.sessionId,
    folder: exchange.agentFolder,
    report: reportPath(exchange),
    ...start,
  };
  const tui = await userTuiConfig(context);
  await writeIfChanged(pluginPath, pluginSource);
  await writeIfChanged(
    tuiPath,
    JSON.stringify({ ...tui, plugin: [...tui.plugin, [pathToFileURL(pluginPath).href, options]] }),
  );

  // No `permission` key: merging one in can silently drop the user's own rules.
  const config = userConfig(context.env);
  const recto = {
    type: 'local',
    command: [exchange.home.launcher('webpane'), 'mcp'],
    timeout: (LIMITS.waitSeconds + 20) * 1000,
  };
  return {
    OPENCODE_TUI_CONFIG: tuiPath,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, mcp: { ...config.mcp, recto } }),
  };
}

/** For a run: a refused tool does not end it, and the folders that the user named are open to it. */
export function headlessConfig(env: Environment, folders: string[]): string {
  const config = userConfig(env);
  const own = typeof config.permission === 'string' ? { '*': config.permission } : config.permission;
  // Under a key of its own, the rule is added to the user's. Under theirs, it would replace it.
  const allowed = { 'external_directory*': Object.fromEntries(folders.map((folder) => [join(folder, '*'), 'allow'])) };
  return JSON.stringify({
    ...config,
    experimental: { continue_loop_on_deny: true, ...config.experimental },
    ...(folders.length > 0 && { permission: { ...own, ...allowed } }),
  });
}

function userConfig(env: Environment): z.infer<typeof Config> {
  try {
    return Config.parse(parseJsonc(env.OPENCODE_CONFIG_CONTENT || '{}'));
  } catch (error) {
    throw new Error(`OPENCODE_CONFIG_CONTENT could not be read: ${messageOf(error)}`);
  }
}

async function userTuiConfig({ env, dir }: SessionContext): Promise<z.infer<typeof TuiConfig>> {
  const path = env.OPENCODE_TUI_CONFIG && resolve(dir, env.OPENCODE_TUI_CONFIG);
  const bytes = path && (await readFile(path).catch(() => undefined));
  if (!path || !bytes) return { plugin: [] };
  try {
    const config = TuiConfig.parse(parseJsonc(decodeText(bytes)));
    // Our copy lives elsewhere, so their relative paths must be made whole.
    const locate = (name: string): string =>
      name.startsWith('.') ? pathToFileURL(resolve(dirname(path), name)).href : name;
    return {
      ...config,
      plugin: config.plugin.map((each) => (typeof each === 'string' ? locate(each) : [locate(each[0]), each[1]])),
    };
  } catch (error) {
    throw new Error(`${path} (OPENCODE_TUI_CONFIG) could not be read: ${messageOf(error)}`);
  }
}
