import { statSync } from 'node:fs';

/** What a request would do to one file, in the terms in which its agent would carry it out. */
export type FileEdit = { path: string; movedTo?: string } & (
  | { type: 'write'; content: string }
  | { type: 'delete' }
  /** With `takesLineEnd`, a line break that follows the match goes too, as when Claude Code replaces it by nothing. */
  | { type: 'replace'; from: string; to: string; isEveryMatch: boolean; takesLineEnd?: boolean }
  /** A unified diff, which is applied to the file as it is when the edit is allowed. */
  | { type: 'patch'; diff: string }
  /** The agent has worked out the whole new file already, from the file as it was at `stamp`. */
  | { type: 'prepared'; diff: string; stamp?: string }
);

/** Changes whenever the file is written. Empty if there is none to be seen. */
export function stampOfFile(path: string): string {
  try {
    const { size, mtimeMs } = statSync(path);
    // OpenCode's runtime and ours may differ in a time's fraction.
    return `${size} ${Math.floor(mtimeMs)}`;
  } catch {
    return '';
  }
}
