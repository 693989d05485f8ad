import { formatBytes, LIMITS } from '@shared/limits';
import type { Answer } from '@shared/page';
import type { AnswerMark } from './conversation-files';

/** Throws a refusal that names the limit. `earlier` are the answers already sent to the same page. */
export function checkAnswerLimits(answer: Answer, earlier: AnswerMark[]): void {
  const fields = Object.entries(answer.fields);
  if (fields.length > LIMITS.answerFields) {
    throw new Error(`This answer has ${fields.length} fields, over the limit of ${LIMITS.answerFields}.`);
  }
  for (const [name, value] of fields) {
    const longest = Math.max(0, ...[value].flat().map((text) => [...text].length));
    if (longest > LIMITS.fieldCharacters) {
      const [length, limit] = [longest, LIMITS.fieldCharacters].map((count) => count.toLocaleString('en'));
      throw new Error(`The field "${name}" has ${length} characters, over the limit of ${limit}.`);
    }
  }
  const bytes = Buffer.byteLength(JSON.stringify(answer));
  if (bytes > LIMITS.answerBytes) {
    throw new Error(`This answer is ${formatBytes(bytes)}, over the limit of ${formatBytes(LIMITS.answerBytes)}.`);
  }
  if (earlier.filter(({ revision }) => revision === answer.revision).length >= LIMITS.answersPerRevision) {
    throw new Error(`This page already has ${LIMITS.answersPerRevision} answers, the limit for one revision.`);
  }
}
