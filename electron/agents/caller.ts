import type { SessionCard } from '../exchange/exchange';
import type { CallContext, Caller, CallerRule } from './caller-rule';
import { claudeCaller } from './claude/caller';
import { codexCaller } from './codex/caller';
import { opencodeCaller } from './opencode/caller';
import { callerByVariable } from './reporting/caller';

const RULES = new Map<string, CallerRule>([
  ['claude', claudeCaller],
  ['codex', codexCaller],
  ['opencode', opencodeCaller],
  ['pi', callerByVariable('PI_SESSION_ID')],
  ['copilot', callerByVariable('COPILOT_AGENT_SESSION_ID')],
]);

/** Which conversation `webpane` or the MCP server is being called from, right now. */
export async function identifyCaller(context: CallContext): Promise<Caller> {
  const rule = RULES.get(context.card.agent);
  if (!rule) return { conversationId: context.card.folderId, isOwn: true };
  // A session starts with none of the markers, so another agent's can only come from a nested one.
  const isNested = [...RULES.values()].some((other) => other !== rule && context.env[other.marker]);
  return isNested ? { isOwn: false, isNested } : rule.identify(context);
}

/** Whether the session's agent shortens long command output before its model reads it. */
export function cutsLongOutput(card: SessionCard): boolean {
  return RULES.has(card.agent);
}
