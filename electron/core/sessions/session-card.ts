import type { Agent } from '../../agents/agent';
import type { SessionCard } from '../../exchange/exchange';
import { conversationOf } from './conversation-trail';
import type { SessionRecord } from './session-record';

export function cardOf(record: SessionRecord, { homeVariables }: Agent, answeredAt: number | undefined): SessionCard {
  const { agent, conversationId, status } = record;
  return { agent, conversationId, folderId: conversationOf(record).id, status, answeredAt, homeVariables };
}
