import type { OpenAsk } from '@shared/ask';
import { isBusy } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Session } from '../sessions/session';

/** Markdown's marks would only be noise in one line. */
function withoutMarks(text: string | undefined): string | undefined {
  return text?.replace(/^(#+|[-*>]) |\*\*|`/gm, '');
}

/** What a session is asking, doing or last said, in one line. Null if it has reported none of these. */
export function activityLineOf({ state, observation, record }: Session, [ask]: OpenAsk[]): string | null {
  if (record.takenOverBy && !isBusy(state)) return `${record.takenOverBy} took over`;
  const { detail, activity } = observation;
  const lines: Partial<Record<typeof state, string>> = {
    'needs-you':
      ask?.kind === 'plan' ? 'Plan awaits approval' : ask?.kind === 'question' ? ask.title : (detail ?? ask?.title),
    error: detail,
    working: activity?.todos?.current ?? activity?.doing,
  };
  return cleanTitle(state in lines ? lines[state] : withoutMarks(record.said)) || null;
}
