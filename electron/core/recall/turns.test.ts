import { rmSync, utimesSync } from 'node:fs';
import { noticeText } from '@shared/answering';
import { withMovedNote } from '@shared/moved-note';
import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { HistoryRig } from '../../../e2e/support/history-rig';
import { ConversationFiles } from '../pages/conversation-files';
import { matchTurns } from './turn-matching';
import { turnReader } from './turn-reader';

const CONVERSATION = { agent: 'claude', id: 'loaves' };

let rig: HistoryRig;
let clock: number;
let read: () => ReturnType<ReturnType<typeof turnReader>>;
const newReader = () => turnReader(rig.home, async (agent) => rig.history.catalogue.store(agent));
beforeEach(async () => {
  rig = await HistoryRig.open();
  clock = Date.UTC(2026, 2, 3);
  const reader = newReader();
  read = () => reader(CONVERSATION);
});

function now() {
  clock += 1000;
  return new Date(clock).toISOString();
}
const write = (...records) => rig.append('.claude/projects/-shop/loaves.jsonl', ...records);
const user = (content, more = {}) => ({ type: 'user', timestamp: now(), message: { content }, ...more });
const agent = (content) => ({ type: 'assistant', timestamp: now(), message: { content } });
const run = (id, command) => agent([{ type: 'tool_use', id, name: 'Bash', input: { command } }]);
const result = (id, content, is_error = false) => user([{ type: 'tool_result', tool_use_id: id, content, is_error }]);
const woken = (summary, rest = '') =>
  user(`<task-notification>\n<summary>${summary}</summary>\n</task-notification>\n${rest}`, {
    origin: { kind: 'task-notification' },
  });
const notice = () => woken('Answer', `<system-reminder>\nRecto: ${noticeText(1)}\n</system-reminder>`);
const turns = async () => (await (await read()).around(undefined)).turns;

function answer(page, content) {
  const [files, submittedAt] = [new ConversationFiles(rig.home, CONVERSATION), now()];
  const id = `${page}-${clock}`;
  const empty = { version: 1, revision: 1, title: page, action: null, fields: {}, text: '', comments: [] };
  writeFile(files.answer(id), { ...empty, id, page, submittedAt, ...content });
}

test('only what sets the agent to work begins a turn', async () => {
  const slash = (name) => user(`<command-name>/${name}</command-name>`);
  write(slash('clear'), user('Bake'), run('a', 'make'));
  const attachment = { type: 'queued_command', commandMode: 'prompt', prompt: 'and rolls' };
  write({ type: 'attachment', timestamp: now(), attachment }, result('a', 'ok'));
  write({ type: 'system', subtype: 'compact_boundary', timestamp: now() }, user('Summary', { isCompactSummary: true }));
  write(agent('Baked.'), slash('model'), slash('review'), agent('Reviewed.'), woken('The oven is hot'), agent('Good.'));
  expect(await turns()).toMatchObject([
    {
      prompt: 'Bake',
      reply: 'Baked.',
      steps: [
        { text: 'make', outcome: 'ended', exitCode: undefined },
        { kind: 'user', text: 'and rolls' },
        { text: 'Conversation compacted' },
        { text: '/model' },
      ],
    },
    { cause: 'prompt', prompt: '/review', reply: 'Reviewed.' },
    { cause: 'other', prompt: 'The oven is hot', reply: 'Good.' },
  ]);
});

test('a turn that a notice began is named by the answer, and an answer taken in a turn stays there', async () => {
  const files = new ConversationFiles(rig.home, CONVERSATION);
  write(user('Plan it'));
  const record = { file: 'plan.md', format: 'markdown', number: 1, title: 'Plan', revision: 1, origin: 'plan' };
  const rest = { stamp: '', unread: false, asks: false, warnings: [], scriptErrors: [] };
  writeFile(files.page('plan.md'), '# Plan');
  writeFile(files.own('records', 'plan.json'), { ...record, ...rest, publishedAt: now() });
  answer('plan', { text: 'Go on' });
  writeFile(files.own('delivered', `plan-${clock}`), '');
  utimesSync(files.own('delivered', `plan-${clock}`), new Date(clock), new Date(clock));
  write(agent('Done.'));
  answer('review-of-changes', { comments: [{ file: 'a.ts', line: 3, quote: '', selector: '', text: 'Why 99?' }] });
  write(notice(), agent('Now 3.'));
  expect(await turns()).toMatchObject([
    { plans: [{ name: 'plan' }], answers: [{ text: 'Go on', page: { name: 'plan' }, isCause: false }] },
    { cause: 'answer', prompt: 'On a.ts:3: Why 99?', answers: [{ isCause: true, comments: [{ line: 3 }] }] },
  ]);
});

