import { join } from 'node:path';

/** The MCP server makes this file first of all. It tells a slow server from one that a policy keeps from starting. */
export function mcpStartedPath(agentFolder: string): string {
  return join(agentFolder, 'mcp-started');
}

/** The MCP server makes this file once it has sent the agent its tools. It holds the agent's home variables, as JSON. */
export function mcpReadyPath(agentFolder: string): string {
  return join(agentFolder, 'mcp-ready');
}
