// The acts of a sequence that move a branch, each with what must hold once it has been made.
import type { Write } from '@shared/writes';
import { expect } from 'vitest';
import type { Desk } from '../support/desk';
import type { Repository } from '../support/repository';
import type { ActName } from './fault-choice';
import { type Dice, editInBoth } from './generator';
import { filesUnder, type PlainCopy } from './plain-copy';
import { gitIn } from './plain-git';

export interface Attempt {
  before: PlainCopy;
  after: PlainCopy;
  /** Absent if the act was refused or cut short. */
  write?: Write;
  /** An agent wrote or committed meanwhile. */
  wasInterleaved: boolean;
}

/** What an act needs of its sequence. */
export interface Stage {
  main: Repository;
  task: Repository;
  dice: Dice;
  log: string[];
  /** A restart replaces it. */
  desk: Desk;
  change(checkout: Repository, count?: number): void;
  attempt(name: ActName, act: () => Promise<unknown>): Promise<Attempt>;
}

function namesFrom(checkout: Repository, ...args: string[]): string[] {
  return gitIn(checkout, '--no-optional-locks', ...args)
    .split('\0')
    .filter(Boolean);
}

function differing(checkout: Repository, ...sides: string[]): string[] {
  return namesFrom(checkout, 'diff', '--name-only', '--no-renames', '-z', ...sides);
}

function uncommittedIn(checkout: Repository): string[] {
  const lines = namesFrom(checkout, 'status', '--porcelain', '-z', '--untracked-files=all', '--no-renames');
  return [...new Set(lines.map((line) => line.slice(3)))];
}

function contains(checkout: Repository, tip: string, commit: string): boolean {
  return gitIn(checkout, 'merge-base', tip, commit).trim() === commit;
}

/** The generator's words, in UTF-16 too. */
function wordsIn(text: string): string[] {
  return text.replaceAll('\0', '').match(/\bw[0-9a-z]{5,}/g) ?? [];
}

function wordsOnDisk({ dir }: Repository): string[] {
  return wordsIn(Object.values(filesUnder(dir)).join('\n'));
}

export async function commit(stage: Stage): Promise<Attempt> {
  const { task, desk, dice } = stage;
  stage.change(task, 1 + dice.below(4));
  const leftOut = dice.chance(0.6) ? uncommittedIn(task).filter(() => dice.chance(0.4)) : [];
  stage.log.push(`left out: ${leftOut}`);
  const entriesOf = (): string[] =>
    namesFrom(task, 'ls-files', '--stage', '-v', '-z').filter((entry) => leftOut.includes(entry.split('\t')[1] ?? ''));
  const entries = entriesOf();
  const [checkout, order] = [await desk.open(task), await desk.commitOrder(task, `Ours ${dice.word()}`)];
  const changed = (await desk.changes(task, { from: order.commit as string, to: order.tree })).map(({ path }) => path);
  const attempt = await stage.attempt('commit', () => stage.desk.writer.commit(checkout, { ...order, leftOut }));
  if (!attempt.write || attempt.wasInterleaved) return attempt;
  expect(attempt.after.files).toEqual(attempt.before.files);
  if (leftOut.length === 0) expect(differing(task, '--cached')).toEqual([]);
  const ticked = changed.filter((path) => !leftOut.includes(path) && !path.endsWith('.book'));
  expect(
    uncommittedIn(task).filter((path) => ticked.includes(path)),
    'what was ticked is committed',
  ).toEqual([]);
  expect(
    differing(task, 'HEAD^', 'HEAD').filter((path) => leftOut.includes(path)),
    'nothing else is',
  ).toEqual([]);
  expect(entriesOf(), 'what was left out is staged as it was').toEqual(entries);
  return attempt;
}

/** The task takes in a commit of origin/main that main lacks. */
function takeFromRemote({ main, task, dice, log }: Stage): void {
  log.push('the task merges origin/main, which is ahead of main');
  const start = main.git('rev-parse', 'main');
  main.write({ 'remote.txt': dice.word() });
  main.git('add', 'remote.txt');
  main.git('commit', '--quiet', '-m', 'On the remote', 'remote.txt');
  const commit = main.git('rev-parse', 'HEAD');
  main.git('rm', '--quiet', 'remote.txt');
  main.git('reset', '--quiet', '--soft', start);
  main.git('config', 'remote.origin.url', 'nowhere');
  main.git('update-ref', 'refs/remotes/origin/main', commit);
  gitIn(task, 'merge', '--quiet', commit);
  gitIn(task, 'merge', '--abort');
}

