import {
  type Call,
  type Content,
  callsOf,
  countParts,
  type Dialect,
  inSeconds,
  openEventStream,
  textOf,
} from './dialect';

interface Item {
  type?: string;
  role?: string;
  content?: Content;
  call_id?: string;
  output?: Content;
}

interface Body {
  input: Item[];
  text?: { format?: unknown };
}

function quotaHeaders(usedPercent: number, resetSeconds = 3600): Record<string, string> {
  return {
    'x-codex-primary-used-percent': String(usedPercent),
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': inSeconds(resetSeconds),
    'x-codex-secondary-used-percent': '13',
    'x-codex-secondary-window-minutes': '10080',
    'x-codex-secondary-reset-at': inSeconds(400_000),
  };
}

function commandCode({ shell, ask, waits }: Call & { shell: string }): string {
  const escalation = ask ? { sandbox_permissions: 'require_escalated', justification: 'A test asks' } : {};
  return `tools.exec_command(${JSON.stringify({ cmd: shell, ...escalation, ...(waits && { yield_time_ms: 30_000 }) })})`;
}

/** Codex runs its scripts one after another, so commands run together only from one script. */
function callItems(reply: Reply, callId: string): object[] {
  if (!('together' in reply) || !reply.together.every((call) => 'shell' in call))
    return callsOf(reply, callId).map((call) => callItem(...call));
  const input = `// @exec: {"yield_time_ms": 60000}\nawait Promise.allSettled([${reply.together.map(commandCode)}])`;
  return [{ type: 'custom_tool_call', call_id: callId, name: 'exec', input }];
}

function callItem(reply: Call, callId: string): object {
  if ('shell' in reply) {
    // Current models have no shell tool of their own: they write JavaScript that calls one.
    const command = `text((await ${commandCode(reply)}).output)`;
    const input = reply.waits ? `// @exec: {"yield_time_ms": 60000}\n${command}` : command;
    return { type: 'custom_tool_call', call_id: callId, name: 'exec', input };
  }
  if ('tool' in reply && reply.tool === 'update_plan') {
    const input = `await tools.update_plan(${JSON.stringify(reply.args).replace(/"(\w+)":/g, '$1: ')})`;
    return { type: 'custom_tool_call', call_id: callId, name: 'exec', input };
  }
  if ('write' in reply)
    return callItem({ patch: `*** Add File: ${reply.write}\n${reply.content.replace(/^/gm, '+')}` }, callId);
  if ('patch' in reply) {
    const patch = `*** Begin Patch\n${reply.patch}\n*** End Patch`;
    const input = `text(await tools.apply_patch(${JSON.stringify(patch)}))`;
    return { type: 'custom_tool_call', call_id: callId, name: 'exec', input };
  }
  const name =
    'mcp' in reply ? { namespace: 'mcp__recto', name: reply.mcp } : { name: reply.tool, namespace: reply.namespace };
  return { type: 'function_call', call_id: callId, ...name, arguments: JSON.stringify(reply.args ?? {}) };
}

/** The Responses API, as Codex uses it. */
export const responses: Dialect<Body> = {
  path: '/v1/responses',
  titleReply: '{"title":"Scripted title"}',

  read(body) {
    const isOurs = (item: Item): boolean => item.role === 'assistant' || Boolean(item.type?.endsWith('_call'));
    const items = body.input.slice(body.input.findLastIndex(isOurs) + 1);
    const said = items.filter(({ role }) => role === 'user').map(({ content }) => content);
    return {
      isMain: !body.text?.format,
      // A subagent gets its task as a message from its parent.
      text: [
        ...said.map(textOf),
        ...items.filter(({ type }) => type === 'agent_message').map((item) => JSON.stringify(item)),
      ].join('\n'),
      results: items.flatMap((item) => (item.call_id ? [{ callId: item.call_id, text: textOf(item.output) }] : [])),
      images: countParts(said, 'input_image'),
    };
  },

  async stream(response, reply, callId) {
    const send = openEventStream(response, quotaHeaders(42));
    const id = `resp_${callId}`;
    send('response.created', { response: { id } });
    await reply.until;
    if ('say' in reply) {
      const content = [{ type: 'output_text', text: reply.say }];
      send('response.output_item.done', { item: { type: 'message', role: 'assistant', id: `msg_${callId}`, content } });
    }
    for (const item of callItems(reply, callId)) send('response.output_item.done', { item });
    const usage = {
      input_tokens: 60_000,
      input_tokens_details: { cached_tokens: 1000 },
      output_tokens: 500,
      output_tokens_details: { reasoning_tokens: 100 },
      total_tokens: 60_500,
    };
    send('response.completed', { response: { id, usage } });
  },

  limitError: (resetSeconds) => ({
    headers: quotaHeaders(100, resetSeconds),
    error: { type: 'usage_limit_reached', message: 'Limit reached', resets_at: Number(inSeconds(resetSeconds)) },
  }),
};
