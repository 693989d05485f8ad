// One check of a repository's base with all of its finished tasks merged in.
import { z } from 'zod';
import { request } from './calls';
import { type CheckView, hasFailed } from './check';
import { Folder, Id } from './ids';
import { MergeMethod } from './landing';
import { directory as repository, unhurried } from './request-parts';

const TASKS_NAMED = 4;

export const TogetherTask = z.object({ id: Id, dir: Folder, branch: z.string(), title: z.string() });
export type TogetherTask = z.infer<typeof TogetherTask>;

/** `reason` is as in "it conflicts with main in a.ts". */
export const LeftOutTask = TogetherTask.extend({ reason: z.string() });
export type LeftOutTask = z.infer<typeof LeftOutTask>;

/** What a failure was traced to. `unexplained`: the search for it could not be finished. */
const Finding = z.enum(['tasks', 'base', 'flaky', 'unexplained']);

export const TogetherLanding = z.object({
  state: z.enum(['running', 'done', 'stopped']),
  /** How many of the tasks have landed. They land in order. */
  count: z.int(),
  /** Why it stopped, and what git and the user's hooks had printed. */
  problem: z.string().optional(),
  output: z.string().optional(),
});
export type TogetherLanding = z.infer<typeof TogetherLanding>;

export const TogetherView = z.object({
  /** A click names the one that was on show. */
  id: Id,
  state: z.enum(['running', 'passed', 'failed', 'timed-out', 'not-started', 'stopped']),
  /** A task's files, the base or the command are no longer those that it ran on. */
  isStale: z.boolean(),
  /** When it came to this state. ISO 8601. */
  since: z.string(),
  command: z.string(),
  /** What the tasks were merged onto, such as "origin/main". */
  onto: z.string(),
  /** In the order in which they were merged. */
  tasks: z.array(TogetherTask),
  leftOut: z.array(LeftOutTask),
  /** How the scratch checkout differs from a real one, such as a submodule that is empty. */
  remarks: z.array(z.string()),
  /** How often the check has been started. */
  runs: z.int(),
  /** What is going on, while it runs. */
  step: z.string().optional(),
  finding: Finding.optional(),
  /** These fail, and pass without any one of them. */
  culprits: z.array(TogetherTask),
  /** Each of the culprits was seen to pass with no other task. */
  isEachPassing: z.boolean().optional(),
  /** The log that is growing, or else the one that shows the result. */
  logId: Id.optional(),
  exitCode: z.int().optional(),
  /** The line of that log that says most, or why the check did not run to its end. */
  headline: z.string().optional(),
  /** The title of the task whose agent was sent the failure. */
  sentTo: z.string().optional(),
  landing: TogetherLanding.optional(),
});
export type TogetherView = z.infer<typeof TogetherView>;

/** What "Land them all" would do. */
export const TogetherPlan = z.object({
  base: z.string(),
  method: MergeMethod,
  tasks: z.array(
    TogetherTask.extend({
      commits: z.int(),
      /** These two count files. */
      uncommitted: z.int(),
      unread: z.int(),
      openComments: z.int(),
      commitMessage: z.string(),
      squashMessage: z.string(),
    }),
  ),
});
export type TogetherPlan = z.infer<typeof TogetherPlan>;

/** `messages` are by task id: for its uncommitted files, and for the one commit of a squash. */
export const TogetherOrder = z.object({
  id: Id,
  method: MergeMethod,
  messages: z.record(Id, z.string()),
});
export type TogetherOrder = z.infer<typeof TogetherOrder>;

export function hasWorkToLand({ files, isLanded }: { files: number; isLanded: boolean }): boolean {
  return files > 0 && !isLanded;
}

/** Why a task that has work to land is not finished, if it is not. */
export function whyUnfinished({ isBusy, check }: { isBusy: boolean; check?: CheckView }): string | undefined {
  if (isBusy) return 'it is still being worked on';
  return hasFailed(check) ? 'its own check fails' : undefined;
}