test('a rewound turn is marked, and a transcript that has gone has no turns', async () => {
  const path = write(user('First try', { uuid: 'a', parentUuid: null }), agent('One.'));
  expect(await turns()).toMatchObject([{ isRewound: false }]);
  write(user('Second try', { uuid: 'b', parentUuid: null }));
  expect(await turns()).toMatchObject([{ isRewound: true }, { isRewound: false }]);
  rmSync(path);
  expect(await turns()).toEqual([]);
});

test('a huge output stays out of its turn, and is read by its two ends', async () => {
  write(user('Test'), run('a', 'npm test'), result('a', `Exit code 2\n${'x'.repeat(5_000_000)}\nthe end`, true));
  const [turn] = await turns();
  expect([JSON.stringify(turn).length < 1000, turn.steps[0].exitCode]).toEqual([true, 2]);
  const output = (await read()).output(turn.steps[0].outputKey);
  expect(output).toMatch(/^Exit code 2\nx+\n… \d+ characters are left out.*\nx+\nthe end$/);
});

test('a time just before a prompt is of that turn, and any other of the turn before', async () => {
  write(user('One'), agent('1'));
  clock += 60_000;
  write(user('Two'));
  const found = await read();
  const prompts = [-500, -30_000, 99_000, -200_000].map((ms) => found.turnAt(clock + ms)?.prompt);
  expect(prompts).toEqual(['Two', 'One', 'Two', undefined]);
});

test('a stretch of time holds the turns that were at work in it, and not those just before or after', async () => {
  const start = clock;
  write(user('One'), agent('1'), user('Two'), agent('2'), user('Three'), agent('3'));
  const found = await read();
  const between = (from, to) => found.countBetween(start + from, start + to);
  expect([between(2900, 4900), between(3100, 4100), between(1100, 4100), between(6100, 9000)]).toEqual([1, 1, 2, 0]);
});

test('a retry’s first prompt is the user’s words, without the note of where the work has moved', async () => {
  write(user(withMovedNote('Bake', '/shop', '/shop-2')), agent('Baked'));
  expect(await turns()).toMatchObject([{ prompt: 'Bake' }]);
});

test('turns that are read as the transcript grows are those that one reading gives', async () => {
  const kinds = [() => user('Go'), () => agent('Said'), () => run('a', 'ls'), () => result('a', 'out'), notice];
  const additions = fc.array(fc.array(fc.constantFrom(...kinds), { maxLength: 4 }), { maxLength: 5 });
  const property = fc.asyncProperty(additions, async (all) => {
    rmSync(write());
    for (const records of all) {
      write(...records.map((make) => make()));
      await read();
    }
    expect(await turns()).toEqual((await (await newReader()(CONVERSATION)).around(undefined)).turns);
  });
  await fc.assert(property, { seed: 29, numRuns: 40 });
});

test('each turn that Recto saw gets its own prompt, though it was seen early or late, or a compaction came between', () => {
  const turn = fc.record({
    lasts: fc.integer({ min: 50, max: 60_000 }),
    rests: fc.integer({ min: 1500, max: 60_000 }),
    startSeen: fc.integer({ min: -400, max: 700 }),
    endSeen: fc.integer({ min: 700, max: 1000 }),
    isCompaction: fc.boolean(),
  });
  const property = fc.property(fc.array(turn), (all) => {
    let at = 0;
    const timed = all.map(({ lasts, rests, startSeen, endSeen, isCompaction }) => {
      const seen = { startedAt: at + startSeen, endedAt: at + lasts + endSeen };
      const spoken = isCompaction ? [] : [{ at, lastAt: at + lasts }];
      at += lasts + rests;
      return { seen, spoken };
    });
    const spoken = timed.map((each) => each.spoken);
    expect(
      matchTurns(
        spoken.flat(),
        timed.map((each) => each.seen),
      ),
    ).toEqual(spoken);
  });
  fc.assert(property, { seed: 29 });
});
