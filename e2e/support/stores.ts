// Writes conversations as the three agents store them, for tests of bad input and for the benchmark.

import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from './agent-homes';

export interface Exchange {
  prompt: string;
  reply: string;
  command?: string;
  output?: string;
}

export interface Made {
  id: string;
  dir: string;
  startMs: number;
  exchanges: Iterable<Exchange>;
  /** Stands in for the system prompt and the tool definitions. */
  preamble?: string;
}

function writeLines(path: string, records: Iterable<object>): string {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'a');
  for (const record of records) writeSync(file, `${JSON.stringify(record)}\n`);
  closeSync(file);
  return path;
}

/** It adds to a transcript that is there already. */
export function writeClaude(
  home: string,
  { id: sessionId, dir: cwd, startMs, exchanges, preamble = 'SYSTEM PROMPT' }: Made,
): string {
  let [ms, parentUuid] = [startMs, null as string | null];
  const row = (type: string, message: object, rest = {}): object => {
    const uuid = randomUUID();
    const record = {
      parentUuid,
      isSidechain: false,
      type,
      message,
      uuid,
      timestamp: new Date(ms++).toISOString(),
      ...rest,
      cwd,
      sessionId,
      version: '2.1.358',
    };
    parentUuid = uuid;
    return record;
  };
  const usage = {
    input_tokens: 1200,
    cache_creation_input_tokens: 800,
    cache_read_input_tokens: 48_000,
    output_tokens: 25,
  };
  const assistant = (id: string, block: object): object =>
    row('assistant', { id, role: 'assistant', model: 'claude-sonnet-5-6', content: [block], usage });
  function* records(): Generator<object> {
    for (const { prompt, reply, command, output } of exchanges) {
      const isFirst = ms === startMs;
      yield row('user', { role: 'user', content: prompt }, { origin: { kind: 'human' } });
      if (isFirst) yield { type: 'api-request-shape', sessionId, system: preamble };
      const id = `msg_${randomUUID()}`;
      yield assistant(id, { type: 'text', text: reply });
      if (command) {
        yield assistant(id, { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: { command } });
        const content = [{ tool_use_id: `toolu_${id}`, type: 'tool_result', content: output }];
        yield row('user', { role: 'user', content }, { toolUseResult: { stdout: output, stderr: '' } });
      }
      yield { type: 'last-prompt', lastPrompt: prompt.slice(0, 200), sessionId };
    }
  }
  return writeLines(
    join(home, '.claude', 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${sessionId}.jsonl`),
    records(),
  );
}

export function writeCodex(
  home: string,
  { id, dir: cwd, startMs, exchanges, preamble = 'SYSTEM PROMPT' }: Made,
): string {
  let ordinal = 0;
  const started = new Date(startMs).toISOString();
  const row = (type: string, payload: object): object => ({
    timestamp: new Date(startMs + ordinal).toISOString(),
    ordinal: ordinal++,
    type,
    payload,
  });
  const item = (fields: object): object => row('event_msg', { type: 'item_completed', thread_id: id, item: fields });
  const said = (role: string, text: string): object =>
    row('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
  function* records(): Generator<object> {
    const third = Math.ceil(preamble.length / 3);
    yield row('session_meta', {
      id,
      timestamp: started,
      cwd,
      source: 'cli',
      base_instructions: { text: preamble.slice(0, third) },
      history_mode: 'paginated',
    });
    yield said('developer', preamble.slice(third));
    for (const { prompt, reply, command, output } of exchanges) {
      yield row('turn_context', { cwd, model: 'gpt-6.3-astra' });
      yield said('user', prompt);
      yield item({ type: 'UserMessage', content: [{ type: 'text', text: prompt }] });
      if (command) {
        yield item({
          type: 'CommandExecution',
          command: ['/bin/bash', '-lc', command],
          status: 'completed',
          aggregated_output: output,
        });
        yield row('response_item', { type: 'custom_tool_call_output', call_id: `call_${ordinal}`, output });
      }
      yield item({ type: 'AgentMessage', content: [{ type: 'Text', text: reply }] });
      yield said('assistant', reply);
      const usage = { input_tokens: 60_000, cached_input_tokens: 1000, output_tokens: 500 };
      yield row('token_usage_record', { thread_id: id, response_id: `resp_${ordinal}`, model: 'gpt-6.3-astra', usage });
    }
  }
  const name = `rollout-${started.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  return writeLines(join(home, '.codex', 'sessions', ...started.slice(0, 10).split('-'), name), records());
}

function* opencodeMessages({
  id,
  startMs,
  exchanges,
}: Made): Generator<{ id: string; created: number; info: object; parts: object[] }> {
  let created = startMs;
  for (const { prompt, reply, command, output } of exchanges) {
    yield {
      id: `msg_${++created}${id}`,
      created,
      info: { role: 'user', time: { created } },
      parts: [{ type: 'text', text: prompt }],
    };
    const tokens = { input: 10_000, output: 400, reasoning: 100, cache: { write: 0, read: 2000 } };
    const info = {
      role: 'assistant',
      cost: 0.0381,
      tokens,
      modelID: 'm1',
      time: { created: ++created, completed: created },
    };
    const tools = command
      ? [
          {
            type: 'tool',
            tool: 'bash',
            state: { status: 'completed', input: { command }, output, metadata: { output } },
          },
        ]
      : [];
    yield { id: `msg_${created}${id}`, created, info, parts: [...tools, { type: 'text', text: reply }] };
  }
}

/** Gives the database's path. */
export function writeOpencode(home: string, made: Made, title: string): string {
  const path = join(home, '.local', 'share', 'opencode', 'opencode.db');
  mkdirSync(dirname(path), { recursive: true });
  // Not imported above: the end-to-end tests may run on a Node that lacks it.
  const db = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
  db.exec(`PRAGMA synchronous = OFF; BEGIN;
    CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, time_created INTEGER, time_updated INTEGER);
    CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
    CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);
    CREATE INDEX IF NOT EXISTS message_by_session ON message (session_id, time_created, id);
    CREATE INDEX IF NOT EXISTS part_by_message ON part (message_id, id)`);
  db.prepare('INSERT INTO session VALUES (?, NULL, ?, ?, ?, ?)').run(
    made.id,
    made.dir,
    title,
    made.startMs,
    made.startMs,
  );
  const [addMessage, addPart] = ['message VALUES (?, ?, ?, ?, ?)', 'part VALUES (?, ?, ?, ?)'].map((table) =>
    db.prepare(`INSERT INTO ${table}`),
  );
  for (const { id, created, info, parts } of opencodeMessages(made)) {
    addMessage?.run(id, made.id, created, created, JSON.stringify(info));
    for (const [at, part] of parts.entries()) addPart?.run(`prt_${id}${at}`, id, made.id, JSON.stringify(part));
  }
  db.exec('COMMIT');
  db.close();
  return path;
}

/** As OpenCode did before it used SQLite. */
export function writeOlderOpencode(home: string, made: Made, title: string): void {
  const storage = join(home, '.local', 'share', 'opencode', 'storage');
  const { id, dir: directory, startMs } = made;
  writeFile(join(storage, 'session', 'global', `${id}.json`), {
    id,
    title,
    directory,
    time: { created: startMs, updated: startMs },
  });
  for (const message of opencodeMessages(made)) {
    writeFile(join(storage, 'message', id, `${message.id}.json`), message.info);
    for (const [at, part] of message.parts.entries())
      writeFile(join(storage, 'part', message.id, `prt_${at}.json`), part);
  }
}