/** A sentence in pieces, so that the window can set the tasks' titles in bold. */
export type Sentence = (string | TogetherTask)[];

function listTasks(tasks: TogetherTask[]): Sentence {
  const named: Sentence =
    tasks.length > TASKS_NAMED ? [...tasks.slice(0, TASKS_NAMED - 1), `${tasks.length - TASKS_NAMED + 1} more`] : tasks;
  return named.flatMap((each, at) => (at === 0 ? [each] : [at === named.length - 1 ? ' and ' : ', ', each]));
}

function describeFailure({ finding, culprits, isEachPassing, onto }: TogetherView): Sentence {
  if (finding === 'base') return [`${onto} fails the check by itself, with no task merged in.`];
  if (finding === 'flaky') return ['The check is flaky: it both failed and passed on the same files.'];
  if (finding !== 'tasks') return ['The tasks failed together, and the search for the cause could not be finished.'];
  if (culprits.length === 1) return [...culprits, ` fails on ${onto}, with no other task merged in.`];
  const verdict = isEachPassing
    ? ' each pass, but fail together.'
    : ' fail together, and pass without any one of them.';
  return [...listTasks(culprits), verdict];
}

function describeLanding(tasks: TogetherTask[], { state, count }: TogetherLanding): Sentence {
  const [landed, rest] = [listTasks(tasks.slice(0, count)), listTasks(tasks.slice(count))];
  if (state === 'running') return ['Landing ', tasks[count] ?? 'the last', `, ${count + 1} of ${tasks.length}…`];
  if (count === 0) return ['Landing stopped, and no task has landed.'];
  const have = (many: number): string => (many === 1 ? ' has' : ' have');
  const notLanded = count < tasks.length ? [' ', ...rest, `${have(tasks.length - count)} not.`] : [];
  return [state === 'stopped' ? 'Landing stopped. ' : '', ...landed, `${have(count)} landed.`, ...notLanded];
}

export function describeTogether(view: TogetherView): Sentence {
  const { state, isStale, tasks, landing, step, onto } = view;
  if (landing) return describeLanding(tasks, landing);
  if (state === 'running') return [`${step ?? 'Checking the tasks together'}…`];
  if (state === 'stopped') return ['The check of the tasks together was stopped.'];
  if (state === 'not-started') return ['The check of the tasks together could not start.'];
  if (isStale) return ['A task, the base or the command has changed since the tasks were checked together.'];
  if (state === 'timed-out') return ['The check of the tasks together ran out of time.'];
  if (state === 'failed') return describeFailure(view);
  return [...listTasks(tasks), tasks.length === 1 ? ` passes on ${onto}.` : ' pass together.'];
}

export function asPlainText(sentence: Sentence): string {
  return sentence.map((piece) => (typeof piece === 'string' ? piece : `“${piece.title}”`)).join('');
}

/** `dir` is any folder of the repository. */
const shown = repository.extend({ id: Id });

export const togetherRequests = {
  /** Resolves once it has begun, or once the window is asking whether its commands may run. */
  'together.start': request(repository, undefined, { seconds: 300 }),
  /** Resolves once it has ended. `log` is the part of the log that matters. */
  'together.run': request(repository, TogetherView.extend({ log: z.string() }), {
    ...unhurried,
    askers: 'viewers and commands',
  }),
  /** Ends the check, or stops the landing before its next step. */
  'together.stop': request(shown, undefined, { seconds: 120 }),
  'together.dismiss': request(shown),
  /** Sends the log and the culprits' diffs to the agent of the task in `to`. */
  'together.send': request(shown.extend({ to: Folder }), z.object({ id: Id }), { seconds: 120 }),
  'together.plan': request(shown, TogetherPlan, { seconds: 300, lane: 'bulk' }),
  /** Resolves once it has begun. The view's `landing` tells the rest. */
  'together.land': request(repository.extend(TogetherOrder.shape), undefined, { seconds: 300 }),
};
