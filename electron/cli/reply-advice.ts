import type { Answer } from '@shared/page';

const HOW_TO_REPLY = 'Reply to each comment by its id, with report_work or `webpane report`.';
const ABOUT_SUGGESTIONS =
  'A suggestion is the code that the user wants in place of the quote; an empty one removes it.';

/** An answer as an agent is handed it. The advice is a key, so that the whole stays JSON. */
export function withAdvice(answer: Answer): Answer & { howToReply?: string } {
  const comments = answer.comments.filter(({ id, text, suggestion }) => id && (text || suggestion !== undefined));
  if (comments.length === 0) return answer;
  const hasSuggestion = comments.some(({ suggestion }) => suggestion !== undefined);
  return { ...answer, howToReply: hasSuggestion ? `${HOW_TO_REPLY} ${ABOUT_SUGGESTIONS}` : HOW_TO_REPLY };
}
