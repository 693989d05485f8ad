import { resolve } from 'node:path';
import { COMMAND_GROUPS, VERSION_WORDS } from '@shared/command-words';
import { UsageError } from '@shared/errors';
import type { Command } from 'commander';
import { checkFolder, exists } from '../system/files/files';
import { newProgram, runCommandLine } from './program';

type Group = keyof typeof COMMAND_GROUPS;

const LOADERS: Record<Group, () => Promise<(program: Command) => void>> = {
  sessions: async () => (await import('./session-commands')).addSessionCommands,
  tasks: async () => (await import('./task-commands')).addTaskCommands,
  review: async () => (await import('./review-commands')).addReviewCommands,
  check: async () => (await import('./check-command')).addCheckCommand,
  why: async () => (await import('./why-command')).addWhyCommand,
  history: async () => (await import('./history-commands')).addHistoryCommands,
  usage: async () => (await import('./usage-command')).addUsageCommand,
  runs: async () => (await import('./run-commands')).addRunCommands,
  workspace: async () => (await import('./workspace-commands')).addWorkspaceCommands,
  home: async () => (await import('./home-commands')).addHomeCommands,
  app: async () => (await import('./app-commands')).addAppCommands,
};

/** The help needs them all, and so does a word that is no command. */
function groupsNeededFor(word: string): Group[] {
  if (VERSION_WORDS.includes(word)) return [];
  const all = Object.keys(COMMAND_GROUPS) as Group[];
  const own = all.find((group) => COMMAND_GROUPS[group].includes(word));
  return own ? [own] : all;
}

async function open(given: string | undefined): Promise<void> {
  const dir = given === undefined ? undefined : resolve(given);
  if (dir && /^[\w-]+$/.test(given ?? '') && !(await exists(dir))) {
    throw new UsageError(
      `"${given}" is not a command, and there is no folder of that name. "recto --help" lists the commands.`,
    );
  }
  if (dir) await checkFolder(dir);
  const { callApp } = await import('./app-client');
  await callApp('app.open', { dir }, { start: 'window' });
}

async function main(): Promise<void> {
  const program = newProgram('recto', 'Coding agents in their real terminals, with a pane for the pages they publish.')
    .argument('[dir]', 'open the app on this workspace')
    .action(open);
  for (const group of groupsNeededFor(process.argv[2] ?? '')) (await LOADERS[group]())(program);
  runCommandLine(program);
}

void main();
