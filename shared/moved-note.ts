// A forked conversation names the folder of the first attempt, which the model would otherwise go on editing.

const OPENING = '\n\n(From Recto: this work has moved to ';

export function withMovedNote(prompt: string, from: string, to: string): string {
  return `${prompt.trimEnd()}${OPENING}${to}, which has the files as they were just before this message. Where this conversation names a path in ${from}, or in another earlier folder of this project, use the same path in the new folder. Change nothing in the old ones.)`;
}

/** The user's own words in the first prompt of a retry. */
export function withoutMovedNote(prompt: string): string {
  const start = prompt.lastIndexOf(OPENING);
  return start < 0 ? prompt : prompt.slice(0, start);
}
