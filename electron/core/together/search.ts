// Traces a failure of many tasks together to the few that cause it.

export type Verdict<Task> =
  | { finding: 'tasks'; culprits: Task[]; isEachPassing: boolean }
  /** `failed` is the set whose log shows it. */
  | { finding: 'base' | 'flaky'; failed: Task[] };

export interface Trials<Task> {
  /** Whether the base fails with these tasks, which are in their first order. It runs the check only for a new set. */
  fails(tasks: Task[]): Promise<boolean>;
  /** Whether a set that has failed does so a second time. */
  failsAgain(tasks: Task[]): Promise<boolean>;
  /** It runs nothing. */
  hasPassed(tasks: Task[]): boolean;
}

/** How many of the first `suspects` it takes to fail beside `found`. All of them are known to, and none is taken to pass. */
async function shortestFailing<Task>(suspects: Task[], found: Task[], trials: Trials<Task>): Promise<number> {
  let [passing, failing] = [0, suspects.length];
  while (failing - passing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    if (await trials.fails([...suspects.slice(0, middle), ...found])) failing = middle;
    else passing = middle;
  }
  return failing;
}

/** One task may fix what others break, and the halving can then keep a task that the failure does not need. */
async function withoutBystanders<Task>(tasks: Task[], trials: Trials<Task>): Promise<Task[]> {
  for (const task of tasks.length > 1 ? tasks : []) {
    const others = tasks.filter((each) => each !== task);
    if (await trials.fails(others)) return withoutBystanders(others, trials);
  }
  return tasks;
}

/**
 * `all` must have failed. Each round finds one culprit by halving: the last task of the shortest run of suspects that fails.
 * For k culprits among n tasks that takes at most k × (⌈log₂ n⌉ + 3) + 2 runs.
 */
export async function traceFailure<Task>(all: Task[], trials: Trials<Task>): Promise<Verdict<Task>> {
  let suspects = all;
  let found: Task[] = [];
  while (suspects.length > 0 && !(found.length > 0 && (await trials.fails(found)))) {
    const count = await shortestFailing(suspects, found, trials);
    const failed = [...suspects, ...found];
    // Nothing failed in this round. If the earlier failure was a fluke, every later round would be wasted too.
    if (count === suspects.length && !(await trials.failsAgain(failed))) return { finding: 'flaky', failed };
    found = [...suspects.slice(count - 1, count), ...found];
    suspects = suspects.slice(0, count - 1);
  }
  const culprits = await withoutBystanders(found, trials);
  if (!(await trials.failsAgain(culprits))) return { finding: 'flaky', failed: culprits };
  // The base comes last, so that something that broke during the search, such as a database, is not blamed on a task.
  if (await trials.fails([])) return { finding: (await trials.failsAgain([])) ? 'base' : 'flaky', failed: [] };
  return { finding: 'tasks', culprits, isEachPassing: culprits.every((task) => trials.hasPassed([task])) };
}
