import { chmodSync, existsSync, mkdirSync, mkdtempSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutsIn, Dice, doSomething, generateRepository } from '../oracle/generator';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { lines, Repository } from '../support/repository';
import { HUGE_BYTES, isWindows } from '../support/system';

const SEEDS = Array.from({ length: Number(process.env.SOAK_SEQUENCES ?? 8) }, (_, at) => at + 1);

/** Takes a turn, and makes a new worktree with the files from before it. */
async function beforeTurn(repository: Repository, work: () => unknown, copies: string[] = []) {
  const desk = new Desk(repository);
  const from = repository.git('rev-parse', 'HEAD');
  const { details } = await desk.turn(repository, work);
  const { top } = await desk.writer.addWorktree(await desk.open(repository), { branch: 'again', from, copies });
  const again = repository.in(top);
  const remarks = await desk.writer.writeSnapshot(await desk.open(again), details);
  return { desk, again, remarks };
}

/** Without what git ignores, and without folders, which may have held nothing else. */
function filesInSight(repository: Repository) {
  const ignored = repository.git('ls-files', '--others', '--ignored', '--exclude-standard', '-z').split('\0');
  return Object.entries(filesUnder(repository.dir)).filter(
    ([path, state]) => !ignored.includes(path) && !state.startsWith('folder'),
  );
}

test.skipIf(isWindows).each(SEEDS)('a new worktree gets the very files from before a turn (seed %i)', async (seed) => {
  const [home, dice] = [mkdtempSync(join(tmpdir(), 'again')), new Dice(seed)];
  const log = generateRepository(home, dice);
  const { task } = checkoutsIn(home);
  await new Desk(task).all(task);
  for (let count = 0; count < 8; count++) log.push(doSomething(task, dice));
  const before = filesInSight(task);
  let after: unknown;
  const { again, remarks } = await beforeTurn(task, () => {
    for (let count = 0; count < 4; count++) doSomething(task, dice);
    after = filesUnder(task.dir);
  });
  expect(Object.fromEntries(filesInSight(again)), log.join('\n')).toEqual(Object.fromEntries(before));
  expect([remarks, filesUnder(task.dir)]).toEqual([[], after]);
});

test.skipIf(isWindows)(
  'what the turn brought in from the base is not among them, and empty folders and private files are',
  async () => {
    const main = Repository.alone({ 'a.txt': lines(3), 'key.txt': 'k\n' });
    const task = main.worktree('task');
    task.commit({ 'own.txt': 'own\n' });
    task.write({ 'a.txt': lines(4) });
    mkdirSync(task.path('empty/inner'), { recursive: true });
    chmodSync(task.path('key.txt'), 0o600);
    const [files, head] = [filesUnder(task.dir), task.git('rev-parse', 'HEAD')];
    main.commit({ 'later.txt': 'later\n' });
    const { desk, again } = await beforeTurn(task, () => {
      task.git('merge', '--quiet', '--no-edit', 'main');
      task.commit({ 'own.txt': 'changed\n' });
    });
    expect([filesUnder(again.dir), again.git('rev-parse', 'HEAD'), await desk.writer.list()]).toEqual([
      files,
      head,
      [],
    ]);
  },
);

test('a copied file stays if only an uncommitted rule ignores it, and what no snapshot holds is named', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n' });
  main.write({ '.gitignore': '.env\n', '.env': 'KEY=1\n', 'film.bin': '' });
  truncateSync(main.path('film.bin'), HUGE_BYTES);
  Repository.at(main.path('inner'), main.env, { 'b.txt': 'b\n' });
  const { again, remarks } = await beforeTurn(main, () => main.write({ '.gitignore': '.env\nout\n' }), ['.env']);
  expect([again.read('.env'), again.read('.gitignore'), existsSync(again.path('film.bin'))]).toEqual([
    'KEY=1\n',
    '.env\n',
    false,
  ]);
  expect(remarks).toEqual([expect.stringMatching(/not brought back: film\.bin.*inner/)]);
});

test('a submodule’s own commit, which the new worktree lacks, is named and stops nothing', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n' });
  main.submodule('lib', { 'lib.txt': 'old\n' }).commit({ 'lib.txt': 'new\n' });
  main.write({ 'a.txt': 'b\n' });
  const { again, remarks } = await beforeTurn(main, () => {});
  expect([again.read('a.txt'), remarks]).toEqual(['b\n', [expect.stringContaining('not brought back: lib')]]);
});
