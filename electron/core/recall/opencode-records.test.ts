import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { beforeEach, expect, test } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { HistoryRig, noTabs } from '../../../e2e/support/history-rig';
import { writeOlderOpencode, writeOpencode } from '../../../e2e/support/stores';

let rig: HistoryRig;
beforeEach(async () => {
  rig = await HistoryRig.open();
});

const made = (id, exchanges = [{ prompt: 'Oil the hinge', reply: 'Done.' }]) => ({
  id,
  dir: '/shop',
  startMs: 1.7e12,
  exchanges,
});
const tokens = { input: 1000, output: 100, reasoning: 40, cache: { read: 0, write: 0 } };

function writeResponse(version, info, parts = []) {
  const storage = join(rig.root, '.local/share/opencode/storage');
  const time = { created: 1.7e12, updated: 1.7e12 };
  writeFile(join(storage, 'session/global/ses_a.json'), { title: 'Old', version, time });
  writeFile(join(storage, 'message/ses_a/msg_a.json'), { role: 'assistant', modelID: 'm1', time, tokens, ...info });
  for (const [at, part] of parts.entries()) writeFile(join(storage, `part/msg_a/prt_${at}.json`), part);
}

test.each([
  ['1.3.16', {}, 1140],
  ['1.19.5', {}, 1140],
  ['1.3.15', {}, 1100],
  ['0.15.0', {}, 1100],
  ['1.0.0', { providerID: 'google' }, 1140],
  ['1.2.0', { tokens: { ...tokens, total: 1100 } }, 1100],
  ['1.2.0', { tokens: { ...tokens, total: 1140 } }, 1140],
])('reasoning counts once in a session of %s with %j', async (version, info, expected) => {
  writeResponse(version, info);
  expect(await rig.tokens()).toBe(expected);
});

test('each step of a message with several counts', async () => {
  const steps = [{ input: 500, output: 50 }, tokens].map((each) => ({ type: 'step-finish', tokens: each }));
  writeResponse('0.5.0', { cost: 0.5 }, steps);
  expect(await rig.usage()).toMatchObject([{ totalTokens: 1650, costUsd: 0.5 }]);
});

test.each([[['ses_one', 'ses_fork']], [['ses_fork', 'ses_one']]])(
  'what a fork has copied counts for the original, indexed as %j',
  async (order) => {
    const storage = join(rig.root, '.local/share/opencode/storage');
    const time = { created: 1.7e12, updated: 1.7e12 };
    const sessions = {
      ses_one: { directory: '/shop', time },
      ses_fork: { directory: '/retry', time: { created: 1.8e12, updated: 1.8e12 } },
    };
    for (const id of order) {
      writeFile(join(storage, `session/global/${id}.json`), { title: id, version: '1.19.5', ...sessions[id] });
      writeFile(join(storage, `message/${id}/msg_${id}.json`), { role: 'assistant', modelID: 'm1', time, tokens });
      await rig.index();
    }
    expect(await rig.tokensBy('workspace')).toEqual({ '/shop': 1140 });
  },
);

test('a session that no model has titled goes by its first prompt', async () => {
  const placeholder = 'New session - 2026-03-03T12:00:00.000Z';
  writeOpencode(rig.root, made('ses_a'), placeholder);
  writeOlderOpencode(rig.root, made('ses_b'), placeholder);
  writeOpencode(rig.root, made('ses_c', []), placeholder);
  expect(Object.fromEntries((await rig.list()).map(({ id, title }) => [id, title]))).toEqual({
    ses_a: 'Oil the hinge',
    ses_b: 'Oil the hinge',
    ses_c: placeholder,
  });
});

test.each([
  ['alone', false],
  ['beside its first part', true],
])("a session in OpenCode 2's tables, %s, is read and counted once, and not deleted", async (_how, isMoved) => {
  const path = join(rig.root, '.local/share/opencode/opencode.db');
  if (isMoved) writeOpencode(rig.root, made('ses_a'), 'Before');
  else writeFile(join(dirname(path), 'log'), '');
  const db = new DatabaseSync(path);
  db.exec(`
    CREATE TABLE session_v2 (id, parent_id, directory, title, version, time_created, time_updated);
    CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
    INSERT INTO session_v2 VALUES ('ses_a', NULL, '/shop', NULL, '2.0.14', 1.7e12, 1.8e12)`);
  const state = { status: 'completed', input: { command: 'ls' }, content: [{ type: 'text', text: 'hinge.txt' }] };
  const content = [
    { type: 'tool', name: 'shell', state },
    { type: 'text', text: 'It swings.' },
  ];
  const messages = Object.entries({
    system: { text: 'SYSTEM PROMPT' },
    user: { text: 'Oil the hinge' },
    assistant: { model: { id: 'm2' }, content, tokens, cost: 0.5 },
    shell: { command: 'pwd', output: { output: '/shop' } },
    idle: {},
  });
  const add = db.prepare("INSERT INTO session_message VALUES (?, 'ses_a', ?, ?, 0, 0, ?)");
  for (const [seq, [type, data]] of messages.entries())
    add.run(`msg_${9 - seq}`, type, seq, JSON.stringify({ ...data, time: { created: 1.7e12 + seq } }));
  db.close();

  expect(await rig.index()).toEqual([]);
  expect(await rig.search('swings')).toMatchObject([{ id: 'ses_a', title: 'Oil the hinge', model: 'm2' }]);
  expect(await rig.said('opencode', 'ses_a')).toEqual([
    'user: Oil the hinge',
    'tool: ls > hinge.txt',
    'agent: It swings.',
    'tool: pwd > /shop',
  ]);
  expect(await rig.usage()).toMatchObject([{ totalTokens: 1140, costUsd: 0.5 }]);
  await expect(rig.history.delete({ agent: 'opencode', id: 'ses_a' }, noTabs)).rejects.toThrow(
    /OpenCode 2 keeps it.*Nothing was deleted/,
  );
});
