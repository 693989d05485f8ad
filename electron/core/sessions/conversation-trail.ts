import { cleanTitle } from '@shared/titles';
import type { Observation } from '../../agents/agent';
import type { SessionRecord } from './session-record';

const EARLIER_CONVERSATIONS = 8;

/** Notes a conversation that the tab has been in. Gives whether that is news. */
export function rememberConversation(record: SessionRecord, id: string): boolean {
  if (id === record.conversationId || record.earlierConversations.includes(id)) return false;
  record.earlierConversations = [id, ...record.earlierConversations].slice(0, EARLIER_CONVERSATIONS);
  return true;
}

/** Moves the tab to another conversation, or to none, and forgets what described the last. */
export function enterConversation(record: SessionRecord, id: string | undefined): void {
  const left = record.conversationId;
  if (id === left) return;
  Object.assign(record, {
    conversationId: id,
    hasMessages: false,
    forkedFrom: undefined,
    agentTitle: undefined,
    status: {},
    continueAt: undefined,
  });
  record.earlierConversations = record.earlierConversations.filter((each) => each !== id);
  if (left) rememberConversation(record, left);
  record.visits++;
}

/** Keeps what must outlast the agent's process. */
export function recordObservation(record: SessionRecord, { conversation, title, status }: Observation): void {
  if (conversation !== undefined) enterConversation(record, conversation?.id);
  if (conversation) {
    record.hasMessages ||= conversation.hasMessages;
    record.forkedFrom ??= conversation.forkedFrom;
  }
  record.agentTitle = cleanTitle(title) || record.agentTitle;
  record.status = status ?? record.status;
}
