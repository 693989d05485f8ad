// Drafts a commit's message from an agent's report or a task's prompt.
import type { Reported } from './reported-message';

const SUBJECT_CHARACTERS = 72;
/** A shorter opening, such as "Hi!" or "Please,", would not say what the work is. */
const SHORTEST_SUBJECT = 16;

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?](?=\s|$)|[。！？]/gi;
const CLAUSE_END = /[,;:](?=\s)|[，；：、]|\s[-–—](?=\s)|(?=\s(?:and|but|so|because|which|while|when|unless|then)\s)/g;
/** A subject does not stop at a word that only leads to the next. */
const WORD_END = /(?<!\s(?:an?|the|and|or|of|to|in|on|at|by|for|from|with|that|is))(?<=\S)(?=\s)/gi;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function endsOf(pattern: RegExp, line: string): number[] {
  return [...line.matchAll(pattern)].map(({ index, 0: mark }) => index + mark.length);
}

function unspacedWordEnds(line: string): number[] {
  return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(line)]
    .filter(({ segment }) => UNSPACED_SCRIPT.test(segment))
    .map(({ index, segment }) => index + segment.length);
}

function withoutLastMark(text: string): string {
  return text.replace(/(?:(?<!\.)[.,;:。，；：、]|\s[-–—])$/, '').trimEnd();
}

/** Where the subject ends in the prompt's first line. Undefined if not even its first word fits. */
function endOfSubject(line: string): number | undefined {
  // What follows the longest subject tells whether a word ends there.
  const opening = line.slice(0, SUBJECT_CHARACTERS * 2);
  const lengthAt = (end: number): number => withoutLastMark(opening.slice(0, end)).length;
  const fits = (end: number): boolean => lengthAt(end) <= SUBJECT_CHARACTERS;
  const saysEnough = (end: number): boolean => fits(end) && lengthAt(end) >= SHORTEST_SUBJECT;
  if (fits(line.length)) return line.length;
  const words = [...endsOf(WORD_END, opening), ...unspacedWordEnds(opening)].sort((a, b) => a - b);
  return (
    endsOf(SENTENCE_END, opening).find(saysEnough) ??
    endsOf(CLAUSE_END, opening).findLast(saysEnough) ??
    words.findLast(fits)
  );
}

/** No word of the prompt is cut or lost. `otherSubject` serves if the prompt opens with, say, a long address. */
export function draftMessage(prompt: string, otherSubject: string): string {
  const text = prompt.trim().replace(/^#+ +/, '');
  const [line = ''] = text.split(/[\r\n]/, 1);
  const end = endOfSubject(line.trimEnd());
  const subject = end === undefined ? otherSubject.slice(0, SUBJECT_CHARACTERS) : withoutLastMark(line.slice(0, end));
  return [subject, text.slice(end).trim()].filter(Boolean).join('\n\n');
}

function subjectOf(message: string): string {
  return message.split('\n', 1)[0] ?? '';
}

/** Empty if nothing was reported. With no title, the subject is that of `otherMessage`, or else the summary's opening. */
export function draftReportedMessage({ title, summary = '' }: Reported = {}, otherMessage: string): string {
  if (!title && !summary) return '';
  const subject = title ?? subjectOf(otherMessage);
  return subject ? [subject, summary].filter(Boolean).join('\n\n') : draftMessage(summary, 'Update');
}

/** `messages` are those of the commits to be squashed, the oldest first. One commit keeps its own, unless a report says more. */
export function draftSquashMessage(messages: string[], fromPrompt: string, reported?: Reported): string {
  const [first = ''] = messages;
  const fromReport = draftReportedMessage(reported, messages.length === 1 ? first : fromPrompt || first);
  if (messages.length <= 1) {
    // A commit with the report's title and a body was made from that report, and may have the user's edits.
    const isEdited = subjectOf(first) === reported?.title && first.includes('\n');
    return (isEdited ? first : fromReport) || first || fromPrompt;
  }
  const opening = fromReport || fromPrompt || first;
  const others = messages.map(subjectOf).filter((subject) => subject !== subjectOf(opening));
  return [opening, others.map((subject) => `- ${subject}`).join('\n')].filter(Boolean).join('\n\n');
}
