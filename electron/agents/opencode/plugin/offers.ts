import { resolve } from 'node:path';
import { Home } from '../../../system/home/home';
import { machineTime } from '../../../system/scheduling';
import { offerAsk } from '../../ask-socket';
import type { Asked, PluginApi } from './api';
import { promptIn } from './prompt';

const PLAN_QUESTION = /^Plan at (.+) is complete\./s;

/** What the core replies with: the arguments of one of OpenCode's two calls, and words to follow an approved plan. */
export interface PluginReply {
  permission?: object;
  question?: object;
  toBuildAgent?: string;
}

/** Offers the core each permission and question of the session on screen, for as long as it is open. */
export class Offers {
  private readonly open = new Map<string, AbortController>();

  constructor(
    private readonly api: PluginApi,
    private readonly address: { home: string; sessionId: string },
  ) {}

  follow(asks: Asked[]): void {
    for (const [id, offer] of this.open) {
      if (asks.some((asked) => asked.id === id)) continue;
      offer.abort();
      this.open.delete(id);
    }
    for (const asked of asks.filter(({ id }) => !this.open.has(id))) {
      const offer = new AbortController();
      this.open.set(asked.id, offer);
      const address = { ...this.address, home: new Home(this.address.home) };
      const offered = { id: asked.id, at: machineTime(), request: this.describe(asked) };
      offerAsk(address, offered, offer.signal, (reply) => this.pass(asked, reply as PluginReply | null)).catch(
        () => {},
      );
    }
  }

  private describe(asked: Asked & { questions?: { question: string }[] }): object {
    const { state } = this.api;
    const call = asked.tool && state.part(asked.tool.messageID).find(({ callID }) => callID === asked.tool?.callID);
    // Any tool can put these words in a question, and must not get a file shown for them.
    const [, plan] = (call?.tool === 'plan_exit' && PLAN_QUESTION.exec(asked.questions?.[0]?.question ?? '')) || [];
    return {
      ...asked,
      toolName: call?.tool,
      input: call?.state?.input,
      planPath: plan && resolve(state.path.worktree, plan),
    };
  }

  private async pass({ id: requestID, sessionID }: Asked, reply: PluginReply | null): Promise<boolean> {
    const { client } = this.api;
    if (!reply) return false;
    const { error } = await (reply.permission
      ? client.permission.reply({ ...reply.permission, requestID })
      : client.question.reply({ ...reply.question, requestID }));
    const prompt = !error && reply.toBuildAgent && promptIn(this.api, sessionID)?.(reply.toBuildAgent);
    return prompt ? !(await client.session.promptAsync({ ...prompt, agent: 'build' })).error : !error;
  }
}