export async function merge(stage: Stage): Promise<Attempt> {
  const { main, task, desk, dice, log } = stage;
  const method = dice.pick(['merge', 'squash', 'rebase'] as const);
  for (let commits = 1 + dice.below(2); commits > 0; commits--) {
    stage.change(task, 1 + dice.below(3));
    task.commit();
  }
  const isOnMain = main.git('branch', '--show-current') === 'main';
  const takesFromRemote = isOnMain && dice.chance(0.3);
  if (takesFromRemote) takeFromRemote(stage);
  if (dice.chance(takesFromRemote ? 0.15 : 0.7)) {
    stage.change(main);
    if (dice.chance(0.85)) main.commit();
  }
  if (dice.chance(0.15)) log.push(`main is left${gitIn(main, 'switch', '--quiet', '-c', dice.word())}`);
  if (dice.chance(0.2)) stage.change(task);
  const checkout = await desk.open(task);
  const order = { ...desk.mergeOrder(task), method, message: `Ours ${dice.word()}`, leftOut: uncommittedIn(task) };
  const attempt = await stage.attempt(method, () => stage.desk.writer.merge(checkout, order));
  if (!attempt.write) return attempt;
  const { commit, baseCommit } = order;
  expect(contains(main, 'main', method === 'merge' ? commit : baseCommit)).toBe(true);
  // The task may have the remote's commit from an earlier round, whose merge was undone.
  const remote = gitIn(main, 'rev-parse', '--quiet', '--verify', 'refs/remotes/origin/main').trim();
  const start = remote && contains(task, 'task', remote) && !contains(main, baseCommit, remote) ? remote : baseCommit;
  expect(contains(main, 'main', start), 'the remote’s commits are not rewritten').toBe(true);
  if (method === 'squash') expect(main.git('log', '--format=%s', 'main', `^${start}`)).toBe(order.message);
  if (method === 'rebase') expect(main.git('rev-list', '--merges', 'main', `^${start}`)).toBe('');
  const merged = gitIn(main, 'merge-tree', '--write-tree', baseCommit, commit).trim();
  expect(main.git('rev-parse', 'main^{tree}'), 'main holds what git’s own merge gives').toBe(merged);
  if (!attempt.wasInterleaved) expect(task.git('rev-parse', 'HEAD'), 'the task stays').toBe(commit);
  return attempt;
}

export async function update(stage: Stage): Promise<Attempt> {
  const { main, task, desk, dice, log } = stage;
  const prefersRebase = dice.chance(0.5);
  main.git('config', 'pull.rebase', String(prefersRebase));
  if (dice.chance(0.7)) {
    stage.change(task, 1 + dice.below(2));
    task.commit();
    log.push(`the task commits, and prefers a ${prefersRebase ? 'rebase' : 'merge'}`);
  }
  const known = wordsOnDisk(task);
  stage.change(main, 1 + dice.below(3));
  stage.change(task, dice.below(3));
  for (let count = dice.below(3); count > 0; count--) log.push(editInBoth(main, task, dice));
  main.commit();
  const words = wordsOnDisk(task).filter((word) => !known.includes(word));
  const stagedWords = (): string[] =>
    wordsIn(gitIn(task, 'diff', '--cached', '--text')).filter((word) => words.includes(word));
  const [head, staged, uncommitted] = [task.git('rev-parse', 'HEAD'), stagedWords(), uncommittedIn(task)];
  const [checkout, order] = [await desk.open(task), desk.updateOrder(task, main.git('branch', '--show-current'))];
  const attempt = await stage.attempt('update', () => stage.desk.writer.update(checkout, order));
  if (!attempt.write) return attempt;
  expect(contains(task, 'task', order.onto.commit)).toBe(true);
  expect(wordsOnDisk(task), 'uncommitted work is still there').toEqual(expect.arrayContaining(words));
  if (attempt.wasInterleaved) return attempt;
  expect(stagedWords().sort(), 'and is staged if it was').toEqual(staged.sort());
  const inCommits = wordsIn(gitIn(task, 'diff', '--text', head, 'HEAD'));
  expect(
    inCommits.filter((word) => words.includes(word)),
    'and is not committed',
  ).toEqual([]);
  const changed = differing(task, head, 'HEAD');
  // An edit follows a file that has been renamed, and then another name is uncommitted.
  if (!differing(task, '--diff-filter=D', head, 'HEAD').some((path) => uncommitted.includes(path)))
    expect(uncommitted, 'the base’s files are checked out').toEqual(
      expect.arrayContaining(uncommittedIn(task).filter((path) => changed.includes(path))),
    );
  // The base's edit follows a file that the task has moved, and to git any new file may be a deleted one that has moved.
  const committed = namesFrom(task, 'ls-tree', '-r', '--name-only', '-z', head);
  const isDeleted = (name: string): boolean =>
    committed.includes(name) && !attempt.before.files[`main.worktrees/task/${name}`]?.startsWith('file');
  const mayChange = [
    ...changed,
    ...(changed.some(isDeleted) ? uncommitted.filter((name) => !committed.includes(name)) : []),
  ];
  for (const [path, state] of Object.entries(attempt.before.files)) {
    const [now, name] = [attempt.after.files[path], path.replace('main.worktrees/task/', '')];
    if (!state.startsWith('folder') && !mayChange.includes(name)) expect(now, `${path} is left`).toBe(state);
    if (state.startsWith('file 600') && now?.startsWith('file'))
      expect(now, `${path} stays private`).toMatch(/^file [67]00/);
    if (uncommitted.includes(name) && name === 'dos.txt' && state.endsWith('\r\n') && now?.startsWith('file'))
      expect(now, 'an edited file keeps its line ends').not.toMatch(/^line \d+\n/m);
  }
  return attempt;
}
