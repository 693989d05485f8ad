// The part of Copilot's extension SDK that we use. Copilot supplies the module.

const SDK = '@github/copilot-sdk/extension';

export interface SessionEvent {
  type: string;
  /** Set for a subagent's. */
  agentId?: string;
  data: Record<string, unknown>;
}

type Answer = (reply: object) => Promise<{ success: boolean }>;

export interface CopilotSession {
  sessionId: string;
  on(listener: (event: SessionEvent) => void): unknown;
  send(message: { prompt: string; attachments?: { type: 'file'; path: string }[] }): Promise<unknown>;
  rpc: {
    metadata: {
      snapshot(): Promise<{ workspacePath: string | null; workingDirectory: string; summary?: string }>;
      isProcessing(): Promise<{ processing: boolean }>;
    };
    model: { getCurrent(): Promise<{ modelId?: string; reasoningEffort?: string }> };
    ui: { handlePendingElicitation: Answer; handlePendingExitPlanMode: Answer };
    permissions: {
      pendingRequests(): Promise<{ items: { requestId: string; request: Record<string, unknown> }[] }>;
      handlePendingPermissionRequest: Answer;
    };
  };
}

export async function joinSession(config: object): Promise<CopilotSession> {
  return (await import(/* @vite-ignore */ SDK)).joinSession(config);
}
