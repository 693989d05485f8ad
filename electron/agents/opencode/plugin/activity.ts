import { stampOfFile } from '../../ask-edit';
import type { Report } from '../../reporting/report';
import type { Asked, Failure, Part, PluginApi, SessionStatus } from './api';

const LIMIT_WORDS = /rate.?limit|usage limit|quota|limit (reached|exceeded)/i;
/** A shorter wait before a retry is a hiccup, not a limit. */
const LONG_RETRY_MS = 60_000;

type State = Pick<Report, 'state' | 'detail' | 'limit' | 'wasInterrupted'>;

/** A server's wait can be past any date, and `toISOString` would throw. */
function isoTime(ms: number): string | undefined {
  return new Date(ms).toJSON() ?? undefined;
}

function withStamps(asked: Asked): Asked {
  const { filepath, files } = asked.metadata ?? {};
  const paths = Array.isArray(files) ? files.map(({ filePath }) => filePath) : filepath ? [filepath] : [];
  return { ...asked, stamps: Object.fromEntries(paths.map((path) => [path, stampOfFile(path)])) };
}

/** Keeps track of what each session in this process is doing, from OpenCode's events. */
export class Activity {
  turns = 0;
  private readonly statuses = new Map<string, SessionStatus>();
  private readonly failures = new Map<string, { failure: Failure; at: number }>();
  /** The status stays "busy" under a dialog, and a subagent's dialog carries the subagent's id. */
  private readonly questions = new Map<string, { asked: Asked; text: string }>();
  /** The running calls of our MCP tools, and of the shell. */
  private readonly running = new Map<string, Part>();
  private lastToolUser: string | undefined;

  constructor(
    private readonly api: PluginApi,
    onChange: () => void,
  ) {
    const on: PluginApi['event']['on'] = (name, handler) =>
      api.event.on(name, (event) => {
        handler(event);
        onChange();
      });
    on('session.status', ({ properties }) => this.noteStatus(properties.sessionID, properties.status));
    on('session.error', ({ properties: { sessionID, error } }) => {
      if (sessionID && error) this.failures.set(sessionID, { failure: error, at: Date.now() });
    });
    on('permission.asked', ({ properties: asked }) => {
      this.questions.set(asked.id, {
        asked: withStamps(asked),
        text: `Approve ${asked.permission}: ${asked.patterns?.join(', ') ?? ''}`,
      });
    });
    on('question.asked', ({ properties: asked }) => {
      this.questions.set(asked.id, { asked, text: asked.questions?.[0]?.question ?? 'Has a question' });
    });
    for (const name of ['permission.replied', 'question.replied', 'question.rejected'] as const) {
      on(name, ({ properties }) => this.questions.delete(properties.requestID));
    }
    api.event.on('message.part.updated', ({ properties: { part } }) => {
      if (part.type !== 'tool') return;
      const runningBefore = this.running.size;
      if (part.state?.status === 'running' && /^(recto_|bash$)/.test(part.tool ?? '')) this.running.set(part.id, part);
      else this.running.delete(part.id);
      if (part.sessionID === this.lastToolUser && this.running.size === runningBefore) return;
      this.lastToolUser = part.sessionID;
      onChange();
    });
  }

  rootOf(sessionId: string): string {
    const parent = this.api.state.session.get(sessionId)?.parentID;
    return parent ? this.rootOf(parent) : sessionId;
  }

  get actingRoot(): string | undefined {
    return this.lastToolUser && this.statuses.has(this.lastToolUser) ? this.rootOf(this.lastToolUser) : undefined;
  }

  get calls(): Report['calls'] {
    const isSubagent = (id: string): boolean => this.rootOf(id) !== id;
    if (![...this.statuses.keys()].some(isSubagent)) return undefined;
    const namesWebpane = ({ state }: Part): number => Number(/webpane/i.test(JSON.stringify(state?.input)));
    return [...this.running.values()]
      .sort((a, b) => namesWebpane(a) - namesWebpane(b))
      .map(({ tool, sessionID }) => ({
        isMcp: tool !== 'bash',
        subagentId: isSubagent(sessionID) ? sessionID : undefined,
      }));
  }

  questionsIn(root: string | undefined): { asked: Asked; text: string }[] {
    return [...this.questions.values()].filter(({ asked }) => this.rootOf(asked.sessionID) === root);
  }

  stateOf(root: string | undefined): State {
    if (!root) return { state: 'idle' };
    const [question] = this.questionsIn(root);
    if (question) return { state: 'needs-you', detail: question.text };

    const status = this.statuses.get(root);
    if (status?.next && LIMIT_WORDS.test(status.message ?? '') && status.next - Date.now() > LONG_RETRY_MS) {
      return { state: 'error', detail: status.message, limit: { retriesAt: isoTime(status.next) } };
    }
    if (status || [...this.statuses.keys()].some((id) => this.rootOf(id) === root)) return { state: 'working' };

    const failed = this.failures.get(root);
    if (!failed) return { state: 'idle' };
    if (failed.failure.name === 'MessageAbortedError') return { state: 'idle', wasInterrupted: true };
    const { message = failed.failure.name, statusCode, responseHeaders } = failed.failure.data ?? {};
    const waitSeconds = Number(responseHeaders?.['retry-after']);
    const resetsAt = waitSeconds ? isoTime(failed.at + waitSeconds * 1000) : undefined;
    return { state: 'error', detail: message, limit: statusCode === 429 ? { resetsAt } : undefined };
  }

  private noteStatus(sessionId: string, status: SessionStatus): void {
    if (status.type !== 'idle') {
      if (!this.statuses.has(sessionId)) this.failures.delete(sessionId);
      this.statuses.set(sessionId, status);
      return;
    }
    if (this.statuses.delete(sessionId) && this.rootOf(sessionId) === sessionId) this.turns++;
    for (const [id, { asked }] of this.questions) if (asked.sessionID === sessionId) this.questions.delete(id);
  }
}
