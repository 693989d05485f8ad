import type { Activity } from '@shared/session';
import { describeCall, openingOf, progressOf } from '../../activity';
import type { PluginApi } from './api';

/** What a session is doing and what it last said. */
export function doingsOf({ state }: PluginApi, sessionId: string): Activity {
  const replies = state.session.messages(sessionId).filter(({ role }) => role === 'assistant');
  const wordsOf = ({ id }: { id: string }): string | undefined =>
    state.part(id).findLast(({ type, text }) => type === 'text' && text?.trim())?.text;
  const spoken = replies.findLast(wordsOf);
  const call = state.part(replies.at(-1)?.id ?? '').findLast((part) => part.state?.status === 'running');
  const todos = state.session.todo?.(sessionId) ?? [];
  return {
    doing: call?.tool && describeCall(call.tool, call.state?.input),
    said: spoken && openingOf(wordsOf(spoken) ?? ''),
    todos: progressOf(todos.map(({ content, status }) => ({ text: content, status }))),
  };
}
