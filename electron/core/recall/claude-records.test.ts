import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { DAY_MS } from '@shared/limits';
import { beforeEach, describe, expect, test } from 'vitest';
import { HistoryRig, noTabs } from '../../../e2e/support/history-rig';

const [SONNET, OPUS, HAIKU] = ['claude-sonnet-5-6', 'claude-opus-4-7', 'claude-haiku-4-5'];
const START = new Date(2026, 2, 3, 12).getTime();

let rig: HistoryRig;
let clock: number;
beforeEach(async () => {
  rig = await HistoryRig.open();
  clock = START;
});

const now = () => new Date(++clock).toISOString();
const write = (name, ...records) => rig.append(`.claude/projects/-shop/${name}.jsonl`, ...records);
const U = (input_tokens, output_tokens) => ({ input_tokens, output_tokens });
const user = (content, more = {}) => ({ type: 'user', timestamp: now(), cwd: '/shop', message: { content }, ...more });
const blocks = (...texts) => texts.map((text) => ({ type: 'text', text }));
const response = (id, usage, more = {}, model = SONNET) => ({
  type: 'assistant',
  timestamp: now(),
  requestId: `req_${id}`,
  message: { id, model, content: blocks(`Reply ${id}`), usage },
  ...more,
});
const used = (inputTokens, outputTokens) => ({ inputTokens, outputTokens, costUSD: inputTokens / 1000 });
const total = (modelUsage, startTime = START) => ({ type: 'cost-state', startTime, modelUsage });
const command = (name, args = '') =>
  `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;

describe('tokens', () => {
  test.each([
    [
      'an advisor',
      [
        { type: 'message', ...U(100, 10) },
        { type: 'advisor_message', model: OPUS, ...U(5000, 500) },
        { type: 'message', ...U(200, 20) },
      ],
      { [SONNET]: 330, [OPUS]: 5500 },
    ],
    [
      'a compaction',
      [
        { type: 'compaction', ...U(7000, 700) },
        { type: 'message', ...U(300, 30) },
      ],
      { [SONNET]: 8030 },
    ],
    [
      'a model that declined',
      [
        { type: 'message', model: OPUS, ...U(300, 3) },
        { type: 'fallback_message', model: SONNET, ...U(300, 30) },
      ],
      { [SONNET]: 330, [OPUS]: 303 },
    ],
    ['nothing else', null, { [SONNET]: 330 }],
  ])('a response with %s in it, written twice, counts each call once', async (_kind, iterations, expected) => {
    const record = response('a', { ...U(300, 30), iterations });
    write('one', user('hi'), record, record);
    expect(await rig.tokensBy('model')).toEqual(expected);
  });

  test('what the total has beyond the responses counts once, and so does a later response', async () => {
    const exit = total({ [SONNET]: { inputTokens: 2000, outputTokens: 200 } }, 1);
    write('one', user('hi'), response('a', U(1000, 100)), exit, exit);
    expect(await rig.tokens()).toBe(2200);
    write('one', user('again'), response('b', U(30, 3)));
    expect(await rig.tokens()).toBe(2233);
  });

  test('a total includes subagents, even one that worked after the last line, and each size of context', async () => {
    const models = { [SONNET]: used(1000, 100), [`${SONNET}[1m]`]: used(700, 70), [HAIKU]: used(50, 5) };
    write('one', user('hi'), response('a', U(1000, 100)), total(models));
    write('one/subagents/agent-1', user('look'), response('s', U(700, 70)));
    expect(await rig.tokensBy('model')).toEqual({ [SONNET]: 1870, [HAIKU]: 55 });
    expect((await rig.usage())[0].costUsd).toBe(1.75);
  });

  test('a model that the total knows by another name is not counted twice', async () => {
    const models = { [`us.anthropic.${SONNET}-v1:0`]: used(1000, 100), [HAIKU]: used(50, 5) };
    write('one', user('hi'), response('a', U(1000, 100)), total(models));
    expect(await rig.tokens()).toBe(1155);
    expect((await rig.tokensBy('model'))[HAIKU]).toBe(55);
  });

  test('a resume and each fork add only their own, on their own day', async () => {
    const first = [user('hi'), response('a', U(1000, 100))];
    const exit = total({ [SONNET]: used(1800, 180) });
    write('one/subagents/agent-1', user('look'), response('s', U(700, 70)));
    write('one', ...first, exit);
    for (const [id, copied] of [
      ['one', []],
      ['fork', first],
      ['twin', [...first, exit]],
    ]) {
      clock += DAY_MS;
      write(id, ...copied, user('more'), response(id, U(20, 2)), total({ [SONNET]: used(1830, 183) }));
    }
    write('unused-fork', ...first, exit);
    expect((await rig.usage('day')).map(({ day, totalTokens, costUsd }) => [day, totalTokens, costUsd])).toEqual([
      ['2026-03-03', 1980, 1.8],
      ['2026-03-04', 33, 0.03],
      ['2026-03-05', 33, 0.03],
      ['2026-03-06', 33, 0.03],
    ]);
  });

  describe.each([
    ['before', ['one', 'fork']],
    ['after', ['fork', 'one']],
  ])('with the original indexed %s a fork in another folder', (_when, order) => {
    const moved = (records, more = {}) => records.map((record) => ({ ...record, cwd: '/retry', ...more }));
    async function usageOf(transcripts) {
      for (const id of order) {
        write(id, ...transcripts[id]);
        await rig.index();
      }
      return Object.fromEntries(
        (await rig.usage('workspace')).map((row) => [row.workspace, [row.totalTokens, row.costUsd]]),
      );
    }

    test.each([
      ['name the session that made them', (first) => moved(first, { sessionId: 'fork', session_id: 'one' })],
      ['are older than its first record', (first) => [{ type: 'queue-operation', timestamp: now() }, ...moved(first)]],
    ])('copies that %s count for the original, and so does its total', async (_how, copyOf) => {
      const first = [user('hi'), response('a', U(1000, 100))];
      const exit = total({ [SONNET]: used(1500, 150) });
      const fork = [...copyOf(first), exit, user('more'), response('b', U(20, 2))];
      // Claude Code can write this before the prompt and the response that it follows.
      const opening = { type: 'call-started', timestamp: now() };
      expect(await usageOf({ one: [opening, ...first, exit], fork })).toEqual({
        '/shop': [1650, 1.5],
        '/retry': [22, undefined],
      });
    });

    test('a fork from an earlier turn has the total of the later ones too, and they count once', async () => {
      const first = [user('hi'), response('a', U(1000, 100))];
      const exit = total({ [SONNET]: used(1500, 150) });
      const one = [...first, user('on'), response('b', U(400, 40)), exit];
      const own = [user('again'), response('c', U(450, 45)), total({ [SONNET]: used(2000, 200) })];
      const fork = [{ type: 'queue-operation', timestamp: now() }, ...moved(first), exit, ...own];
      expect(await usageOf({ one, fork })).toEqual({ '/shop': [1650, 1.5], '/retry': [550, 0.5] });
    });
  });

  test('a total that began again is set only against the responses since', async () => {
    write('one', user('hi'), response('a', U(1000, 100)));
    const startTime = ++clock;
    write('one', user('again'), response('b', U(20, 2)), total({ [SONNET]: used(30, 3) }, startTime));
    expect(await rig.tokens()).toBe(1133);
  });

  test('an older /btw does not count its parent again', async () => {
    write('one', user('hi'), response('d1', U(1000, 100)));
    const again = response('d1', U(1000, 100), { requestId: 'req_new' });
    write('one/subagents/agent-aside_question-5e6f', user('btw'), again, response('d2', U(40, 4)));
    expect(await rig.tokens()).toBe(1144);
    write('one', total({ [SONNET]: used(1050, 105) }));
    expect(await rig.tokens()).toBe(1155);
  });

  test("a gateway's responses that all have one id each count", async () => {
    write('one', user('hi'), response('a', U(10, 1)), response('a', U(20, 2), { requestId: 'req_other' }));
    expect(await rig.tokens()).toBe(33);
  });

  test("a subagent's response in a progress record counts once, with or without its own file", async () => {
    const message = response('s', U(700, 70));
    write('one', user('hi'), { type: 'progress', data: { type: 'agent_progress', message } });
    expect(await rig.tokens()).toBe(770);
    write('one/subagents/agent-1', user('look'), message);
    expect(await rig.tokens()).toBe(770);
  });

  test('the cost that early versions gave for each response is shown', async () => {
    write('one', user('hi'), response('a', U(10, 1), { costUSD: 0.25 }));
    expect(await rig.usage()).toMatchObject([{ totalTokens: 11, costUsd: 0.25 }]);
  });

  test('an index from the version before is built again', async () => {
    write('one', user('hi'), response('a', U(10, 1)));
    await rig.index();
    rig.history.close();
    const db = new DatabaseSync(rig.home.path('index.db'));
    db.exec('UPDATE usage SET input = 999; PRAGMA user_version = 1');
    db.close();
    expect(await rig.tokens()).toBe(11);
  });
});

test("a subagent's file beside its parent's is counted, searched, exported, deleted and restored with it", async () => {
  const loose = (name, sessionId) => {
    const more = { sessionId, isSidechain: true };
    return write(name, user(`count the plums of ${sessionId}`, more), response(name, U(700, 70), more));
  };
  write('one', user('Stock'));
  write('two', user('Other'));
  const [own, other] = [loose('agent-1a2b3c4d', 'one'), loose('agent-5e6f7a8b', 'two')];
  const bytes = readFileSync(own);
  mkdirSync(own.replace('1a2b3c4d', 'unreadable'));
  const conversation = { agent: 'claude', id: 'one' };

  expect((await rig.list()).map(({ id }) => id)).toEqual(['two', 'one']);
  expect(await rig.tokens()).toBe(1540);
  expect(await rig.search('plums one')).toMatchObject([{ id: 'one', match: { conversationId: 'one_agent-1a2b3c4d' } }]);
  await rig.history.export(conversation, `${rig.root}/out.md`, 'markdown');
  expect(readFileSync(`${rig.root}/out.md`, 'utf8')).toContain('count the plums of one');

  const { archive } = await rig.history.delete(conversation, noTabs);
  expect([existsSync(own), existsSync(other), await rig.tokens()]).toEqual([false, true, 770]);
  await rig.history.archives.restore(archive);
  expect([readFileSync(own), await rig.tokens()]).toEqual([bytes, 1540]);
});

describe('what the user typed', () => {
  const SHELL = [
    '<bash-input>echo plum</bash-input>',
    '<bash-stdout>plum &lt;3</bash-stdout><bash-stderr></bash-stderr>',
  ];

  test.each([
    [[...SHELL, 'Mend the ladder'], 'Mend the ladder'],
    [SHELL, '!echo plum'],
    [[blocks('<ide_opened_file>The user opened a.ts</ide_opened_file>', 'Round the total')], 'Round the total'],
    [[blocks('Round the total', '<ide_selection>Lines 1 to 2:\nlet a;\n</ide_selection>')], 'Round the total'],
    [['<command-name>/tidy</command-name><command-args>the pantry</command-args>'], '/tidy the pantry'],
    [[command('clear'), '<local-command-stdout></local-command-stdout>', 'Oil the hinge'], 'Oil the hinge'],
    [[command('clear'), command('tidy'), '[Request interrupted by user]'], '/tidy'],
    [['<user-memory-input>Use tabs</user-memory-input>'], '# Use tabs'],
    [['<teammate-message teammate_id="lead">Sweep</teammate-message>'], 'Sweep'],
    [['<session-start-hook>On main</session-start-hook>', 'Sweep'], 'Sweep'],
    [['Why?\n<pasted_content id="8f">\nIt broke\n</pasted_content id="8f">\n'], 'Why? It broke'],
    [[[{ type: 'image' }, ...blocks('What is this?')]], 'What is this?'],
    ...[
      '<details> will not open',
      '<b>bold</b> is not',
      '<command-line> is missing',
      '<bash-input> is what?',
      'Drop <ide_selection>x</ide_selection> here',
    ].map((typed) => [[typed], typed]),
  ])('%j is titled %s', async (contents, title) => {
    write('one', user('Warmup', { isSidechain: true }), ...contents.map((content) => user(content)));
    expect(await rig.list()).toMatchObject([{ title }]);
  });

  test('the transcript and the snippets have no markup either', async () => {
    const context = '<ide_opened_file>The user opened quince.ts</ide_opened_file>';
    const queued = { type: 'queued_command', commandMode: 'prompt', prompt: blocks(context, 'And the tax') };
    write('one', ...SHELL.map((text) => user(text)), user(blocks(context, 'Round the total')));
    write('one', { type: 'attachment', attachment: queued });
    expect(await rig.said('claude', 'one')).toEqual([
      'note: !echo plum',
      'tool: plum <3',
      'user: Round the total',
      'user: And the tax',
    ]);
    expect(await rig.search('plum')).toMatchObject([{ snippet: '!echo plum' }]);
    expect(await rig.search('quince')).toEqual([]);
  });
});
