// The part of Pi's extension API that we use.

export interface PiMessage {
  role: string;
  content?: unknown;
  stopReason?: string;
  errorMessage?: string;
  usage?: { cost?: { total?: number } };
  timestamp?: number;
}

export interface PiContext {
  cwd: string;
  model?: { id: string; name?: string };
  thinkingLevel?: string;
  isIdle(): boolean;
  getContextUsage(): { tokens: number | null; contextWindow: number; percent: number | null } | undefined;
  modelRegistry: { hasConfiguredAuth(model: object): boolean };
  sessionManager: {
    getSessionId(): string;
    getSessionName(): string | undefined;
    getHeader(): { parentSession?: string } | null;
    getEntries(): { type: string; message?: PiMessage }[];
  };
}

export interface PiImage {
  type: 'image';
  mimeType: string;
  data: string;
}

interface Events {
  session_start: object;
  session_shutdown: object;
  input: { text: string; images?: PiImage[] };
  before_agent_start: { systemPrompt: string };
  agent_start: object;
  agent_settled: { aborted?: boolean };
  after_provider_response: { status: number; headers: Record<string, string> };
  message_end: { message: PiMessage };
  tool_execution_start: { toolCallId: string; toolName: string; args: unknown };
  tool_execution_end: { toolCallId: string };
  ui_prompt_start: { kind: string; title?: string };
  ui_prompt_end: object;
}

export interface PiApi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: PiContext) => unknown): void;
  registerMcpServer(name: string, config: object): void;
  sendUserMessage(text: string, options: { deliverAs: 'followUp'; expandPromptTemplates?: boolean }): void;
}
