import { type Call, type Content, callsOf, type Dialect, inSeconds, openEventStream, textOf } from './dialect';

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: Content;
}

interface Body {
  model: string;
  tools?: unknown[];
  messages: { role: string; content: string | Block[] }[];
}

function quotaHeaders(spent: boolean, resetSeconds = 3600): Record<string, string> {
  const values = {
    status: spent ? 'rejected' : 'allowed',
    reset: inSeconds(resetSeconds),
    'representative-claim': 'five_hour',
    '5h-utilization': spent ? '1.0' : '0.42',
    '5h-reset': inSeconds(resetSeconds),
    '7d-utilization': '0.13',
    '7d-reset': inSeconds(400_000),
  };
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [`anthropic-ratelimit-unified-${key}`, value]),
  );
}

function toolCall(reply: Call): { name: string; input: object } {
  if ('mcp' in reply) return { name: `mcp__recto__${reply.mcp}`, input: reply.args ?? {} };
  if ('shell' in reply) return { name: 'Bash', input: { command: reply.shell, description: 'Run a command' } };
  if ('write' in reply) return { name: 'Write', input: { file_path: reply.write, content: reply.content } };
  if ('patch' in reply) throw new Error('Only Codex takes a patch.');
  return { name: reply.tool, input: reply.args };
}

/** The Messages API, as Claude Code uses it. */
export const messages: Dialect<Body> = {
  path: '/v1/messages',
  titleReply: '{"title":"Scripted title"}',

  read(body) {
    const blocks = body.messages
      .slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
      .flatMap(({ content }): Block[] => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));
    return {
      isMain: Boolean(body.tools?.length),
      text: textOf(blocks),
      results: blocks.flatMap((block) =>
        block.tool_use_id ? [{ callId: block.tool_use_id, text: textOf(block.content) }] : [],
      ),
      images: blocks.filter(({ type }) => type === 'image').length,
    };
  },

  async stream(response, reply, callId, body) {
    const send = openEventStream(response, quotaHeaders(false));
    const usage = { input_tokens: 2000, cache_read_input_tokens: 48_000, output_tokens: 25 };
    send('message_start', {
      message: { id: `msg_${callId}`, type: 'message', role: 'assistant', model: body.model, content: [], usage },
    });
    await reply.until;
    if ('say' in reply) {
      send('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
      send('content_block_delta', { index: 0, delta: { type: 'text_delta', text: reply.say } });
      send('content_block_stop', { index: 0 });
    }
    for (const [index, [call, id]] of callsOf(reply, callId).entries()) {
      const { name, input } = toolCall(call);
      send('content_block_start', { index, content_block: { type: 'tool_use', id, name, input: {} } });
      send('content_block_delta', { index, delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) } });
      send('content_block_stop', { index });
    }
    send('message_delta', { delta: { stop_reason: 'say' in reply ? 'end_turn' : 'tool_use' }, usage });
    send('message_stop', {});
  },

  limitError: (resetSeconds) => ({
    headers: quotaHeaders(true, resetSeconds),
    error: { type: 'rate_limit_error', message: 'Limit reached' },
  }),
};
