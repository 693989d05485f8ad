import { wordsWithSuggestion } from '@shared/answering';
import { PLAN_ACTIONS } from '@shared/ask';
import { Refusal } from '@shared/errors';
import type { AnswerContent } from '@shared/page';
import type { Ask, Verdict } from '../../agents/ask';
import { answersIn } from './question-form';

/** The user's comments and reply, for an agent's own channel, which takes text alone. */
function wordsOf({ comments, text, images }: AnswerContent): string {
  const remarks = comments
    .filter(({ image }) => !image)
    .map(
      (comment) =>
        `${comment.quote.replace(/^/gm, '> ')}\n${wordsWithSuggestion(comment)}\n(comment id: ${comment.id})`,
    );
  const advice = remarks.length > 0 ? 'Reply to each comment by its id, with report_work.' : '';
  const pointer = images?.length ? 'The user attached images. Call get_answers now to see them.' : '';
  return [...remarks, text.trim(), advice, pointer].filter(Boolean).join('\n\n');
}

/** What an answer to an ask's page tells the agent. Throws if it does not answer the ask. */
export function verdictOf({ questions, choices = [] }: Ask, content: AnswerContent): Verdict {
  const words = wordsOf(content);
  if (questions) {
    const answers = answersIn(content.fields, questions);
    if (!words && answers.flat().length === 0) throw new Refusal('Choose or write an answer first.');
    return { type: 'answers', answers, words };
  }
  if (content.action === PLAN_ACTIONS.requestChanges)
    return { type: 'no', words: `The user read the plan and asks for changes.\n\n${words}`.trim() };
  const choice = choices.find(({ id }) => id === content.fields.mode);
  if (content.action !== PLAN_ACTIONS.approve || !choice) throw new Refusal('The agent does not offer that.');
  const heading = '## The user approved the plan with these comments';
  return { type: 'yes', choice: choice.id, words: words && `${heading}\n\n${words}` };
}
