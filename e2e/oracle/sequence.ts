// One seeded sequence of turns and writes, with faults in between, checked after every write against a plain copy.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Write } from '@shared/writes';
import { expect } from 'vitest';
import { headsOf } from '../../electron/git/checkout';
import { editsIn } from '../../electron/git/line-ranges';
import { hunksOf, listChanges } from '../../electron/git/tree-diff';
import { uncommittedIn } from '../../electron/git/uncommitted';
import { listWorktrees } from '../../electron/git/worktrees';
import { Desk, type Turn } from '../support/desk';
import type { Repository } from '../support/repository';
import { type ActName, faultFor } from './fault-choice';
import { withFault } from './faults';
import { checkoutsIn, type Dice, doSomething, editLine, filesIn } from './generator';
import { type Attempt, commit, merge, type Stage, update } from './landing-acts';
import { filesUnder, type PlainCopy, plainCopyOf } from './plain-copy';
import { gitIn } from './plain-git';

/** What git says by itself, a failure that is not in our words, and the mark of a bug. */
const RAW_FAILURE = /^git \S+ failed|\bE[A-Z]{4,}\b|undefined|is not a function/;

/** How many writes of each kind ended in each way. */
export type Tally = Map<string, number>;

export class Sequence implements Stage {
  readonly log: string[] = [];
  readonly main: Repository;
  readonly task: Repository;
  desk: Desk;

  constructor(
    private readonly home: string,
    readonly dice: Dice,
    private readonly tally: Tally,
  ) {
    ({ main: this.main, task: this.task } = checkoutsIn(home));
    this.desk = new Desk(this.main);
  }

  async run(): Promise<void> {
    const { dice, main, task } = this;
    // The copy has new times. Git's index has them too after this, as it has in any repository that is in use.
    for (const checkout of [main, task]) gitIn(checkout, 'update-index', '-q', '--refresh');
    await this.desk.snapshots.noteFilteredFiles(task.dir);
    for (let count = dice.below(3); count > 0; count--) this.change(task);
    for (let rounds = 1 + dice.below(2); rounds > 0 && existsSync(task.dir); rounds--) {
      const [revert, removal] = [this.revert.bind(this), this.removal.bind(this)];
      const acts = [revert, revert, revert, commit, commit, merge, merge, merge, update, update, update, removal];
      const attempt = await dice.pick<(stage: Stage) => Promise<Attempt | undefined>>(acts)(this);
      if (attempt?.write) await this.takeBack(attempt, attempt.write);
    }
  }

  change(checkout: Repository, count = 1): void {
    for (let left = count; left > 0; left--)
      this.log.push(`${checkout === this.main ? 'in main, ' : ''}${doSomething(checkout, this.dice)}`);
  }

