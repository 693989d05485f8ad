import type { ConversationRef } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import type { Observation } from '../../agents/observation';
import { pendingConversationId } from '../../exchange/exchange';
import type { SessionRecord } from './session-record';

const EARLIER_CONVERSATIONS = 8;

/** The record with a conversation that the session has been in. */
export function withEarlierConversation(record: SessionRecord, id: string | undefined): SessionRecord {
  if (!id || id === record.conversationId || record.earlierConversations.includes(id)) return record;
  return { ...record, earlierConversations: [id, ...record.earlierConversations].slice(0, EARLIER_CONVERSATIONS) };
}

/** The record in another conversation, or in none, without what described the last. */
export function inConversation(record: SessionRecord, id: string | undefined): SessionRecord {
  if (id === record.conversationId) return record;
  const entered: SessionRecord = {
    ...record,
    conversationId: id,
    earlierConversations: record.earlierConversations.filter((each) => each !== id),
    visits: record.visits + 1,
    hasMessages: false,
    forkedFrom: undefined,
    agentTitle: undefined,
    said: undefined,
    status: {},
    continueAt: undefined,
    moved: undefined,
  };
  return withEarlierConversation(entered, record.conversationId);
}

/** The record with those of the agent's reports that must outlast its process. */
export function withObservation(
  given: SessionRecord,
  { conversation, title, dir, status, activity }: Observation,
): SessionRecord {
  const record = conversation === undefined ? given : inConversation(given, conversation?.id);
  return {
    ...record,
    hasMessages: record.hasMessages || Boolean(conversation?.hasMessages),
    forkedFrom: record.forkedFrom ?? conversation?.forkedFrom,
    agentTitle: cleanTitle(title) || record.agentTitle,
    workingDir: dir === record.dir ? undefined : (dir ?? record.workingDir),
    said: activity?.said || record.said,
    status: status ?? record.status,
  };
}

/** The conversation that its pages go to now; a stand-in until the agent names one. */
export function conversationOf({ agent, id, conversationId }: SessionRecord): ConversationRef {
  return { agent, id: conversationId ?? pendingConversationId(id) };
}
