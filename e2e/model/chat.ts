import { type Call, type Content, callsOf, countParts, type Dialect, openEventStream, textOf } from './dialect';

interface Body {
  model: string;
  tools?: { function?: { name: string } }[];
  messages: { role: string; content: Content; tool_call_id?: string }[];
}

/** Each agent has its own names for the same tools. */
function toolCall(reply: Call, { tools = [] }: Body): [name: string, args: object] {
  const names = tools.map((tool) => tool.function?.name ?? '');
  if ('mcp' in reply) {
    const name = names.find((each) => new RegExp(`recto[-_]+${reply.mcp}$`).test(each));
    return [name ?? `recto_${reply.mcp}`, reply.args ?? {}];
  }
  if ('shell' in reply) return ['bash', { command: reply.shell, description: 'Run a command' }];
  if ('write' in reply) {
    const { write: path, content } = reply;
    if (names.includes('create')) return ['create', { path, file_text: content }];
    return ['write', names.includes('glob') ? { filePath: path, content } : { path, content }];
  }
  if ('patch' in reply) throw new Error('Only Codex takes a patch.');
  return [reply.tool, reply.args];
}

/** The Chat Completions API, as OpenCode, Pi and Copilot use it. */
export const chat: Dialect<Body> = {
  path: '/v1/chat/completions',
  titleReply: 'Scripted title',

  read(body) {
    const fresh = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const said = fresh.filter(({ role }) => role === 'user').map(({ content }) => content);
    return {
      isMain: Boolean(body.tools?.length),
      text: said.map(textOf).join('\n'),
      results: fresh.flatMap(({ tool_call_id: callId, content }) =>
        callId ? [{ callId, text: textOf(content) }] : [],
      ),
      images: countParts(said, 'image_url'),
    };
  },

  async stream(response, reply, callId, body) {
    openEventStream(response);
    const send = (choice: object, usage?: object): void => {
      const chunk = { id: callId, object: 'chat.completion.chunk', model: body.model, usage };
      response.write(`data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, ...choice }] })}\n\n`);
    };
    send({ delta: { role: 'assistant' } });
    await reply.until;
    if ('say' in reply) send({ delta: { content: reply.say } });
    for (const [index, [call, id]] of callsOf(reply, callId).entries()) {
      const [name, args] = toolCall(call, body);
      send({
        delta: { tool_calls: [{ index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] },
      });
    }
    send(
      { delta: {}, finish_reason: 'say' in reply ? 'stop' : 'tool_calls' },
      { prompt_tokens: 12_000, completion_tokens: 500, total_tokens: 12_500 },
    );
    response.write('data: [DONE]\n\n');
  },

  limitError: (resetSeconds) => ({
    headers: { 'retry-after': String(resetSeconds) },
    error: { type: 'rate_limit_error', message: 'Rate limit reached' },
  }),
};
