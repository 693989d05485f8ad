import { wordsWithSuggestion } from '@shared/answering';
import { PLAN_ACTIONS } from '@shared/ask';
import type { Answer, Fields, PageOrigin } from '@shared/page';

const BUTTONS = new Map<string, string>([
  [PLAN_ACTIONS.approve, 'Approved'],
  [PLAN_ACTIONS.requestChanges, 'Requested changes'],
]);

/** A question's own words go with its chosen options, and what was left empty is left out. */
function fieldLines(fields: Fields): string[] {
  const byQuestion = Map.groupBy(Object.entries(fields), ([name]) => name.replace(/ \(other\)$/, ''));
  return [...byQuestion].flatMap(([name, own]) => {
    const values = own.flatMap(([, value]) => value).filter((value) => value.trim());
    return values.length > 0 ? `${name}${/[?？:]$/.test(name) ? '' : ':'} ${values.join(', ')}` : [];
  });
}

function commentLine({ file, line, quote, image, ...words }: Answer['comments'][number], images: string[]): string {
  const about = [file && (line ? `${file}:${line}` : file), quote && `“${quote}”`].filter(Boolean).join(' ');
  const index = images.indexOf(image ?? '');
  return `On ${about || (index < 0 ? 'the page' : `image ${index + 1}`)}: ${wordsWithSuggestion(words)}`;
}

/** An answer as lines to read. Its images are shown beside them. `origin` is that of its page. */
export function answerText(
  { action, fields, text, comments, images = [], errors = [] }: Answer,
  origin: PageOrigin | undefined,
): string {
  return [
    ...(action ? [BUTTONS.get(action) ?? `Pressed “${action}”`] : []),
    // A plan has no form. Its one field is the agent's own id for a mode, which the user never saw.
    ...(origin === 'plan' ? [] : fieldLines(fields)),
    ...comments.map((comment) => commentLine(comment, images)),
    ...(text ? [text] : []),
    ...errors.map((error) => `Error: ${error.text} ${error.url}`),
  ].join('\n');
}
