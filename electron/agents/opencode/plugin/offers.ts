import { resolve } from 'node:path';
import { Offers } from '../../reporting/offers';
import type { Asked, PluginApi } from './api';
import { promptIn } from './prompt';

const PLAN_QUESTION = /^Plan at (.+) is complete\./s;

/** What the core replies with: the arguments of one of OpenCode's two calls, and words to follow an approved plan. */
export interface PluginReply {
  permission?: object;
  question?: object;
  toBuildAgent?: string;
}

/** The permissions and questions of the session on screen. */
export class OpencodeOffers extends Offers<Asked, PluginReply> {
  constructor(
    private readonly api: PluginApi,
    address: { home: string; sessionId: string },
  ) {
    super(address);
  }

  protected describe(asked: Asked & { questions?: { question: string }[] }): object {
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

  protected async pass({ id: requestID, sessionID }: Asked, reply: PluginReply): Promise<boolean> {
    const { client } = this.api;
    const { error } = await (reply.permission
      ? client.permission.reply({ ...reply.permission, requestID })
      : client.question.reply({ ...reply.question, requestID }));
    const prompt = !error && reply.toBuildAgent && promptIn(this.api, sessionID)?.(reply.toBuildAgent);
    return prompt ? !(await client.session.promptAsync({ ...prompt, agent: 'build' })).error : !error;
  }
}
