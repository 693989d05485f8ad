import { homedir } from 'node:os';
import { quoteOn } from '@shared/quote';
import { splitWords } from './shell-words';

/** What is quoted or escaped is matched too, so that a "~" inside it is passed over. */
const QUOTED_OR_TILDE = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<=^|(?<!\\)\s)~(?=[\s/]|\\\w|$)/gs;

/** Splits arguments that the user typed into a field. As in a shell, a bare "~" starts a path in the home folder. */
export function splitTypedWords(
  line: string,
  home: string = homedir(),
  platform: NodeJS.Platform = process.platform,
): string[] {
  return splitWords(
    line.replace(QUOTED_OR_TILDE, (part) => (part === '~' ? quoteOn(platform, home) : part)),
    platform,
  );
}
