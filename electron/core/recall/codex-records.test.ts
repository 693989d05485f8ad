import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { DAY_MS } from '@shared/limits';
import { beforeEach, describe, expect, test } from 'vitest';
import { HistoryRig, noTabs } from '../../../e2e/support/history-rig';
import { parseTitle } from '../../agents/codex/title';

const START = new Date(2026, 2, 3, 12).getTime();
const IDE = '# Context from my IDE setup:\n\n## Active file: quince.ts\n\n## My request for Codex:\nAdd a coupon\n';

let rig: HistoryRig;
beforeEach(async () => {
  rig = await HistoryRig.open();
});

const idOf = (number) => `00000000-0000-4000-8000-00000000000${number}`;
const line = (at, type, payload) => ({ timestamp: new Date(START + at).toISOString(), type, payload });
const meta = (at, number, more = {}) =>
  line(at, 'session_meta', { id: idOf(number), timestamp: new Date(START + at).toISOString(), cwd: '/shop', ...more });
const spawnedBy = (number) => ({ source: { subagent: { thread_spawn: { parent_thread_id: idOf(number) } } } });
const write = (number, ...lines) =>
  rig.append(`.codex/sessions/2026/03/03/rollout-2026-03-03T12-00-00-${idOf(number)}.jsonl`, ...lines);
const U = (tokens) => ({ input_tokens: tokens * 0.9, output_tokens: tokens * 0.1 });
const counted = (at, total, last) =>
  line(at, 'event_msg', {
    type: 'token_count',
    info: { total_token_usage: U(total), last_token_usage: last && U(last) },
  });

describe('tokens', () => {
  test('what forks of forks and subagents copy counts once, on its own day, and what they add counts for each', async () => {
    const parent = write(1, meta(0, 1), counted(9000, 1000, 1000), counted(9001, 1000, 1000));
    const copy = (at) => counted(at + 1, 1000, 1000);
    write(2, meta(DAY_MS, 2, { forked_from_id: idOf(1) }), copy(DAY_MS), counted(DAY_MS + 9000, 1200, 200));
    const later = 2 * DAY_MS;
    write(3, meta(later, 3, { forked_from_id: idOf(2) }), copy(later), counted(later + 2, 1200, 200));
    for (const number of [4, 5])
      write(number, meta(later, number, spawnedBy(1)), copy(later), counted(later + 9000, 1030, 30));
    expect(await rig.tokensBy('day')).toEqual({ '2026-03-03': 1000, '2026-03-04': 200, '2026-03-05': 60 });
    rmSync(parent);
    expect(await rig.tokens()).toBe(1260);
  });

  test("a subagent that copies only the totals of its parent's responses does not count them again", async () => {
    const paginated = { history_mode: 'paginated' };
    const own = (at, number, total, last) => [
      line(at, 'token_usage_record', { thread_id: idOf(number), usage: U(last), thread_token_usage: U(total) }),
      counted(at, total, last),
    ];
    write(1, meta(0, 1, paginated), ...own(1, 1, 1000, 1000));
    write(2, meta(2, 2, { ...paginated, ...spawnedBy(1) }), counted(3, 1000, 1000), ...own(4, 2, 1200, 200));
    write(3, meta(2, 3, { ...paginated, ...spawnedBy(1) }), ...own(4, 3, 1000, 1000));
    expect(await rig.tokens()).toBe(2200);
  });

  test.each([[[1, 2]], [[2, 1]]])(
    'a copy that keeps its time counts for the original, indexed as %j',
    async (order) => {
      const used = (at, number, total, last) =>
        line(at, 'token_usage_record', { thread_id: idOf(number), usage: U(last), thread_token_usage: U(total) });
      const rollouts = {
        1: [meta(0, 1), used(1, 1, 1000, 1000)],
        2: [
          meta(9000, 2, { forked_from_id: idOf(1), cwd: '/retry' }),
          used(1, 1, 1000, 1000),
          used(9001, 2, 1200, 200),
        ],
      };
      for (const number of order) {
        write(number, ...rollouts[number]);
        await rig.index();
      }
      expect(await rig.tokensBy('workspace')).toEqual({ '/shop': 1000, '/retry': 200 });
    },
  );

  test('running totals alone are enough', async () => {
    write(1, meta(0, 1), counted(1, 1000), counted(2, 1500), line(3, 'event_msg', { type: 'token_count', info: null }));
    expect(await rig.tokens()).toBe(1500);
  });
});

