import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { quoteOn } from '@shared/quote';
import { cleanTitle } from '@shared/titles';
import type { Plan, PlannedSession } from '@shared/workspace';
import type { AgentRegistry } from '../../agents/registry';
import { expandHome, resolveFolder } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';
import { splitWords } from '../../system/processes/shell-words';
import { findWorkspaceFiles } from './workspace-paths';
import { type SessionEntry, WorkspaceFile } from './workspace-schema';
import type { Problem } from './yaml-file';
import { YamlError, YamlFile } from './yaml-file';

/** Each entry's key: its title, or else what it runs and where, with a number if that is taken. */
export function keysOf(root: string, entries: SessionEntry[]): string[] {
  const names = entries.map(
    ({ title, agent, command, dir }) => title ?? [agent, command, folderOf(root, dir ?? '.')].join(' '),
  );
  return names.map((name, at) =>
    JSON.stringify([root, name, names.slice(0, at).filter((other) => other === name).length]),
  );
}

function folderOf(root: string, dir: string): string {
  // A file that was written on Windows is used elsewhere too.
  return resolve(root, expandHome(dir.replaceAll('\\', '/')));
}

function commandOf(
  { agent, command, args = [] }: SessionEntry,
  agents: AgentRegistry,
  refuse: (key: string, message: string) => void,
): Pick<PlannedSession, 'agent' | 'args' | 'line'> {
  const planned = { agent: 'shell', args: [] as string[] };
  try {
    planned.args = typeof args === 'string' ? splitWords(args) : args;
  } catch (error) {
    refuse('args', `expected a list of arguments. ${messageOf(error)}`);
  }
  if (command === undefined) {
    if (agent === undefined && planned.args.length > 0)
      refuse('args', 'expected an agent or a command to go with these');
    try {
      planned.agent = agents.get(agent?.trim() ?? 'shell').id;
    } catch (error) {
      refuse('agent', messageOf(error).replace('Use one of', 'Expected one of'));
    }
    return planned;
  }
  if (agent !== undefined) refuse('command', 'expected either agent or command, not both');
  if (![command].flat()[0]?.trim()) refuse('command', 'expected a command');
  if (Array.isArray(command)) return { agent: 'command', args: [...command, ...planned.args] };
  return {
    agent: 'command',
    args: [],
    line: [command.trim(), ...planned.args.map((word) => quoteOn(process.platform, word))].join(' '),
  };
}

/** Reads the workspace file that holds for a folder; undefined if there is none. */
export async function readPlan(dir: string, agents: AgentRegistry): Promise<Plan | undefined> {
  const paths = await findWorkspaceFiles(dir);
  if (!paths) return undefined;
  const { root } = paths;
  const files = await Promise.all([paths.shared, paths.local].filter(existsSync).map(YamlFile.read));
  const layers = files.map((file) => ({ file, ...file.parse(WorkspaceFile) }));
  const env: Environment = Object.assign({}, ...layers.map((layer) => layer.env));
  const { file, sessions: entries = [] } = layers.findLast((layer) => layer.sessions) ?? {};

  const problems: Problem[] = [];
  const keys = keysOf(root, entries);
  const sessions = entries.map((entry, at) => ({
    key: keys[at] ?? '',
    title: cleanTitle(entry.title) || undefined,
    ...commandOf(
      entry,
      agents,
      (key, message) => file && problems.push(file.problemAt(['sessions', at, key], message)),
    ),
    dir: folderOf(root, entry.dir ?? '.'),
    env: { ...env, ...entry.env },
    focus: entry.focus ?? false,
  }));
  if (problems.length > 0) throw new YamlError(problems);
  const [before, check] = (['before', 'check'] as const).map(
    (key) => layers.findLast((layer) => layer[key] !== undefined)?.[key]?.trim() || undefined,
  );
  const [setup, teardown] = (['setup', 'teardown'] as const).map(
    (key) => layers.findLast((layer) => layer.worktree?.[key] !== undefined)?.worktree?.[key]?.trim() || undefined,
  );
  const worktree = setup || teardown ? { setup, teardown } : undefined;
  return { root, files: files.map(({ path }) => path), before, worktree, check, env, sessions };
}

export async function requirePlan(dir: string, agents: AgentRegistry): Promise<Plan> {
  const plan = await readPlan(await resolveFolder(dir), agents);
  if (!plan) throw new Error(`There is no .recto/workspace.yml in ${dir} or above it.`);
  return plan;
}
