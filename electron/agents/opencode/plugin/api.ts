// The part of OpenCode's TUI plugin API that we use.

interface SessionInfo {
  id: string;
  parentID?: string;
  title: string;
  directory?: string;
  cost?: number;
  time: { created: number };
}

interface Message {
  id: string;
  role: 'user' | 'assistant';
  agent?: string;
  /** On a user message. */
  model?: { providerID: string; modelID: string; variant?: string };
  providerID?: string;
  modelID?: string;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
  time: { created: number; completed?: number };
}

export interface Failure {
  name: string;
  data?: { message?: string; statusCode?: number; responseHeaders?: Record<string, string> };
}

export interface SessionStatus {
  type: 'idle' | 'busy' | 'retry';
  message?: string;
  next?: number;
}

/** A permission or question. The rest of it is for the core to read. */
export interface Asked {
  id: string;
  sessionID: string;
  tool?: { messageID: string; callID: string };
  metadata?: { filepath?: string; files?: { filePath: string }[] };
  /** Added by us: how each file that it would edit stood when it asked. */
  stamps?: Record<string, string>;
}

export interface Part {
  id: string;
  sessionID: string;
  type: string;
  text?: string;
  callID?: string;
  tool?: string;
  state?: { status?: string; input?: unknown };
}

interface Events {
  'session.status': { sessionID: string; status: SessionStatus };
  'session.error': { sessionID?: string; error?: Failure };
  'permission.asked': Asked & { permission: string; patterns?: string[] };
  'permission.replied': { requestID: string };
  'question.asked': Asked & { questions?: { question: string }[] };
  'question.replied': { requestID: string };
  'question.rejected': { requestID: string };
  'message.part.updated': { part: Part };
}

type Call = (request: object) => Promise<{ error?: unknown }>;

export interface PluginApi {
  route: { current: { name: string; params?: { sessionID?: string } } };
  ui: { dialog: { open: boolean } };
  event: { on<Name extends keyof Events>(name: Name, handler: (event: { properties: Events[Name] }) => void): void };
  renderer: {
    currentFocusedEditor: { plainText: string } | null;
    keyInput: { processPaste(bytes: Uint8Array): void };
  };
  state: {
    ready: boolean;
    provider: { id: string; models: Record<string, { name?: string; limit?: { context?: number } }> }[];
    path: { worktree: string };
    part(messageId: string): Part[];
    session: {
      get(id: string): SessionInfo | undefined;
      messages(id: string): Message[];
      todo?(id: string): { content: string; status: string }[];
    };
  };
  client: {
    session: { promptAsync: Call };
    permission: { reply: Call };
    question: { reply: Call };
    tui: { appendPrompt: Call; submitPrompt: Call };
  };
}
