import { resolve } from 'node:path';
import { asPlainText, describeTogether, type TogetherTask } from '@shared/together';
import { callApp } from './app-client';
import { printJson, printText } from './program';

function branchesOf(tasks: TogetherTask[]): string[] {
  return tasks.map(({ branch }) => branch);
}

/** Exits 0 only if the tasks passed together. */
export async function checkTogether({ dir = '.', json }: { dir?: string; json?: boolean }): Promise<void> {
  const result = await callApp('together.run', { dir: resolve(dir) });
  const { state, isStale, onto, tasks, culprits, leftOut, remarks, finding = null, headline, runs, log } = result;
  if (state !== 'passed' || isStale) process.exitCode = 1;
  if (json)
    return printJson({
      state: isStale && (state === 'passed' || state === 'failed') ? 'stale' : state,
      tasks: branchesOf(tasks),
      culprits: branchesOf(culprits),
      log,
      finding,
      leftOut: leftOut.map(({ branch, reason }) => ({ branch, reason })),
      remarks,
      runs,
    });
  const lines = [
    state === 'passed' ? '' : log,
    `Merged onto ${onto}: ${branchesOf(tasks).join(', ')}.`,
    ...leftOut.map(({ branch, reason }) => `${branch} was left out: ${reason}.`),
    ...remarks,
    asPlainText(describeTogether(result)),
    headline,
  ];
  printText(lines.filter(Boolean).join('\n'));
}
