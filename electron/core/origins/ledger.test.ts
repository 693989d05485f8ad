import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lines, Repository } from '../../../e2e/support/repository';
import { Snapshots } from '../../git/snapshots';
import { Home } from '../../system/home/home';
import { Ledger } from './ledger';
import { digestsOf } from './line-digests';
import { OriginStore } from './store';

const block = (name: string) =>
  `function ${name}(basket) {\n  const total = weigh(basket, '${name}');\n  return total;\n}\n`;

async function recording(files: Record<string, string> = { 'a.ts': block('old') }) {
  const main = Repository.alone(files);
  const home = new Home(join(main.env.HOME, 'data'));
  const ledger = await Ledger.open(home, main.env);
  onTestFinished(() => ledger.store.close());
  const snapshots = new Snapshots(home.path('snapshots'), async () => main.env);
  const snapshot = async ({ dir } = main) => (await snapshots.take(await snapshots.open(dir))).tree;
  const record = (id, { dir: root }, start, end, more = {}) => {
    const [conversation, at] = [{ agent: 'claude', id }, Date.now()];
    return ledger.record({
      root,
      conversation,
      startedAt: at,
      at,
      start,
      end,
      wasShared: false,
      overlaps: [],
      ...more,
    });
  };
  const explain = (path, line, { dir } = main, tree?) => ledger.explain({ dir, path, line, tree });
  return {
    main,
    home,
    ledger,
    snapshot,
    record,
    explain,
    async turn(id: string, edits, repository = main, more = {}) {
      const start = await snapshot(repository);
      typeof edits === 'function' ? edits() : repository.write(edits);
      return record(id, repository, start, await snapshot(repository), more);
    },
    /** The conversation that wrote each line, with "-" for none. */
    async writers(path: string, repository = main) {
      const all = [...digestsOf(readFileSync(repository.path(path)))].map((_, at) => explain(path, at + 1, repository));
      return (await Promise.all(all)).map(({ turn }) => turn?.conversation.id ?? '-').join('');
    },
    async ofCommit(name = 'HEAD') {
      const found = await ledger.writersOfCommit(main.git('rev-parse', '--short', name));
      return found.map(({ conversation }) => conversation.id).sort();
    },
  };
}

test('a line is known after a squash, a rename and a move, when its worktree and snapshots are gone', async () => {
  const { main, home, turn, writers, ofCommit } = await recording();
  const task = main.worktree('job');
  await turn('A', { 'a.ts': block('old') + block('first') }, task);
  task.commit();
  await turn('B', { 'a.ts': block('old') + block('first') + block('second') }, task);
  task.commit();
  main.commit({ 'other.ts': block('mine') });
  main.git('merge', '--squash', 'job');
  main.commit();
  main.git('worktree', 'remove', task.dir);
  main.git('branch', '-D', 'job');
  rmSync(home.path('snapshots'), { recursive: true });
  expect([await writers('a.ts'), await ofCommit(), await ofCommit('HEAD~')]).toEqual(['----AAAABBBB', ['A', 'B'], []]);

  main.git('mv', 'a.ts', 'b é.ts');
  main.write({ 'b é.ts': (block('second') + block('mine') + block('old') + block('first')).replaceAll('\n', '\r\n') });
  const before = main.fingerprint();
  expect(await writers('b é.ts')).toBe('BBBB--------AAAA');
  expect(main.fingerprint()).toEqual(before);
  expect(readFileSync(home.path('origins', 'origins.db'), 'latin1')).not.toContain('basket');
});

test('a line stays its writer’s when a turn moves it to another file, and a copy or an edit is not theirs', async () => {
  const { main, turn, writers } = await recording();
  await turn('A', { 'a.ts': block('old') + block('first') + block('second') });
  await turn('B', { 'a.ts': block('old') + block('second'), 'b.ts': `// Moved here.\n${block('first')}` });
  main.write({ 'copy.ts': block('second') });
  expect([await writers('b.ts'), await writers('copy.ts')]).toEqual(['BAAAA', '----']);
  main.write({ 'a.ts': block('old') + block('first') + block('second').replace('weigh', 'count') });
  // The two repeats after the edited line have lost their neighbour, and are in doubt.
  expect(await writers('a.ts')).toBe('----AAAAA---');
});

test('a reverted turn gives its lines back to their earlier writer', async () => {
  const { main, turn, writers } = await recording({ 'a.ts': lines(3) });
  await turn('A', { 'a.ts': lines(3, { 2: 'retries = 99' }) });
  await turn('B', { 'a.ts': lines(3, { 1: 'waits = 1', 2: 'retries = 3' }) });
  expect(await writers('a.ts')).toBe('BB-');
  main.write({ 'a.ts': lines(3, { 2: 'retries = 99' }) });
  expect(await writers('a.ts')).toBe('-A-');
});

