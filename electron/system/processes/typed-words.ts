import { homedir } from 'node:os';
import { quoteWord } from '@shared/quote';
import { splitWords } from './shell-words';

/** What is quoted or escaped is matched too, so that a "~" inside it is passed over. */
const QUOTED_OR_TILDE = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<=^|(?<!\\)\s)~(?=[\s/]|$)/gs;

/** Splits arguments that the user typed into a field. As in a shell, a bare "~" starts a path in the home folder. */
export function splitTypedWords(line: string, home: string = homedir()): string[] {
  return splitWords(line.replace(QUOTED_OR_TILDE, (part) => (part === '~' ? quoteWord(home) : part)));
}
