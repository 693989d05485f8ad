import { appendFileSync, mkdirSync, mkdtempSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Exchange } from '../../exchange/exchange';
import { Home } from '../../system/home/home';
import { completeThreadId } from './storage';
import { FollowedThread } from './thread';
import { parseTitle } from './title';
import { CodexWatcher } from './watcher';

const ID = '01a2ab9e-f80a-7b63-8042-dcc0ed028bfa';
const line = (type: string, payload: object): string => `${JSON.stringify({ type, payload })}\n`;
const tokens = (total_tokens: number): string =>
  line('event_msg', {
    type: 'token_count',
    info: { last_token_usage: { total_tokens }, model_context_window: 258_400 },
  });

function setUp(content: string) {
  const home = mkdtempSync(join(tmpdir(), 'codex'));
  const path = join(home, `sessions/2026/12/25/rollout-2026-12-25T05-16-39-${ID}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  const thread = new FollowedThread(home, ID, () => {});
  onTestFinished(() => thread.dispose());
  const used = async (): Promise<number | undefined> => {
    await thread.read();
    return thread.summary.status.context?.usedTokens;
  };
  return { home, path, thread, used };
}

test('a half-written line waits for its end, and unknown or broken ones are passed over', async () => {
  const { path, thread, used } = setUp(`${tokens(60_500)}{"type":"token_count" oops\n${line('later_kind', {})}`);
  await thread.search();
  expect(thread.summary.status.context).toEqual({ usedTokens: 60_500, windowTokens: 258_400, usedPercent: 20 });
  appendFileSync(path, tokens(70_000).slice(0, 50));
  expect(await used()).toBe(60_500);
  appendFileSync(path, tokens(70_000).slice(50));
  expect(await used()).toBe(70_000);
});

test('a replaced or shortened file is read anew', async () => {
  const { path, thread, used } = setUp(tokens(1000) + tokens(2000));
  await thread.search();
  writeFileSync(`${path}.new`, tokens(3000) + tokens(4000));
  renameSync(`${path}.new`, path);
  expect(await used()).toBe(4000);
  writeFileSync(path, tokens(5000));
  expect(await used()).toBe(5000);
});

test('of a rollout too large to read, the first line and the end are enough', async () => {
  const { path, thread } = setUp(line('session_meta', { forked_from_id: 'parent' }));
  // Sparse, and past what Node can hold in one string.
  truncateSync(path, 3e9);
  appendFileSync(path, `\n${line('turn_context', { model: 'm', effort: 'high' })}${tokens(9000)}`);
  await thread.search();
  expect(thread.summary).toMatchObject({
    forkedFrom: 'parent',
    status: { model: 'm', effort: 'high', context: { usedTokens: 9000 } },
  });
});

test('the title’s cut id is completed only when there is no doubt', async () => {
  const { home } = setUp('');
  const { idPrefix = '', ...rest } = parseTitle(`[ ! ] Action Required | ${ID.slice(0, 29)}... | A | B`);
  expect(rest).toEqual({ state: 'needs-you', name: 'A | B' });
  expect(await completeThreadId(home, idPrefix)).toBe(ID);
  mkdirSync(join(home, 'thread-writer-locks'));
  for (const ending of ['0000000', '1111111'])
    writeFileSync(join(home, 'thread-writer-locks', `${idPrefix}${ending}.lock`), '');
  expect(await completeThreadId(home, idPrefix)).toBeUndefined();
});

test('a subagent named in the title does not become the tab’s conversation', async () => {
  const { home, path } = setUp(line('session_meta', { source: 'cli' }));
  const child = '01a2aba4-6ed2-70b2-95bd-b3c60d028bfa';
  writeFileSync(path.replace(ID, child), line('session_meta', { source: { subagent: { thread_spawn: {} } } }));
  const exchange = new Exchange(new Home(home), 'tab', home);
  const watcher = new CodexWatcher({ exchange, dir: home, env: { CODEX_HOME: home }, args: [], changed: () => {} });
  onTestFinished(() => watcher.dispose());
  for (const id of [ID, child]) {
    const signals = { title: `Ready | ${id.slice(0, 29)}...`, output: 'quiet', turns: 0 } as const;
    await watcher.refresh(signals);
    expect(watcher.observe(signals).conversation?.id).toBe(ID);
  }
});
