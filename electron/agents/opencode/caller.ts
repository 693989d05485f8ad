import { readJson } from '../../system/files/files';
import { waitForFiles } from '../../system/files/watch';
import type { CallerRule } from '../caller-rule';
import { Report, reportPath } from '../reporting/report';

/** The plugin hears of a tool call a moment after the call has begun. */
const REPORT_LAG_MS = 2000;

export const opencodeCaller: CallerRule = {
  marker: 'OPENCODE_PID',
  async identify({ exchange, card, env, mcpMeta }) {
    const report = await readJson(reportPath(exchange), Report);
    if (!report) return { conversationId: card.conversationId, isOwn: true };
    // A nested OpenCode inherits our configuration, MCP server included, but names its own process here.
    if (env.OPENCODE_PID && env.OPENCODE_PID !== String(report.pid)) return { isOwn: false, isNested: true };
    const findCall = async (): Promise<{ subagentId?: string } | undefined> => {
      const calls = (await readJson(reportPath(exchange), Report))?.calls;
      return calls ? calls.findLast(({ isMcp }) => isMcp === Boolean(mcpMeta)) : {};
    };
    const call =
      report.calls && (await waitForFiles([exchange.agentFolder], findCall, AbortSignal.timeout(REPORT_LAG_MS)));
    return { conversationId: report.actingId ?? report.sessionId, isOwn: true, subagentId: call?.subagentId };
  },
};
