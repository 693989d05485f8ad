import { splitPlace } from '@shared/places';
import type { TaskView } from '@shared/task';
import type { Command } from 'commander';
import { callApp } from './app-client';
import { printJson, printTable, type Reporting } from './program';

/** One row of `recto tasks --json`. */
function rowOf(task: TaskView): object {
  const { branch, title, host, base, stage, agent = null, sessions, ahead, behind, added, removed, conflicts } = task;
  // Here the host has a key of its own.
  const [dir, repository] = [task.dir, task.repository].map((place) => (host ? splitPlace(place).path : place));
  const work = { ahead, behind, changes: { added, removed }, conflicts, check: null, pullRequest: null };
  return { branch, title, dir, repository, host, base, stage, agent, sessions, ...work };
}

async function listTasks({ all = false, json }: Reporting & { all?: boolean }): Promise<void> {
  const tasks = await callApp('tasks.list', { withArchived: all });
  if (json) return printJson(tasks.map(rowOf));
  const rows = tasks.map(({ branch, stage, agent = '', added, removed, behind, sessions, dir }) => [
    branch,
    stage,
    agent,
    `+${added} -${removed}`,
    String(behind),
    sessions.join(' '),
    dir,
  ]);
  printTable([['BRANCH', 'STAGE', 'AGENT', 'LINES', 'BEHIND', 'SESSIONS', 'FOLDER'], ...rows]);
}

export function addTaskCommands(program: Command): void {
  program
    .command('tasks')
    .description('list the open tasks of every repository and host, with their stages')
    .option('--all', 'the archived ones too')
    .option('--json', 'as JSON')
    .action(listTasks);
}