test('of two attempts that wrote the same line, each has its own, and the base has that of the one that landed', async () => {
  const { main, ledger, turn, writers, explain, ofCommit } = await recording({ 'a.ts': lines(2), 'b.ts': lines(1) });
  const [one, two] = ['one', 'two'].map((name) => main.worktree(name));
  const same = { 'a.ts': lines(2, { 2: 'retries = 3' }) };
  await turn('A', same, one);
  await turn('B', same, two);
  expect([await writers('a.ts', one), await writers('a.ts', two)]).toEqual(['-A', '-B']);
  main.write(same);
  expect((await explain('a.ts', 2)).doubt).toContain('several checkouts');
  ledger.store.markLanded(two.dir, 0);
  expect(await writers('a.ts')).toBe('-B');
  await turn('A', { 'b.ts': 'only the first has this\n' }, one);
  main.commit({ 'b.ts': one.read('b.ts') });
  expect([await writers('a.ts'), await ofCommit()]).toEqual(['-A', ['A']]);
});

test('a line is not given to work that never landed, nor to a turn that began after its commit', async () => {
  const { main, turn, writers } = await recording({ 'a.ts': lines(1) });
  const common = "import { weigh } from './scales';\n";
  await turn('A', { 'a.ts': common + lines(1) + block('first') }, main.worktree('dropped'));
  main.commit({ 'a.ts': common + lines(1) });
  expect(await writers('a.ts')).toBe('--');
  main.write({ 'a.ts': lines(1) });
  await turn('B', () => main.git('checkout', 'a.ts'), main, { startedAt: Date.now() + 60_000 });
  expect(await writers('a.ts')).toBe('--');
});

test('what was written while two turns were under way in one checkout is neither’s', async () => {
  const { main, snapshot, record, writers } = await recording({ 'a.ts': lines(3) });
  const trees = [await snapshot()];
  for (const edits of [{ 1: 'alone' }, { 1: 'alone', 2: 'either' }, { 1: 'alone', 2: 'either', 3: 'afterwards' }]) {
    main.write({ 'a.ts': lines(3, edits) });
    trees.push(await snapshot());
  }
  await record('A', main, trees[0], trees[2], { overlaps: [{ start: trees[1], end: trees[2] }] });
  await record('B', main, trees[1], trees[3], { overlaps: [{ start: trees[0], end: trees[2] }] });
  expect(await writers('a.ts')).toBe('A-B');
});

test('huge, generated and deleted files have no lines recorded, but their commit is found', async () => {
  const { main, turn, explain, ofCommit } = await recording();
  await turn('A', { 'huge.txt': lines(120_000) });
  await turn('B', { 'package-lock.json': lines(3), 'image.bin': '\0\n' });
  await turn('C', () => rmSync(main.path('a.ts')));
  main.commit();
  expect((await explain('huge.txt', 7)).doubt).toContain('over 1 MiB');
  expect((await explain('package-lock.json', 1)).turn).toBeUndefined();
  await expect(explain('image.bin', 1)).rejects.toThrow('binary');
  await expect(explain('../.gitconfig', 1)).rejects.toThrow('is not in');
  expect(await ofCommit()).toEqual(['A', 'B', 'C']);
});

test('git’s blame runs no filter or textconv, and also knows a line that has since been removed', async () => {
  const { main, explain } = await recording({ 'a "b".ts': lines(2), '.gitattributes': '*.ts filter=spy diff=spy\n' });
  const [id, tree] = main.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  main.commit({ 'a "b".ts': lines(1) });
  const sign = join(main.env.HOME, 'ran');
  for (const key of ['filter.spy.clean', 'diff.spy.textconv']) main.git('config', key, `touch ${sign}; cat`);
  main.write({ 'a "b".ts': `mine\n${lines(1)}`, 'new.txt': 'new\n' });
  expect((await explain('a "b".ts', 2)).blame).toMatchObject({ id, author: 'Test', path: 'a "b".ts', line: 1 });
  expect(await explain('a "b".ts', 2, main, tree)).toMatchObject({ text: 'line 2', blame: { id } });
  for (const path of ['a "b".ts', 'new.txt']) expect((await explain(path, 1)).blame).toBe('uncommitted');
  expect(existsSync(sign)).toBe(false);
});

test('the store drops its oldest turns at its limit, and begins anew when it is damaged', async () => {
  const folder = join(Repository.alone().env.HOME, 'origins');
  const store = await OriginStore.open(folder, 200_000);
  const contentOf = (number: number) => digestsOf(Buffer.from(lines(100).replaceAll('line', `turn ${number}`)));
  const add = (number: number) =>
    store.add(
      { repository: 'r', root: 'r', conversation: { agent: 'claude', id: 'c' }, startedAt: 0, at: 0, wasShared: false },
      [{ path: 'a', change: '', lines: contentOf(number), written: [...contentOf(number).keys()] }],
    );
  const isKept = (number: number) => store.versionsWriting('r', 'a', [contentOf(number)[0]]).length > 0;
  for (let number = 0; number < 200; number++) add(number);
  expect([isKept(0), isKept(180), isKept(199)]).toEqual([false, true, true]);
  expect(statSync(join(folder, 'origins.db')).size).toBeLessThan(300_000);
  store.close();
  writeFileSync(join(folder, 'origins.db'), 'not a database'.repeat(100));
  add(1);
  expect([isKept(1), isKept(199)]).toEqual([true, false]);
  store.close();
});
