import { expect, test } from 'vitest';
import { traceFailure, type Verdict } from './search';

function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

/** `check` is told which run this is. The run of all the tasks, which has failed, is number 0. */
async function trace(
  count: number,
  check: (tasks: number[], run: number) => boolean,
): Promise<{ verdict: Verdict<number>; runs: number; results: Map<string, boolean[]> }> {
  const results = new Map([[numbers(count).join(), [true]]]);
  let runs = 0;
  const nth = async (tasks: number[], at: number): Promise<boolean> => {
    expect(tasks).toEqual([...new Set(tasks)].sort((a, b) => a - b));
    const known = results.get(tasks.join()) ?? [];
    if (at > 0) expect(known[0]).toBe(true);
    results.set(tasks.join(), known);
    known[at] ??= check(tasks, ++runs);
    return known[at];
  };
  const verdict = await traceFailure(numbers(count), {
    fails: (tasks) => nth(tasks, 0),
    failsAgain: (tasks) => nth(tasks, 1),
    hasPassed: (tasks) => results.get(tasks.join())?.[0] === false,
  });
  return { verdict, runs, results };
}

function someOf(count: number, random: (below: number) => number): number[] {
  return [...new Set(numbers(1 + random(4)).map(() => random(count)))].sort((a, b) => a - b);
}

const hasAll = (tasks: number[], wanted: number[]): boolean => wanted.every((each) => tasks.includes(each));

test('the culprits are a failing set that needs each of its tasks, and are found within the bound on runs', async () => {
  for (const seed of numbers(1000)) {
    const random = seeded(seed * 7919);
    const count = 1 + random(seed % 2 ? 8 : 200);
    const clashes = numbers(1 + random(3)).map(() => someOf(count, random));
    const check = (tasks: number[]): boolean => clashes.some((clash) => hasAll(tasks, clash));
    const { verdict, runs, results } = await trace(count, check);
    if (verdict.finding !== 'tasks') throw new Error(`Seed ${seed} blames no task.`);
    const { culprits, isEachPassing } = verdict;
    expect(clashes, `seed ${seed}`).toContainEqual(culprits);
    for (const task of culprits) expect(check(culprits.filter((each) => each !== task)), `seed ${seed}`).toBe(false);
    expect(runs, `seed ${seed}`).toBeLessThanOrEqual(culprits.length * (Math.ceil(Math.log2(count)) + 3) + 2);
    expect([results.get(culprits.join()), results.get('')]).toEqual([[true, true], [false]]);
    expect(isEachPassing).toBe(culprits.every((task) => results.get(String(task))?.[0] === false));
    if (culprits.length === 2) expect(isEachPassing).toBe(true);
  }
});

test('no bystander is blamed when some tasks fix what others break', async () => {
  for (const seed of numbers(500)) {
    const random = seeded(seed * 104_729);
    const count = 2 + random(6);
    const failing = numbers(2 ** count).map((set) => set === 2 ** count - 1 || (set > 0 && random(2) === 0));
    const check = (tasks: number[]): boolean => failing[tasks.reduce((set, task) => set + 2 ** task, 0)] === true;
    const { verdict } = await trace(count, check);
    if (verdict.finding !== 'tasks') throw new Error(`Seed ${seed} blames no task.`);
    const { culprits } = verdict;
    expect(check(culprits)).toBe(true);
    for (const task of culprits) expect(check(culprits.filter((each) => each !== task)), `seed ${seed}`).toBe(false);
  }
});

test('a failure that does not come again is flaky, and costs one round', async () => {
  for (const count of [1, 2, 3, 64, 200]) {
    const { verdict, runs } = await trace(count, () => false);
    expect(verdict).toEqual({ finding: 'flaky', failed: numbers(count) });
    expect(runs).toBeLessThanOrEqual(Math.ceil(Math.log2(count)) + 1);
  }
});

test('one fluke at any point of a search never gets an innocent task blamed', async () => {
  for (const fluke of numbers(20)) {
    const { verdict } = await trace(16, (tasks, run) => run === fluke || hasAll(tasks, [5, 11]));
    if (verdict.finding !== 'flaky') expect(verdict).toMatchObject({ finding: 'tasks', culprits: [5, 11] });
  }
});

test('a base that is broken, or that breaks during the search, is named', async () => {
  for (const brokenFrom of numbers(8)) {
    const { verdict } = await trace(16, (tasks, run) => run >= brokenFrom || hasAll(tasks, [5, 11]));
    expect(verdict).toEqual({ finding: 'base', failed: [] });
  }
});