describe('what the user typed', () => {
  const older = (message) => line(1, 'event_msg', { type: 'user_message', message });
  const newer = (text) =>
    line(1, 'event_msg', { type: 'item_completed', item: { type: 'UserMessage', content: [{ type: 'text', text }] } });

  test.each([
    [[IDE], 'Add a coupon'],
    [['# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nCrop it'], 'Crop it'],
    [['<environment_context>\n<cwd>/shop</cwd>\n</environment_context>', 'Sweep'], 'Sweep'],
    [['<user_instructions>Be brief</user_instructions>', 'Sweep'], 'Sweep'],
    [['<details> will not open'], '<details> will not open'],
    [['# Plan for the shop'], '# Plan for the shop'],
  ])('%j is titled and shown as %s', async (texts, title) => {
    write(1, meta(0, 1), ...texts.map(older));
    write(2, meta(0, 2, { history_mode: 'paginated' }), ...texts.map(newer));
    expect(await rig.list()).toMatchObject([{ title }, { title }]);
    for (const number of [1, 2]) expect(await rig.said('codex', idOf(number))).toEqual([`user: ${title}`]);
  });

  test('a shell command is the title until there is a prompt', async () => {
    const item = { type: 'CommandExecution', command: ['/bin/bash', '-lc', 'echo plum'], source: 'user_shell' };
    write(1, meta(0, 1, { history_mode: 'paginated' }), line(1, 'event_msg', { type: 'item_completed', item }));
    expect(await rig.list()).toMatchObject([{ title: '!echo plum' }]);
    write(1, newer('Mend the ladder'));
    expect(await rig.list()).toMatchObject([{ title: 'Mend the ladder' }]);
  });

  test("a name that Codex took from an editor's context is not used, in History or on the tab", async () => {
    const name = IDE.replace(/\s+/g, ' ');
    write(1, meta(0, 1), older(IDE));
    rig.append('.codex/session_index.jsonl', { id: idOf(1), thread_name: name.slice(0, 40) });
    expect(await rig.search('coupon')).toMatchObject([{ title: 'Add a coupon', snippet: 'Add a coupon' }]);
    expect(parseTitle(`Ready | ${idOf(1)} | ${name.slice(0, 40)}`).name).toBeUndefined();
    expect(parseTitle(`Ready | ${idOf(1)} | ${name.trim()}`).name).toBe('Add a coupon');
  });
});

describe('rollouts from before September 2025', () => {
  const id = idOf(7);
  const header = { id, timestamp: '2025-08-20T12:00:00.000Z', instructions: 'SYSTEM PROMPT' };
  const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const items = [
    said('user', 'Oil the hinge'),
    { type: 'reasoning', summary: [] },
    { type: 'function_call', name: 'shell', call_id: 'a', arguments: '{"cmd":"ls"}' },
    { type: 'function_call_output', call_id: 'a', output: 'hinge.txt' },
    { type: 'local_shell_call', call_id: 'b', action: { command: ['bash', '-lc', 'oil'] } },
    { type: 'local_shell_call_output', call_id: 'b', output: 'done' },
    said('assistant', 'It swings freely.'),
  ];
  const lines = (context) => [header, { record_type: 'state' }, said('user', context), ...items];

  test.each([
    [
      `2025/08/20/rollout-2025-08-20T12-00-00-${id}.jsonl`,
      '/shop',
      lines('<environment_context><cwd>/shop</cwd></environment_context>'),
    ],
    [
      `rollout-2025-08-20T12-00-00-${id}.jsonl`,
      '/a shop',
      lines(
        '<environment_context>\nCurrent working directory: /a shop\nApproval policy: never\n</environment_context>',
      ),
    ],
    [`rollout-2025-08-20-${id}.json`, '', [{ session: header, items }]],
  ])('%s is listed, searched, exported, archived, deleted and restored', async (name, dir, records) => {
    const path = rig.append(`.codex/sessions/${name}`, ...records);
    if (!dir) writeFileSync(path, JSON.stringify(records[0], null, 2));
    const [conversation, bytes] = [{ agent: 'codex', id }, readFileSync(path)];
    const { timestamp } = header;
    const row = { id, title: 'Oil the hinge', dir, startedAt: timestamp, updatedAt: timestamp, problems: [] };
    expect(await rig.list()).toMatchObject([row]);
    expect(await rig.index()).toEqual([]);
    expect(await rig.said('codex', id)).toEqual([
      'user: Oil the hinge',
      'tool: ls > hinge.txt',
      'tool: oil > done',
      'agent: It swings freely.',
    ]);
    expect(await rig.search('swings')).toMatchObject([{ id, snippet: 'It swings freely.' }]);
    await rig.history.export(conversation, `${rig.root}/out.md`, 'markdown');
    expect(readFileSync(`${rig.root}/out.md`, 'utf8')).toMatch(/Oil the hinge.*It swings freely/s);

    await rig.history.catalogue.setArchived(conversation, true);
    expect(await rig.list({ archived: false })).toEqual([]);
    const { archive } = await rig.history.delete(conversation, noTabs);
    expect([existsSync(path), await rig.list()]).toEqual([false, []]);
    await rig.history.archives.restore(archive);
    expect(readFileSync(path)).toEqual(bytes);
    expect(await rig.list({ archived: false })).toMatchObject([row]);
  });

  test('a damaged one is listed, and says so', async () => {
    writeFileSync(rig.append(`.codex/sessions/rollout-2025-04-20-${id}.json`), '{"session": {');
    expect(await rig.list()).toMatchObject([{ id, problems: [expect.stringContaining('is damaged')] }]);
  });
});
