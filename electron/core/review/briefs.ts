// What another agent is told when it takes over or reviews. Each part is bounded, so that the whole fits one prompt.
import { wordsWithSuggestion } from '@shared/answering';
import type { Thread } from '@shared/review';

const BYTES = { task: 12_000, plan: 24_000, message: 6000, comments: 20_000, diff: 60_000, files: 15_000 };

export const DIFF_BYTES = BYTES.diff;

export function within(bytes: number, text: string): string {
  const all = Buffer.from(text.trim());
  return all.length > bytes ? `${all.toString('utf8', 0, bytes)}\n[The rest is left out.]` : text.trim();
}

function section(heading: string, text: string | undefined, bytes: number): string[] {
  return text?.trim() ? [`## ${heading}\n\n${within(bytes, text)}`] : [];
}

export interface Work {
  agentName: string;
  task?: string;
  baseName: string;
  baseCommit: string;
  /** A line for each changed file. */
  files: string;
}

export function reviewBrief({ agentName, task, baseName, baseCommit, files }: Work, diff: string): string {
  return [
    `Review the changes that ${agentName} made in this checkout, against ${baseName}. Change no file.`,
    `\`git diff ${baseCommit}\` shows them, apart from new files that git does not track yet.`,
    'Look for bugs, missed cases and risks. In your last reply, begin each finding on a line of its own, as "path:line: what is wrong, and why", with the path from the top of the repository and the line as it is numbered now. The user will keep or drop each.',
    ...section('What it was asked to do', task, BYTES.task),
    ...section('The files', files, BYTES.files),
    ...section('The changes', diff, BYTES.diff),
  ].join('\n\n');
}

function describeThread({ file, lines, messages }: Thread): string {
  const where =
    file === undefined ? 'On the whole' : lines ? `${file}:${Math.max(1, Math.min(lines.start + 1, lines.end))}` : file;
  const said = messages.map((each) => (each.isReply ? `${each.by} replied: ${each.text}` : wordsWithSuggestion(each)));
  return `- ${where}: ${said.join('\n  Then: ')}`;
}

/** `messages` are the conversation's last, the oldest first. */
export function continuationBrief(
  { agentName, task, baseName, files }: Omit<Work, 'baseCommit'>,
  { plan, messages, threads }: { plan?: string; messages: { from: string; text: string }[]; threads: Thread[] },
): string {
  return [
    `Continue the work that ${agentName} began in this folder. Its edits are in the files already: look at them before you go on.`,
    ...section('The task', task, BYTES.task),
    ...section('Its latest plan', plan, BYTES.plan),
    ...messages.flatMap(({ from, text }) => section(`${from} said`, text, BYTES.message)),
    ...section(
      'The user’s review comments that are still open',
      threads.map(describeThread).join('\n'),
      BYTES.comments,
    ),
    ...section(`Files changed so far, against ${baseName}`, files, BYTES.message),
  ].join('\n\n');
}
