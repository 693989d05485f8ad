import { join } from 'node:path';

/** The MCP server makes this file once the agent has connected to it. It holds the agent's home variables, as JSON. */
export function mcpReadyPath(agentFolder: string): string {
  return join(agentFolder, 'mcp-ready');
}
