import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { parseJsonc, readJsonc } from '../../system/files/jsonc';
import type { SessionContext } from '../agent';
import { findOption, type ParsedArguments } from '../arguments';
import { lenient } from '../reported-values';
import { writeStatusCommand } from './status-line';
import { configFolder } from './storage';

const ClaudeSettings = z.looseObject({
  statusLine: lenient(z.looseObject({ command: z.string() })),
  permissions: z.looseObject({ allow: z.array(z.string()).optional() }).optional(),
  sandbox: z
    .looseObject({ filesystem: z.looseObject({ allowWrite: z.array(z.string()).optional() }).optional() })
    .optional(),
});
type ClaudeSettings = z.infer<typeof ClaudeSettings>;

async function readSettings(path: string): Promise<ClaudeSettings> {
  return ClaudeSettings.parse(await readJsonc(path));
}

async function givenSettings(parsed: ParsedArguments, dir: string): Promise<ClaudeSettings> {
  const value = findOption(parsed, '--settings')?.values[0];
  if (value === undefined) return {};
  try {
    return value.trim().startsWith('{')
      ? ClaudeSettings.parse(parseJsonc(value))
      : await readSettings(resolve(dir, value));
  } catch (error) {
    throw new Error(`The value of --settings could not be read: ${messageOf(error)}`);
  }
}

/** The settings that Claude Code would have read without us, the one that wins first. */
async function storedSettings(parsed: ParsedArguments, { dir, env }: SessionContext): Promise<ClaudeSettings[]> {
  const sources = findOption(parsed, '--setting-sources')?.values[0]?.split(',');
  const byPrecedence = Object.entries({
    local: join(dir, '.claude', 'settings.local.json'),
    project: join(dir, '.claude', 'settings.json'),
    user: join(configFolder(env), 'settings.json'),
  });
  const paths = byPrecedence.filter(([source]) => !sources || sources.includes(source));
  return Promise.all(paths.map(([, path]) => readSettings(path).catch(() => ({}))));
}

/** Earlier versions kept the theme in this file, which is only searched for that one word. */
async function hasOlderTheme({ env }: SessionContext): Promise<boolean> {
  const path = join(env.CLAUDE_CONFIG_DIR || dirname(configFolder(env)), '.claude.json');
  return (await readFile(path).catch(() => '')).includes('"theme"');
}

/** One value for `--settings`, ours and the user's together: a second one would discard the first. */
export async function launchSettings(parsed: ParsedArguments, context: SessionContext): Promise<object> {
  const given = await givenSettings(parsed, context.dir);
  const all = [given, ...(await storedSettings(parsed, context))];
  const theirs = all.find(({ statusLine }) => statusLine)?.statusLine;
  const hasTheme = all.some(({ theme }) => theme !== undefined) || (await hasOlderTheme(context));
  const { dropFolder } = context.exchange;
  const { filesystem } = given.sandbox ?? {};
  return {
    // The agent view moves the conversation into a daemon, under a new id and outside the tab.
    disableAgentView: true,
    // So that it follows the terminal from light to dark.
    theme: hasTheme ? undefined : 'auto',
    ...given,
    statusLine: {
      ...theirs,
      type: 'command',
      command: await writeStatusCommand(context, theirs?.command),
    },
    permissions: { ...given.permissions, allow: [...(given.permissions?.allow ?? []), 'mcp__recto'] },
    // Under /sandbox, `webpane` could write nowhere that we read. Claude Code merges this list with the user's own.
    sandbox: {
      ...given.sandbox,
      filesystem: { ...filesystem, allowWrite: [...(filesystem?.allowWrite ?? []), dropFolder] },
    },
  };
}
