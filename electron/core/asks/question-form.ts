// An agent's questions as a page, and that page's fields as answers.
import type { OpenAsk } from '@shared/ask';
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

/** The question itself, so that the stored answer reads without the page. */
function fieldNames(questions: Question[]): { chosen: string; other: string }[] {
  return questions.map(({ text }, at) => {
    const words = text.replace(/\s+/g, ' ').trim() || 'Question';
    const isRepeated = questions.findIndex((each) => each.text === text) < at;
    const chosen = isRepeated ? `${words} (${at + 1})` : words;
    return { chosen, other: `${chosen} (other)` };
  });
}

/** The page has no `<form>`, and so no way to be sent from inside the frame. */
export function questionPage(questions: Question[]): string {
  const names = fieldNames(questions);
  const fieldsets = questions.map(({ header, text, options, isMultiple, takesOther }, at) => {
    const [chosen, other] = [names[at]?.chosen, names[at]?.other].map((name) => escapeHtml(name ?? ''));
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

/** Undefined unless one click or one line answers these. */
export function shortFormOf(questions: Question[] = []): OpenAsk['short'] {
  const [[question, ...more], [names]] = [questions, fieldNames(questions)];
  if (!question || !names || more.length > 0 || question.isMultiple) return undefined;
  return { field: names.chosen, otherField: question.takesOther ? names.other : undefined, options: question.options };
}

/** Throws if a question that takes only its options has none chosen. */
export function answersIn(fields: Fields, questions: Question[]): string[][] {
  const given = new Map(Object.entries(fields));
  return fieldNames(questions).map(({ chosen, other }, at) => {
    const answers = [given.get(chosen) ?? [], given.get(other) ?? []].flat().filter((text) => text.trim());
    if (answers.length === 0 && !questions[at]?.takesOther) throw new Refusal(`Choose an answer to "${chosen}".`);
    return answers;
  });
}
