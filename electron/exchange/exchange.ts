import { join } from 'node:path';
import { Id } from '@shared/ids';
import { Status } from '@shared/session';
import { z } from 'zod';
import type { Home } from '../system/home/home';

/** What the app tells the programs inside a session about it. It is rewritten for each answer, which wakes waiters. */
export const SessionCard = z.object({
  agent: Id,
  conversationId: Id.optional(),
  /** The conversation that its pages go to now, or the stand-in. */
  folderId: Id,
  status: Status,
  answeredAt: z.number().optional(),
  /** The variables that the MCP server is to report. */
  homeVariables: z.array(z.string()).optional(),
});
export type SessionCard = z.infer<typeof SessionCard>;

/** The stand-in conversation for a session's pages until its agent names the real one. */
export function pendingConversationId(sessionId: string): string {
  return `pending-${sessionId}`;
}

/** The folders through which one session and the app reach each other. */
export class Exchange {
  readonly root: string;

  constructor(
    readonly home: Home,
    readonly sessionId: string,
    /** Under the system's temporary folder: a sandboxed command can write nowhere else. */
    readonly dropFolder: string,
  ) {
    this.root = home.path('exchange', Id.parse(sessionId));
  }

  /** Undefined outside a session. */
  static fromEnvironment(home: Home, env: NodeJS.ProcessEnv): Exchange | undefined {
    const id = Id.safeParse(env.RECTO_SESSION).data;
    return id && env.RECTO_DROP ? new Exchange(home, id, env.RECTO_DROP) : undefined;
  }

  get variables(): Record<string, string> {
    return {
      RECTO_HOME: this.home.root,
      RECTO_SESSION: this.sessionId,
      RECTO_DROP: this.dropFolder,
      RECTO_WEBPANE: this.home.launcher('webpane'),
    };
  }

  get card(): string {
    return join(this.root, 'session.json');
  }

  /** The tab as it was launched, from which it is rebuilt if sessions.json is lost while it runs. */
  get record(): string {
    return join(this.root, 'record.json');
  }

  /** The message that the agent was started on. */
  get prompt(): string {
    return join(this.root, 'prompt.txt');
  }

  get requests(): string {
    return join(this.root, 'requests');
  }

  get replies(): string {
    return join(this.root, 'replies');
  }

  get signals(): string {
    return join(this.root, 'signals.json');
  }

  /** For an adapter and its hooks or plugin. It is emptied at each launch. */
  get agentFolder(): string {
    return join(this.root, 'agent');
  }
}
