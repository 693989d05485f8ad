import type { OpenAsk } from '@shared/ask';
import { isBusy } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Session } from '../sessions/session';

/** Markdown's marks would only be noise in one line. */
function withoutMarks(text: string | undefined): string | undefined {
  return text?.replace(/^(#+|[-*>]) |\*\*|`/gm, '');
}

/** What a blocked session waits for: the request that its first card shows. `reported` is the agent's own word for it. */
export function describeWait([ask, ...more]: OpenAsk[], reported: string | undefined): string | undefined {
  if (!ask) return reported;
  const plan = ask.wasSentBack ? 'Changes requested: leave its dialog with Esc' : 'Plan awaits approval';
  return (more.length > 0 ? `1 of ${more.length + 1}: ` : '') + (ask.kind === 'plan' ? plan : ask.title);
}

/** What a session is asking, doing or last said, in one line. Null if it has reported none of these. */
export function activityLineOf({ state, observation, record }: Session, asks: OpenAsk[]): string | null {
  if (record.takenOverBy && !isBusy(state)) return `${record.takenOverBy} took over`;
  const { detail, activity } = observation;
  const lines: Partial<Record<typeof state, string>> = {
    'needs-you': describeWait(asks, detail),
    error: detail,
    working: activity?.todos?.current ?? activity?.doing,
  };
  return cleanTitle(state in lines ? lines[state] : withoutMarks(record.said)) || null;
}
