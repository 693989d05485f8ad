import { chmodSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { viewedKey } from '@shared/review';
import { expect, test } from 'vitest';
import { PNG } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { Rig } from './support/rig';

async function reviewing(files: Record<string, string>, worktree?: string) {
  const rig = await Rig.start();
  const main = Repository.at(rig.sandbox.project, rig.sandbox.env, files);
  const { id } = await rig.call('sessions.create', { agent: 'opencode', dir: main.dir, worktree });
  const tab = await rig.reaches(id, { state: 'idle' });
  const repository = main.in(tab.dir);
  const enter = async (state: string, conversationId = 'ses_one') => {
    rig.enterConversation(tab, conversationId, state);
    await rig.reaches(id, { state, conversationId });
  };
  await enter('idle');
  const read = (scope?) => rig.call('review.read', { id, scope, ignoresWhitespace: false });
  const target = { kind: 'changes', checkout: repository.dir };
  return {
    rig,
    id,
    target,
    main,
    repository,
    enter,
    read,
    list: async (since) =>
      (await rig.call('review.list', { id, since })).files.map(
        ({ path, added, removed }) => `${path} +${added} -${removed}`,
      ),
    async turn(edits: Record<string, string>) {
      await enter('working');
      await rig.call('sessions.list');
      repository.write(edits);
      await enter('idle');
      await rig.call('sessions.list');
    },
    async send(comments: object[], more = {}) {
      const { tree } = await read();
      const full = comments.map((comment, at) => ({
        id: `${tree} ${at}`,
        selector: '',
        quote: '',
        side: 'new',
        snapshot: tree,
        ...comment,
      }));
      await rig.viewer.send({ ...target, to: id, tree }, await rig.viewer.write(target, { comments: full, ...more }));
    },
    async answers() {
      const { answers, confirm } = await (await rig.client(id)).fetchAnswers({});
      await confirm();
      return answers;
    },
  };
}

test('each comment stands at its moved line in the next round and says what became of it, across a restart', async () => {
  const { rig, id, target, repository, read, list, send, answers } = await reviewing({
    'a.ts': lines(30),
    'b.ts': lines(30),
    'c.ts': lines(3),
  });
  repository.write({
    'a.ts': lines(30, { 10: 'retries = 99', 20: 'let names' }),
    'b.ts': lines(30).replace('line 5\n', ''),
    'c.ts': 'c\n',
  });
  const first = await read();
  await rig.call('review.markViewed', { id, key: viewedKey(first.diff.files[0]), isViewed: true });
  await send(
    [
      { file: 'a.ts', line: 10, quote: 'retries = 99', text: 'Use 3' },
      { file: 'a.ts', line: 20, quote: 'let names', text: 'Keep this a const' },
      { file: 'b.ts', line: 5, side: 'old', snapshot: first.diff.from, quote: 'line 5', text: 'Why remove this?' },
      { file: 'c.ts', text: 'Not needed' },
    ],
    { text: 'Nearly there' },
  );
  expect(await answers()).toMatchObject([
    {
      text: 'Nearly there',
      comments: [
        { file: 'a.ts', line: 10, side: 'new' },
        { line: 20 },
        { file: 'b.ts', line: 5, side: 'old' },
        { file: 'c.ts' },
      ],
    },
  ]);
  expect(await list('review')).toEqual([]);

  repository.write({
    'a.ts': `import 1\nimport 2\n${lines(30, { 10: 'retries = 3', 20: 'let names' })}`,
    'b.ts': lines(30),
  });
  renameSync(repository.path('a.ts'), repository.path('moved.ts'));
  rmSync(repository.path('c.ts'));
  await rig.kill();
  await rig.start();
  const { scope, threads, positions, diff, viewed } = await read();
  expect([scope.since, await list('review')]).toEqual(['review', ['b.ts +1 -0', 'c.ts +0 -1', 'moved.ts +3 -1']]);
  expect(threads.map(({ id, fate }) => [fate, positions[id]?.file, positions[id]?.line])).toEqual([
    ['changed', 'moved.ts', 12],
    ['unchanged', 'moved.ts', 22],
    ['changed', 'b.ts', 5],
    ['gone', 'c.ts', undefined],
    ['changed', undefined, undefined],
  ]);
  expect([viewed.length, diff.files.filter((file) => viewed.includes(viewedKey(file)))]).toEqual([1, []]);
  expect((await rig.viewer.read(target)).draft.comments).toEqual([]);

  await rig.call('review.resolve', { id, threadId: threads[0].id, isResolved: true });
  await send([{ threadId: threads[1].id, text: 'Still a let' }]);
  expect(await answers()).toMatchObject([
    {
      revision: 2,
      comments: [
        { file: 'moved.ts', line: 22, quote: 'let names', text: 'Still a let', inReplyTo: 'Keep this a const' },
      ],
    },
  ]);
  expect((await read()).threads.at(-1)).toMatchObject({ fate: 'unchanged', messages: [{ round: 1 }, { round: 2 }] });
});

test('a round is what the user saw, so an edit that came just before Send is in the next', async () => {
  const { rig, id, target, repository, read, list, answers } = await reviewing({ 'a.ts': 'a\n' });
  repository.write({ 'a.ts': 'seen\n' });
  const { tree } = await read();
  repository.write({ 'late.ts': 'unseen\n' });
  await rig.viewer.send({ ...target, to: id, tree }, {});
  expect([await list('review'), await answers()]).toEqual([['late.ts +1 -0'], []]);
});

test('what the base gained is not in the next round, after the task is rebased onto it', async () => {
  const { main, repository, list, send } = await reviewing({ 'a.ts': lines(9) }, 'topic');
  repository.commit({ 'mine.ts': 'mine\n' });
  await send([]);
  main.commit({ 'theirs.ts': 'theirs\n' });
  repository.git('rebase', '--quiet', 'main');
  repository.write({ 'new.ts': 'new\n' });
  expect([await list('review'), await list('base')]).toEqual([['new.ts +1 -0'], ['mine.ts +1 -0', 'new.ts +1 -0']]);
});

test('a draft and its image outlast /clear, and a review that cannot be stored is refused and kept', async () => {
  const { rig, id, target, repository, enter, read, answers } = await reviewing({ 'a.ts': 'a\n' });
  repository.write({ 'a.ts': 'b\n' });
  const draft = await rig.viewer.write(target, {
    text: 'Like this',
    images: [await rig.viewer.storeImage(target, PNG)],
  });
  await enter('idle', 'ses_two');
  const { tree } = await read();
  rig.failEvery(1);
  await expect(rig.viewer.send({ ...target, to: id, tree }, draft)).rejects.toThrow('The disk is full.');
  rig.failEvery(0);
  expect([(await rig.viewer.read(target)).draft, (await read()).rounds]).toEqual([draft, 0]);
  await rig.viewer.send({ ...target, to: id, tree }, draft);
  expect(await answers()).toMatchObject([{ text: 'Like this', images: [expect.stringContaining('ses_two')] }]);
});

test('an earlier turn can be shown and reverted, and the revert undone after a restart', async () => {
  const { rig, id, repository, read, list, turn } = await reviewing({ 'a.ts': lines(20) });
  await expect(list('turn')).rejects.toThrow('has had no turn');
  await turn({ 'a.ts': lines(20, { 1: 'first' }), 'new.ts': 'new\n' });
  repository.write({ 'mine.txt': 'mine\n' });
  await turn({ 'a.ts': lines(20, { 1: 'first', 20: 'second' }) });
  expect(await list('turn')).toEqual(['a.ts +1 -1']);
  const { from, to, details } = (await read({ since: 'turn', turn: 1 })).diff;
  await rig.call('review.revert', { id, from, to, details, label: 'turn 1' });
  expect([repository.read('a.ts'), await list('base')]).toEqual([
    lines(20, { 20: 'second' }),
    ['a.ts +1 -1', 'mine.txt +1 -0'],
  ]);

  await rig.kill();
  await rig.start();
  const { reverted } = await read();
  expect(reverted).toMatchObject({ subject: 'turn 1', paths: ['a.ts', 'new.ts'] });
  await rig.call('writes.undo', { dir: reverted.root, writeId: reverted.id });
  expect([await list('base'), (await read()).reverted]).toEqual([
    ['a.ts +2 -2', 'mine.txt +1 -0', 'new.ts +1 -0'],
    undefined,
  ]);
});

test('a turn holds neither what its base brought nor what was only ignored, while it runs and afterwards', async () => {
  const { main, repository, enter, list, read } = await reviewing({ '.gitignore': '.env\n', 'a.ts': 'a\n' }, 'topic');
  repository.write({ '.env': 'KEY=1\n' });
  main.commit({ 'theirs.ts': 't\n' });
  await enter('working');
  await expect.poll(() => list('turn').catch(String)).toEqual([]);
  repository.git('merge', '--quiet', 'main');
  repository.write({ '.gitignore': 'node_modules\n' });
  expect(await list('turn')).toEqual(['.gitignore +1 -1']);
  await enter('idle');
  expect([await list('turn'), (await read({ since: 'turn' })).notes]).toEqual([
    ['.gitignore +1 -1'],
    [expect.stringContaining('from main. What they changed is left out.')],
  ]);
});

test.each(['', 'rubbish'])(
  'snapshots that a power cut has left as "%s" are dropped and made again',
  async (content) => {
    const { rig, repository, list, turn } = await reviewing({ 'a.ts': 'a\n' });
    await turn({ 'a.ts': 'b\n' });
    await turn({ 'a.ts': 'c\n' });
    await rig.kill();
    for (const path of rig.files('snapshots').keys()) {
      rmSync(path);
      writeFileSync(path, content);
    }
    await rig.start();
    expect(await list('base')).toEqual(['a.ts +1 -1']);
    await expect(list('turn')).rejects.toThrow('has expired');
    await turn({ 'b.ts': 'b\n' });
    expect([await list('turn'), repository.git('fsck')]).toEqual([['b.ts +1 -0'], '']);
  },
);

test('the reverts that 0.2.0 kept in a review can still be undone, but not one that it had refused', async () => {
  const { rig, id, repository, read, send } = await reviewing({
    '.gitattributes': '* text=auto\n',
    'a.ts': lines(9),
    'b.ts': 'b\n',
  });
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  repository.write({ 'a.ts': crlf(lines(9, { 2: 'agent' })), 'b.ts': 'at the click\n' });
  const { tree: before } = await read();
  repository.write({ 'a.ts': crlf(lines(9)), 'b.ts': 'at the click\nand much later\n' });
  const { tree: after } = await read();
  await send([]);
  await rig.kill();
  const [root, path] = [repository.dir, rig.home.path('reviews', `${id}.json`)];
  const reverts = [
    { root, label: 'a.ts', before, after, paths: ['a.ts'] },
    { root, label: 'b.ts', before, paths: ['b.ts'] },
  ];
  rig.sandbox.write(path, JSON.stringify({ version: 1, savedAt: 1, reverts }));
  await rig.start();
  await expect.poll(() => rig.sandbox.read(path)).not.toContain('reverts');
  const [refused, made] = await rig.call('writes.list', {});
  expect([refused.state, (await read()).reverted, (await read()).rounds]).toEqual(['cut-short', made, 1]);
  await rig.call('writes.undo', { dir: root, writeId: made.id });
  await expect(rig.call('writes.undo', { dir: root, writeId: refused.id })).rejects.toThrow('nothing was changed');
  expect([repository.read('a.ts'), repository.read('b.ts')]).toEqual([
    crlf(lines(9, { 2: 'agent' })),
    'at the click\nand much later\n',
  ]);
});

test('a private file that was deleted outside any turn comes back private, after a restart too', async () => {
  const { rig, id, repository, read } = await reviewing({ 'key.pem': 'k\n' });
  chmodSync(repository.path('key.pem'), 0o600);
  repository.commit({ 'other.txt': 'x\n' });
  await read();
  await expect.poll(() => [...rig.files('snapshots').values()].some((text) => text.includes('"key.pem"'))).toBe(true);
  await rig.kill();
  rmSync(repository.path('key.pem'));
  await rig.start();
  const { from, to } = (await read()).diff;
  await rig.call('review.revert', { id, from, to, label: 'key.pem' });
  expect(statSync(repository.path('key.pem')).mode & 0o777).toBe(0o600);
});

test('a turn says when it has no snapshot, when it ended unseen, when it has expired and who shared its checkout', async () => {
  const { rig, id, repository, enter, read, list, turn } = await reviewing({ 'a.ts': 'a\n' });
  const tab = await rig.tab(id);
  const other = await rig.open('shell');
  await turn({ 'a.ts': 'b\n' });
  await rig.reaches(id, { turnFiles: { paths: ['a.ts'], isShared: true } });
  await rig.call('sessions.close', { id: other.id });
  expect((await read({ since: 'turn' })).notes).toEqual([
    expect.stringMatching(/^Another session shares this checkout.*\(Shell\)/),
  ]);

  await enter('working');
  await rig.call('sessions.list');
  await rig.kill();
  repository.write({ 'late.ts': 'late\n' });
  rig.enterConversation(tab, 'ses_one', 'idle');
  rig.snapshotHoldMs = undefined;
  await rig.start();
  await rig.reaches(id, { state: 'idle' });
  expect(await rig.call('review.list', { id, since: 'turn' })).toMatchObject({
    files: [{ path: 'late.ts' }],
    notes: [expect.stringContaining('not running')],
  });

  rmSync(rig.home.path('snapshots'), { recursive: true });
  await expect(list('turn')).rejects.toThrow('The snapshot of turn 2 has expired');
  expect(await list('base')).toHaveLength(2);

  const gate = rig.sandbox.write('../gate', '');
  rig.sandbox.script(
    'git',
    `while [ "$1" = diff-files ] && [ -e ${gate} ]; do sleep 0.05; done; exec /usr/bin/git "$@"`,
  );
  await enter('working');
  await expect.poll(() => [...rig.files('checkouts').values()].join()).toContain('"lack"');
  rmSync(gate);
  await enter('idle');
  await expect(list('turn')).rejects.toThrow('Turn 3 has no snapshot: taking one needed more than 2 seconds.');
});

test('the base can be changed, recto changes says the same, and recto review names a file that is too large', async () => {
  const { rig, id, repository } = await reviewing({ 'a.ts': 'a\n' });
  repository.git('switch', '--quiet', '-c', 'feature');
  repository.commit({ 'b.ts': 'b\n' });
  repository.write({ 'big.bin': Buffer.alloc(6 << 20), 'c.ts': 'c\n' });
  await expect(rig.call('review.setBase', { id, name: '--output=x' })).rejects.toThrow('no branch, tag or commit');
  await rig.call('review.setBase', { id, name: 'main' });
  expect(await rig.call('review.list', { id, since: 'base' })).toMatchObject({
    base: 'main',
    files: [
      { path: 'b.ts', status: 'added', added: 1, removed: 0 },
      { path: 'big.bin', bytes: 6 << 20 },
      { path: 'c.ts' },
    ],
  });
  const page = rig.sandbox.read(rig.pathOf(await rig.call('sessions.review', { id }), '.diff'));
  expect(page.split('\n').filter((line) => /^(Too|diff)/.test(line))).toEqual([
    'Too large to show: big.bin (added, 6 MiB)',
    'diff --git a/b.ts b/b.ts',
    'diff --git a/c.ts b/c.ts',
  ]);
});
