import { type Draft, hasWords } from '@shared/answering';
import { answersTo, type FormQuestion } from '@shared/ask';
import type { Fields } from '@shared/page';

/** An answer to an ask cannot be added to later. Undefined if every question has one; words answer a lone question. */
export function describeUnanswered(questions: FormQuestion[], draft: Draft, fields: Fields): string | undefined {
  const [first, ...more] = questions.filter((question) => answersTo(question, fields).length === 0);
  if (!first || (questions.length === 1 && hasWords(draft))) return undefined;
  return more.length > 0 ? `${more.length + 1} questions have no answer.` : `1 question has no answer: ${first.text}`;
}
