// An agent's questions as a page, and that page's fields as answers.
import { answersTo, type FormQuestion } from '@shared/ask';
import { Refusal } from '@shared/errors';
import type { Fields } from '@shared/page';
import type { Question } from '../../agents/ask';
import { escapeHtml } from '../../formats/escape';

const STYLE = `<style>
legend small, label small { display: block }
legend small { font-weight: 400 }
label small { margin-left: 23px }
legend, label small { white-space: pre-wrap }
</style>`;

/** A field is named by the question itself, so that the stored answer reads without the page. */
export function formOf(questions: Question[]): FormQuestion[] {
  return questions.map(({ text, options, isMultiple, takesOther }, at) => {
    const words = text.replace(/\s+/g, ' ').trim() || 'Question';
    const isRepeated = questions.findIndex((each) => each.text === text) < at;
    const field = isRepeated ? `${words} (${at + 1})` : words;
    return { text, options, isMultiple, field, otherField: takesOther ? `${field} (other)` : undefined };
  });
}

/** The page has no `<form>`, and so no way to be sent from inside the frame. */
export function questionPage(questions: Question[]): string {
  const names = formOf(questions);
  const fieldsets = questions.map(({ header, text, options, isMultiple, takesOther }, at) => {
    const [chosen, other] = [names[at]?.field, names[at]?.otherField].map((name) => escapeHtml(name ?? ''));
    const small = (words: string | undefined): string => (words ? `<small>${escapeHtml(words)}</small>` : '');
    const choice = (value: string, label: string): string =>
      `<label><input type="${isMultiple ? 'checkbox' : 'radio'}" name="${chosen}" value="${escapeHtml(value)}"> ${label}</label>`;
    return [
      `<fieldset><legend>${small(header)}${escapeHtml(text)}</legend>`,
      ...options.map(({ label, description }) => choice(label, escapeHtml(label) + small(description))),
      // Without it, an option that was chosen by mistake could not be taken back.
      takesOther && !isMultiple && options.length > 0 ? choice('', 'None of these') : '',
      takesOther ? `<input name="${other}" aria-label="Other" placeholder="Other">` : '',
      '</fieldset>',
    ].join('\n');
  });
  return [...fieldsets, STYLE].join('\n');
}

/** Throws if a question that takes only its options has none chosen. */
export function answersIn(fields: Fields, questions: Question[]): string[][] {
  return formOf(questions).map((question) => {
    const answers = answersTo(question, fields);
    if (answers.length === 0 && !question.otherField) throw new Refusal(`Choose an answer to "${question.field}".`);
    return answers;
  });
}