  private async revert(): Promise<Attempt | undefined> {
    const { dice, task } = this;
    const atStart = filesUnder(task.dir);
    const ignored = gitIn(task, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard').split('\0');
    this.log.push('a turn begins');
    const turn = await this.desk.turn(task, () => this.change(task, 1 + dice.below(4)));
    this.log.push('it ends');
    if (dice.chance(0.3)) await this.checkAgainstGit();
    const hasLaterEdits = dice.chance(0.3);
    if (hasLaterEdits) this.change(task, 1 + dice.below(2));
    const checkout = await this.desk.open(task);
    const isTurn = dice.chance(0.7);
    const scope: Turn = isTurn ? turn : { from: task.git('rev-parse', 'HEAD'), to: turn.to };
    const changes = await listChanges(checkout, scope);
    if (changes.length === 0) return undefined;
    const file = dice.chance(0.5) ? dice.pick(changes) : undefined;
    const edits = file?.kind === 'text' && dice.chance(0.5) ? editsIn(await hunksOf(checkout, file)) : [];
    const reverting = { ...scope, path: file?.path, hunk: dice.pick(edits) };
    this.log.push(
      `of ${isTurn ? 'the turn' : 'all'}: ${file?.path ?? 'every file'}${reverting.hunk ? ', one hunk' : ''}`,
    );
    const attempt = await this.attempt('revert', () => this.desk.writer.revert(checkout, 'that', reverting));
    if (!attempt.write || attempt.wasInterleaved) return attempt;

    const meant = (file ? [file] : changes).flatMap(({ path, oldPath = path }) => [path, oldPath]);
    const now = filesUnder(task.dir);
    for (const [path, state] of Object.entries(attempt.before.files)) {
      const inTask = relative('main.worktrees/task', path);
      const isSpared = !meant.includes(inTask) || (isTurn && ignored.includes(inTask) && !now[inTask]);
      if (isSpared && !state.startsWith('folder')) expect(attempt.after.files[path], `${path} is left`).toBe(state);
    }
    if (isTurn && !reverting.hunk && !hasLaterEdits) {
      // Git's index no longer says which line ends a clean file had, once the turn has staged it.
      const isStaged = this.log.some((line) => line.startsWith('stage'));
      const plain = (state = ''): string => (isStaged ? state.replace(/\r\0?|\$Id[^$]*\$/g, '') : state);
      for (const path of meant.filter(
        (each) => !now[each]?.startsWith('folder') && !atStart[each]?.startsWith('folder'),
      ))
        expect(plain(now[path]), `${path} is as it was before the turn`).toBe(plain(atStart[path]));
    }
    return attempt;
  }

  /** What Changes lists as uncommitted is what git itself would commit. */
  private async checkAgainstGit(): Promise<void> {
    const { task, desk } = this;
    const checkout = await desk.open(task);
    const { files } = await uncommittedIn(checkout, await desk.snapshots.take(checkout), (await headsOf(checkout))[0]);
    const index = join(this.home, 'index');
    spawnSync('cp', ['-p', join(checkout.gitDir, 'index'), index]);
    const own = task.withIndex(index);
    gitIn(own, 'add', '--all');
    const expected = own.git('diff', '--cached', '--name-only', '--no-renames', '-z').split('\0').filter(Boolean);
    // What a one-way filter strips is on disk all the same, and git status lists it for its size.
    const status = gitIn(task, '--no-optional-locks', 'status', '--porcelain', '-z', '-uall');
    const listed = files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
    const isStripped = (path: string): boolean => path.endsWith('.book') && !expected.includes(path);
    expect(listed.filter((path) => !isStripped(path)).sort(), status).toEqual(expected.sort());
  }

  private async removal(): Promise<Attempt> {
    const { main, task, desk, dice } = this;
    if (dice.chance(0.3)) task.commit();
    if (dice.chance(0.2)) task.git('switch', '--quiet', '--detach');
    this.change(task, dice.below(3));
    const repository = await desk.open(main);
    const [worktree] = await listWorktrees(repository);
    if (!worktree) throw new Error('The task is not listed.');
    return this.attempt('removal', () => this.desk.writer.removeWorktree(repository, { worktree }));
  }

  /** An act and its undo together change nothing, and a redo brings back just what the act had made. */
  private async takeBack(made: Attempt, { id, kind }: Write): Promise<void> {
    const { dice, main, task } = this;
    if (dice.chance(0.15)) return;
    let isExact = !made.wasInterleaved;
    for (const [name, expected] of [
      ['undo', made.before],
      ['redo', made.after],
    ] as const) {
      if (dice.chance(0.3)) this.restart();
      if (dice.chance(0.2)) {
        this.log.push('git gc');
        gitIn(
          main,
          '-c',
          'gc.reflogExpire=now',
          '-c',
          'gc.reflogExpireUnreachable=now',
          'gc',
          '--quiet',
          '--prune=now',
        );
      }
      const where = kind === 'merge' ? main : task;
      const word = kind !== 'removal' && dice.chance(0.15) && dice.word();
      if (word) {
        const file = dice.pick(filesIn(where));
        this.log.push(`a later edit to ${file}`);
        editLine(where.path(file), dice, word);
        isExact = false;
      }
      const reverse = (): Promise<unknown> => this.desk.writer.reverse(id, { isRedo: name === 'redo' });
      let attempt = await this.attempt(name, reverse);
      isExact &&= !attempt.wasInterleaved;
      if (!attempt.write && isExact) attempt = await this.attempt(name, reverse, { isSafe: true });
      if (word)
        expect(JSON.stringify(attempt.after.files).replaceAll('\\u0000', ''), 'a later edit stays').toContain(word);
      if (isExact) expect(attempt.after, `after the ${name}`).toEqual(expected);
      if (!attempt.write || kind === 'removal' || dice.chance(0.5)) break;
    }
    if (this.log.includes('git gc'))
      expect(
        spawnSync('git', ['fsck', '--no-reflogs', '--connectivity-only'], { cwd: main.dir, env: main.env }).status,
        'git fsck',
      ).toBe(0);
  }

  private restart(): void {
    this.log.push('restart');
    this.desk = new Desk(this.main);
  }

  async attempt(name: ActName, act: () => Promise<unknown>, { isSafe = false } = {}): Promise<Attempt> {
    const { main, task } = this;
    const [before, listed] = [plainCopyOf(main, task), await this.desk.writer.list()];
    const staged = this.stagedFiles();
    const isInMain =
      ['merge', 'squash', 'rebase'].includes(name) ||
      ((name === 'undo' || name === 'redo') && listed[0]?.kind === 'merge');
    const { fault, kind, written } = isSafe
      ? { kind: 'none' }
      : faultFor({ home: this.home, dice: this.dice, main, task }, name, isInMain);
    const { value, error, hasStruck } = await withFault(fault, act);
    rmSync(join(this.home, 'in-hook'), { force: true });
    const said = error?.message ?? (value as { summary?: string } | undefined)?.summary ?? 'done';
    const struck = hasStruck || kind === 'hook' ? kind : 'none';
    this.log.push(
      `${name}, with ${struck}${hasStruck ? ` at step ${fault?.at}` : ''}${written && hasStruck ? ` to ${written.path}` : ''}: ${said}`,
    );
    if (struck === 'kill') this.restart();
    else if (struck !== 'full' && struck !== 'commit') expect(said).not.toMatch(RAW_FAILURE);
    if (struck === 'full' && name === 'revert' && error)
      expect(plainCopyOf(main, task), 'on a full disk, at once').toEqual(before);
    await this.desk.writer.recover();
    expect(this.desk.warnings.filter((warning) => !/was interrupted\. It/.test(warning))).toEqual([]);

    const after = plainCopyOf(main, task);
    const news = (await this.desk.writer.list()).filter(
      ({ id, state }) => !listed.some((old) => old.id === id && old.state === state),
    );
    const write = news.find(({ state }) => state !== 'cut-short');
    const wasInterleaved = hasStruck && fault?.kind === 'agent';
    const key = `${name}, ${struck}: ${write ? 'made' : news.length > 0 ? 'cut short' : 'not made'}`;
    this.tally.set(key, (this.tally.get(key) ?? 0) + 1);
    if (struck !== 'kill' && struck !== 'full')
      expect(Boolean(write), 'it says truly whether it was made').toBe(
        !error && (value as { isDone?: boolean })?.isDone !== false,
      );

    const path = written && hasStruck && written.text ? relative(join(main.dir, '..'), written.path) : undefined;
    if (!write) {
      const without = ({ files }: PlainCopy): object => ({ ...files, ...(path && { [path]: 'the agent’s' }) });
      const withoutItsFolders = (copy: PlainCopy): object =>
        Object.fromEntries(Object.entries(without(copy)).filter(([each]) => !path?.startsWith(`${each}/`)));
      expect(withoutItsFolders(after), 'what was not made has changed nothing').toEqual(withoutItsFolders(before));
      if (struck !== 'commit') expect(after.git, 'nor anything of git’s').toEqual(before.git);
      else if (name === 'commit')
        expect(
          gitIn(task, '--no-optional-locks', 'diff', '--cached', '--name-only'),
          'nothing is staged over the agent’s commit',
        ).toBe('');
    }
    await this.checkNothingLost(
      { before, after, wasInterleaved },
      news,
      path && written && { path, text: written.text },
      struck === 'commit' ? [] : staged,
    );
    return { before, after, write, wasInterleaved };
  }

  /** The contents of the task's staged files. */
  private stagedFiles(): string[] {
    const { task } = this;
    const ids = existsSync(task.dir)
      ? gitIn(task, 'diff-index', '--cached', '--no-abbrev', 'HEAD').match(/(?<= )\w{40}(?= [AM])/g)
      : [];
    return (ids ?? []).map((id) => gitIn(task, 'cat-file', 'blob', id)).filter(Boolean);
  }

  /** Each file is still there, or is among the old files of a write that the user can see in the list. */
  private async checkNothingLost(
    { before, after }: Attempt,
    news: Write[],
    written: { path: string; text: string } | undefined | '',
    staged: string[],
  ): Promise<void> {
    const kept: string[] = [];
    for (const { id } of news.filter(({ hasOldFiles }) => hasOldFiles))
      kept.push(...Object.values(filesUnder(await this.desk.writer.oldFilesOf(id))));
    const isBack = (path: string, state: string): boolean =>
      [after.files[path], ...kept].some(
        (each) => each === state || (written && path === written.path && each?.startsWith(state)),
      );
    for (const [path, state] of Object.entries(before.files))
      if (!state.startsWith('folder') && !isBack(path, state))
        expect(after.files[path], `${path} can be got back`).toBe(state);
    const everything = [...Object.values(after.files), ...kept].join();
    if (written) expect(everything.includes(written.text.trim()), 'what the agent wrote is there').toBe(true);
    // A removed worktree gets its staged files back with its index, which the undo's own checks cover.
    if (news.length === 0 || news[0]?.kind === 'removal' || staged.length === 0) return;
    const inGit = [
      ...this.stagedFiles(),
      gitIn(this.main, 'log', '-p', '--text', '-m', '--format=', '--all', '-3'),
    ].join();
    for (const word of staged.join().match(/\bw[0-9a-z]{5,}/g) ?? [])
      expect(`${everything} ${inGit}`.includes(word) || news[0]?.state === 'undone', `the staged ${word} is kept`).toBe(
        true,
      );
  }
}
