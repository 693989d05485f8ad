import { formatBytes } from '@shared/limits';
import { Since } from '@shared/review';
import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { callApp, viewer } from './app-client';
import { printJson, printTable, type Reporting, warn } from './program';

async function changes(id: string, { since, json }: Reporting & { since: z.infer<typeof Since> }): Promise<void> {
  const list = await callApp('review.list', { id, since });
  if (json) return printJson(list);
  for (const note of list.notes) warn(note);
  const rows = list.files.map(({ path, oldPath, status, added, removed, bytes }) => [
    status,
    bytes === undefined ? `+${added} -${removed}` : formatBytes(bytes),
    oldPath ? `${oldPath} → ${path}` : path,
  ]);
  printTable(rows.length > 0 ? rows : [[`No changes (${list.base}).`]]);
}

async function conflicts({ json }: Reporting): Promise<void> {
  const found = await callApp('tasks.conflicts', undefined);
  if (json) return printJson(found);
  const rows = found.map(({ sessions: [id = '', other = 'its base'], files }) => [id, other, files.join(', ')]);
  printTable([['ID', 'WITH', 'FILES'], ...rows]);
}

async function handOff(
  id: string,
  { to, review = false, json }: Reporting & { to: string; review?: boolean },
): Promise<void> {
  const opened = await callApp('review.handOff', { id, to, isReview: review, viewer });
  await (json ? printJson(opened) : console.log(opened.id));
}

export function addReviewCommands(program: Command): void {
  program
    .command('changes')
    .description('list the changed files in a tab’s git checkout')
    .argument('<id>')
    .addOption(
      new Option('--since <what>', 'its base, the start of its last turn, or your last review')
        .choices(Since.options)
        .default('base'),
    )
    .option('--json', 'as JSON')
    .action(changes);

  program
    .command('review')
    .description('publish the changes in a tab’s git checkout as a page')
    .argument('<id>')
    .action(async (id: string) => console.log((await callApp('sessions.review', { id })).name));

  program
    .command('conflicts')
    .description('list the tasks that would conflict with their base or with each other')
    .option('--json', 'as JSON')
    .action(conflicts);

  program
    .command('handoff')
    .description('start another agent on a tab’s work, in the same checkout, and print the new tab’s id')
    .argument('<id>')
    .requiredOption('--to <agent>', 'any agent that takes a prompt; for a review, one whose history Recto reads')
    .option('--review', 'have it review the changes, and not go on with them')
    .option('--json', 'as JSON')
    .action(handOff);
}
