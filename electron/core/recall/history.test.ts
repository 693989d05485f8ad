import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { zstdCompressSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { writeClaude, writeCodex, writeOlderOpencode, writeOpencode } from '../../../e2e/support/stores';
import { isWindows } from '../../../e2e/support/system';
import { renderMarkdown } from '../../formats/markdown';
import { writeAtomically } from '../../system/files/atomic-file';
import { Home } from '../../system/home/home';
import { writeArchive } from '../history/export/archive';
import { redact } from '../history/export/redact';
import type { History } from '../history/history';
import { fold } from '../history/words';
import { ConversationFiles } from '../pages/conversation-files';
import { openHistory } from './open-history';

let root: string;
let home: Home;
let history: History;

const made = (prompt, reply = 'Done.', id = randomUUID()) => ({
  id,
  dir: root,
  startMs: 1.7e12,
  exchanges: [{ prompt, reply }],
});
const noTabs = async () => [];

async function search(text) {
  await history.list();
  await history.index();
  return history.search(text);
}

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'history-'));
  home = new Home(join(root, 'recto'));
  history = await openHistory(home, { HOME: root, USERPROFILE: root });
  return () => history.close();
});

test('OpenCode conversations in SQLite, in the older files and in both are three', async () => {
  writeOpencode(root, made('rye', 'ok', 'ses_a'), 'New');
  writeOlderOpencode(root, made('spelt', 'ok', 'ses_b'), 'Old');
  writeOlderOpencode(root, made('oats', 'ok', 'ses_c'), 'Before moving');
  writeOpencode(root, made('oats', 'ok', 'ses_c'), 'Moved');
  expect((await history.list()).conversations.map(({ title }) => title).sort()).toEqual(['Moved', 'New', 'Old']);

  const { archive } = await history.delete({ agent: 'opencode', id: 'ses_b' }, noTabs);
  expect(await search('spelt')).toEqual([]);
  await history.archives.restore(archive);
  expect(await search('spelt')).toMatchObject([{ id: 'ses_b', model: 'm1' }]);
});

test('bad input affects its own conversation only, and is reported', async () => {
  const [cut, odd, gone] = [made('cut loaf'), made('odd loaf'), made('gone loaf')];
  appendFileSync(writeClaude(root, cut), '{"type":"user","message":{"content":"half');
  appendFileSync(writeCodex(root, odd), 'not json\n{"type":"hologram"}\n');
  const path = writeClaude(root, gone);
  rmSync(path);
  mkdirSync(path);
  const db = new DatabaseSync(writeOpencode(root, made('locked loaf', 'ok', 'ses_a'), 'Locked'));
  db.exec('BEGIN EXCLUSIVE');

  const { conversations, problems } = await history.list();
  expect(problems).toEqual([expect.stringContaining('database is locked')]);
  expect(conversations.find(({ id }) => id === cut.id).problems).toEqual(['Its last line is cut off.']);
  // On Windows a folder has no size, so it passes for an empty transcript.
  if (!isWindows)
    expect(conversations.find(({ id }) => id === gone.id).problems).toEqual([
      expect.stringContaining('cannot be read'),
    ]);
  expect((await history.index()).get(`codex/${odd.id}`)).toEqual([
    expect.stringContaining('damaged'),
    expect.stringContaining('hologram'),
  ]);
  expect(await search('loaf')).toHaveLength(2);
  db.close();
  expect(await search('loaf')).toHaveLength(3);
});

test('a transcript with a BOM and CRLF, or packed, reads the same', async () => {
  const path = writeClaude(root, made('saved loaf'));
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  const rollout = writeCodex(root, made('packed loaf'));
  writeFileSync(`${rollout}.zst`, zstdCompressSync(readFileSync(rollout)));
  rmSync(rollout);
  expect((await search('loaf')).map(({ title, problems }) => [title, problems]).sort()).toEqual([
    ['packed loaf', []],
    ['saved loaf', []],
  ]);
});

test.each([
  '東京',
  '京',
  'のパ',
  'tokyo東',
  '빵집',
  'ขนม',
  'ХЛЕБ',
  'creme',
  'crème',
  'cre\u0300me',
  'a.b(c)',
  '"quoted',
  'NOT',
  'c++',
  '=>',
  '🥐',
  'ＲＹＥ',
  "o'clock",
  '100%',
  'हिन्दी',
])('%s is found as typed', async (text) => {
  writeClaude(
    root,
    made('Tokyo東京のパン 우리빵집에서 ร้านขนมปัง хлеб Crème a.b(c) "quoted" not c++ => 🥐 rye o’clock 100% हिन्दी'),
  );
  writeClaude(root, made('a b c quoted 100 東 都'));
  const hits = await search(text);
  expect(hits).toHaveLength(1);
  expect(fold(hits[0].snippet.slice(hits[0].match.start, hits[0].match.end))).toBe(fold(text));
});

