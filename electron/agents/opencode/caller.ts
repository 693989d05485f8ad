import { readJson } from '../../system/files/files';
import type { CallerRule } from '../caller-rule';
import { Report, reportPath } from './report';

export const opencodeCaller: CallerRule = {
  marker: 'OPENCODE_PID',
  async identify({ exchange, card, env }) {
    const report = await readJson(reportPath(exchange), Report);
    if (!report) return { conversationId: card.conversationId, isOwn: true };
    // A nested OpenCode inherits our configuration, MCP server included, but names its own process here.
    if (env.OPENCODE_PID && env.OPENCODE_PID !== String(report.pid)) return { isOwn: false, isNested: true };
    return { conversationId: report.actingId ?? report.sessionId, isOwn: true };
  },
};
