import { z } from 'zod';
import type { SessionContext } from '../../agents/agent';
import { readReport } from '../../agents/report-file';
import { mcpReadyPath } from '../../exchange/mcp-ready';
import { exists } from '../../system/files/files';
import { watchPath } from '../../system/files/watch';

/** How long after the agent is ready its MCP servers may still be starting. */
const CONNECT_MS = 12_000;

/** Follows whether the agent has connected to our MCP server, and what that saw of it. */
export class ServerWatch {
  isMissing = false;
  /** The home variables that the agent has, where they are not those that we gave it. */
  otherHome: Record<string, string> | undefined;
  private isConnected = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly stopWatching: () => void;

  constructor(
    private readonly context: SessionContext,
    private readonly names: string[],
    private readonly onChange: () => void,
  ) {
    this.stopWatching = watchPath(context.exchange.agentFolder, onChange);
  }

  async refresh(): Promise<void> {
    const path = mcpReadyPath(this.context.exchange.agentFolder);
    if (this.isConnected || !(await exists(path))) return;
    const seen = Object.entries((await readReport(path, z.record(z.string(), z.string()))) ?? {});
    const other = seen.filter(([name, value]) => this.names.includes(name) && value !== this.context.env[name]);
    if (other.length > 0) this.otherHome = Object.fromEntries(other);
    [this.isConnected, this.isMissing] = [true, false];
    this.dispose();
  }

  noteAgentReady(): void {
    if (this.isConnected) return;
    this.timer ??= setTimeout(() => {
      this.isMissing = true;
      this.onChange();
    }, CONNECT_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.stopWatching();
  }
}