test('nothing typed is query syntax, and system prompts are not searched', async () => {
  writeClaude(root, made('rye and spelt'));
  for (const text of ['rye OR oats', 'ry*', 'text:rye', '-spelt', 'SYSTEM PROMPT'])
    expect(await search(text)).toEqual([]);
  await fc.assert(
    fc.asyncProperty(
      fc.string({
        unit: fc.oneof(fc.constantFrom('"', '*', '(', ' ', 'NEAR', '\0'), fc.string({ unit: 'binary', maxLength: 2 })),
      }),
      async (text) => {
        expect((await history.search(text)).length).toBeLessThan(2);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('however a transcript is cut into writes, the index ends up as if it was read at once', async () => {
  const exchanges = Array.from({ length: 12 }, (_, at) => ({
    prompt: `問 ${at}`,
    reply: 'ok',
    command: 'ls',
    output: 'x '.repeat(3000),
  }));
  const conversation = { ...made(''), exchanges };
  const path = writeClaude(root, conversation);
  const bytes = readFileSync(path);
  const read = async () => [
    await history.transcript({ agent: 'claude', id: conversation.id }, { startChunk: 0 }),
    await history.usage(),
  ];
  await search('ok');
  const whole = await read();
  expect(whole[0].entries).toHaveLength(36);
  expect(whole[1]).toMatchObject([{ totalTokens: 12 * 50_025 }]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 5 }), async (cuts) => {
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        writeFileSync(path, bytes.subarray(0, cut));
        await search('ok');
      }
      expect(await read()).toEqual(whole);
    }),
    { seed: 2, numRuns: 25 },
  );
});

test('no record, however mangled, stops a reader', async () => {
  const paths = [writeClaude(root, made('first loaf')), writeCodex(root, made('first loaf'))];
  const type = fc.constantFrom(
    'user',
    'assistant',
    'attachment',
    'cost-state',
    'event_msg',
    'session_meta',
    'token_usage_record',
    'item_completed',
    'token_count',
    'CommandExecution',
    'McpToolCall',
  );
  const part = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.record({
      type,
      content: fc.jsonValue({ maxDepth: 2 }),
      item: fc.record({ type, result: fc.jsonValue({ maxDepth: 1 }) }),
    }),
  );
  const records = fc.sample(
    fc.record({ type, timestamp: fc.jsonValue({ maxDepth: 0 }), message: part, payload: part, attachment: part }),
    { seed: 3, numRuns: 1500 },
  );
  for (const path of paths) appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  expect(await search('first loaf')).toHaveLength(2);
  expect([...(await history.index()).values()].join()).not.toContain('cannot be read');
});

test('a long conversation comes in stretches that leave nothing out', async () => {
  const exchanges = Array.from({ length: 100 }, (_, at) => ({ prompt: `question${at}x`, reply: 'word '.repeat(1500) }));
  const conversation = { agent: 'codex', id: randomUUID() };
  writeCodex(root, { ...made(''), id: conversation.id, exchanges });
  let stretch = await history.transcript(conversation, {});
  const entries = [...stretch.entries];
  expect(entries.length).toBeLessThan(100);
  while (stretch.earlier) {
    stretch = await history.transcript(conversation, stretch.earlier);
    entries.unshift(...stretch.entries);
  }
  expect(entries.filter(({ kind }) => kind === 'user').map(({ text }) => text)).toEqual(
    exchanges.map(({ prompt }) => prompt),
  );
  const [{ match }] = await search('question40x');
  expect((await history.transcript(conversation, { at: match.at })).entries.map(({ text }) => text)).toContain(
    'question40x',
  );
});

test.each([
  ['replaced', () => Buffer.from('not a database, but long enough to be looked at'.repeat(9))],
  ['cut short', (bytes) => bytes.subarray(0, 6000)],
  ['overwritten in the middle', (bytes) => bytes.fill(7, 8192)],
])('an index that is %s is built again', async (_how, damage) => {
  writeClaude(root, made('rye'));
  await search('rye');
  history.close();
  writeFileSync(home.path('index.db'), damage(readFileSync(home.path('index.db'))));
  expect(await search('rye')).toHaveLength(1);
});

test.each(['markdown', 'html', 'archive'])(
  'a %s export that is cancelled or too large leaves the old file and no other',
  async (format) => {
    const { id } = made('');
    writeClaude(root, made('rye', 'x'.repeat(9000), id));
    const folder = mkdtempSync(join(root, 'out-'));
    const path = join(folder, 'kept');
    writeFileSync(path, 'old');
    const stop = new AbortController();
    await expect(
      history.export({ agent: 'claude', id }, path, format, { signal: stop.signal, onProgress: () => stop.abort() }),
    ).rejects.toThrow('cancelled');
    await expect(history.export({ agent: 'claude', id }, path, format, { limitBytes: 8192 })).rejects.toThrow(
      'limit of 8 KiB',
    );
    expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['kept'], 'old']);
  },
);

