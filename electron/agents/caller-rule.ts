import type { Exchange, SessionCard } from '../exchange/exchange';

/** The `webpane` process that an agent has started. */
export type CallingProcess = Pick<NodeJS.Process, 'pid' | 'env'>;

export interface CallContext extends CallingProcess {
  exchange: Exchange;
  card: SessionCard;
  /** An MCP call's `_meta`; absent for a command. */
  mcpMeta?: Record<string, unknown>;
}

export interface Caller {
  conversationId?: string;
  /** The agent vouches that this is a conversation of the tab itself. */
  isOwn: boolean;
  /** Another agent CLI, started from inside the session. It may publish, but takes no answers. */
  isNested?: boolean;
  /** Set for a subagent. It sees only the answers to its own pages, and those stay due for the main conversation. */
  subagentId?: string;
}

export interface CallerRule {
  /** A variable that this agent gives the commands that it runs. */
  marker: string;
  identify(context: CallContext): Promise<Caller>;
}
