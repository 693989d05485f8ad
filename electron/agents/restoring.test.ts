import { mkdirSync, mkdtempSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { OpencodeHistory } from './opencode/history';
import { restoreFiles } from './store-files';

function written(folder: string, name: string, text: string, second: number) {
  const path = join(folder, name);
  writeFileSync(path, text);
  utimesSync(path, second, second);
  return { name, path };
}

test.each([
  ['before', 1000, 'new plan', 'one two'],
  ['after', 3000, 'own edit', 'one'],
])('a file beside a transcript that was written %s the copy that comes', async (_when, second, plan, transcript) => {
  const [from, to] = [mkdtempSync(join(tmpdir(), 'from-')), mkdtempSync(join(tmpdir(), 'to-'))];
  const there = [written(to, 'a.jsonl', 'one', 1000), written(to, 'plan.md', 'own edit', second)];
  const coming = [
    written(from, 'a.jsonl', 'one two', 2000),
    { ...written(from, 'plan.md', 'new plan', 2000), mayBeRewritten: true },
  ];
  const refusal = await restoreFiles(to, coming).catch(String);
  expect(refusal).toEqual(plan === 'own edit' ? expect.stringContaining('plan.md is already there') : undefined);
  expect(there.map(({ path }) => readFileSync(path, 'utf8'))).toEqual([transcript, plan]);
});

test('an OpenCode conversation that has gone on in both stores is not mixed into one', async () => {
  const data = mkdtempSync(join(tmpdir(), 'data-'));
  mkdirSync(join(data, 'opencode'));
  const database = new DatabaseSync(join(data, 'opencode', 'opencode.db'));
  database.exec(`
    CREATE TABLE session (id, time_updated); CREATE TABLE message (id, session_id);
    INSERT INTO session VALUES ('ses_1', 1); INSERT INTO message VALUES ('msg_1', 'ses_1'), ('msg_here', 'ses_1');`);
  database.close();
  const messages = ['msg_1', 'msg_there'].map((id) => ({ info: { id } }));
  const { path } = written(data, 'export', JSON.stringify({ info: { id: 'ses_1' }, messages }), 1);
  const restoring = new OpencodeHistory({ XDG_DATA_HOME: data }).restore({ ids: ['ses_1'], dir: data }, [
    { name: 'exports/ses_1.json', path, mayBeRewritten: true },
  ]);
  await expect(restoring).rejects.toThrow('with messages that this copy lacks');
});