test('in a Markdown export, text stays text', async () => {
  const { id } = made('');
  writeClaude(
    root,
    made(
      '```\n<script>a</script>',
      '![x](https://example.invalid/x.png) <b>b</b>\nAWS_SECRET_ACCESS_KEY=abcdefgh1234',
      id,
    ),
  );
  await history.export({ agent: 'claude', id }, join(root, 'out.md'), 'markdown');
  const { html } = await renderMarkdown(readFileSync(join(root, 'out.md'), 'utf8'));
  expect(html).toContain('&lt;script&gt;a');
  expect(html).not.toMatch(/<(script|img|b)\b|abcdefgh/);
});

test('deep or endless text costs nothing after it, in a transcript, a search or an export', async () => {
  const conversation = { agent: 'claude', id: randomUUID() };
  const prompt = `${'eyJ-'.repeat(150_000)} a${'\u0301\u0316'.repeat(300_000)}`;
  const path = writeClaude(root, made(prompt, `${'- '.repeat(300)}core\n\nafterword`, conversation.id));
  const call = `{"type":"tool_use","id":"t","name":"Deep","input":{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}}`;
  appendFileSync(path, `{"type":"assistant","message":{"content":[${call}]}}\n`);
  appendFileSync(path, '{"type":"user","message":{"content":"postscript"}}\n');
  const files = new ConversationFiles(home, conversation);
  await writeAtomically(files.page('01-deep.html'), `${'<div>'.repeat(100_000)}pageword`);
  await writeAtomically(files.page('02-odd.html'), '<meta charset="iso-2022-kr">');

  for (const word of ['afterword', 'pageword', 'postscript']) expect(await search(word), word).toHaveLength(1);
  const { entries, problems } = await history.transcript(conversation, {});
  expect(entries.find(({ kind }) => kind === 'agent').html).toMatch(/core.*<p>afterword/s);
  expect(problems).toContainEqual(expect.stringContaining('02-odd cannot be read'));
  for (const format of ['markdown', 'html']) {
    await history.export(conversation, join(root, 'out'), format);
    const text = readFileSync(join(root, 'out'), 'utf8');
    expect(['core', 'afterword', 'pageword', 'postscript'].filter((word) => !text.includes(word))).toEqual([]);
  }
});

test('a key of many megabytes is still taken out of an export', () => {
  for (const opening of ['sk-', 'ghp_', 'Bearer ', 'A_KEY=', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.'])
    expect(redact(`${opening}${'a'.repeat(12e6)} end`).slice(-13)).toBe('[removed] end');
});

test.each([
  ['grows', (path) => appendFileSync(path, '{"type":"mode"}\n')],
  ['gains a file', (path) => cpSync(path, path.replace('.jsonl', '/tool-results/late.txt'))],
])('a conversation that %s while it is archived is not deleted', async (_how, change) => {
  const { id } = made('');
  const path = writeClaude(root, made('rye', 'ok', id));
  let looks = 0;
  const changeOnSecondLook = async () => {
    if (++looks === 2) change(path);
    return [];
  };
  await expect(history.delete({ agent: 'claude', id }, changeOnSecondLook)).rejects.toThrow(
    /changed.*Nothing was deleted/,
  );
  expect(await search('rye')).toHaveLength(1);
});

test('a damaged, foreign or outdated archive restores nothing', async () => {
  const { id } = made('');
  const transcript = writeClaude(root, made('rye', 'ok', id));
  const path = join(root, 'kept.tar');
  await history.export({ agent: 'claude', id }, path, 'archive');
  writeClaude(root, made('spelt', 'ok', id));
  await expect(history.archives.restore(path)).rejects.toThrow('already there');
  expect(await search('spelt')).toHaveLength(1);

  rmSync(transcript);
  const bytes = readFileSync(path, 'latin1');
  writeFileSync(path, bytes.replace('"rye"', '"oat"'), 'latin1');
  await expect(history.archives.restore(path)).rejects.toThrow('does not match its digest');
  writeFileSync(path, bytes.slice(0, 900), 'latin1');
  await expect(history.archives.restore(path)).rejects.toThrow('not a whole Recto archive');
  await writeArchive(
    path,
    { agent: 'claude', ids: [id], title: '', dir: '' },
    [{ name: 'agent/settings.json', path }],
    {},
  );
  await expect(history.archives.restore(path)).rejects.toThrow('no part of its conversation');
  expect(readdirSync(join(root, '.claude'))).toEqual(['projects']);
  expect(existsSync(transcript)).toBe(false);
});
