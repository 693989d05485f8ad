import { splitPlace } from '@shared/places';
import type { TaskView } from '@shared/task';
import { waitWords } from '@shared/task-wait';
import type { Command } from 'commander';
import { callApp } from './app-client';
import { printJson, printTable, type Reporting } from './program';

/** A check that could not start, or ran out of time, has neither passed nor failed. */
function checkOf({ check }: TaskView): { check: { state: string } | null; checkProblem?: string } {
  if (!check) return { check: null };
  if (check.isStale) return { check: { state: 'stale' } };
  if (check.state === 'timed-out' || check.state === 'not-started') return { check: null, checkProblem: check.state };
  return { check: { state: check.state === 'queued' ? 'running' : check.state } };
}

function pullRequestOf({ pullRequest }: TaskView): object | null {
  if (!pullRequest) return null;
  const { number, url, state, checks } = pullRequest;
  return { number, url, state, checks: checks.state };
}

/** One row of `recto tasks --json`. */
function rowOf(task: TaskView): object {
  const { branch, title, host, base, stage, agent = null, sessions, ahead, behind, added, removed, conflicts } = task;
  // Here the host has a key of its own.
  const [dir, repository] = [task.dir, task.repository].map((place) => (host ? splitPlace(place).path : place));
  const work = {
    ahead,
    behind,
    changes: { added, removed },
    conflicts,
    ...checkOf(task),
    pullRequest: pullRequestOf(task),
  };
  const waitsFor = task.wait ? waitWords(task.wait) : null;
  return { branch, title, dir, repository, host, base, stage, waitsFor, agent, sessions, ...work };
}

async function listTasks({ all = false, json }: Reporting & { all?: boolean }): Promise<void> {
  const tasks = await callApp('tasks.list', { withArchived: all });
  if (json) return printJson(tasks.map(rowOf));
  const rows = tasks.map((task) => {
    const { branch, stage, agent = '', added, removed, behind, pullRequest, sessions, dir } = task;
    const { check, checkProblem = '' } = checkOf(task);
    const outcomes = [check?.state ?? checkProblem, pullRequest ? `#${pullRequest.number} ${pullRequest.state}` : ''];
    return [
      branch,
      task.wait && !task.problem ? waitWords(task.wait).replace('Waits', stage) : stage,
      agent,
      `+${added} -${removed}`,
      String(behind),
      ...outcomes,
      sessions.join(' '),
      dir,
    ];
  });
  printTable([['BRANCH', 'STAGE', 'AGENT', 'LINES', 'BEHIND', 'CHECK', 'PULL REQUEST', 'SESSIONS', 'FOLDER'], ...rows]);
}

export function addTaskCommands(program: Command): void {
  program
    .command('tasks')
    .description('list the open tasks of every repository and host, with their stages')
    .option('--all', 'the archived ones too')
    .option('--json', 'as JSON')
    .action(listTasks);
}
