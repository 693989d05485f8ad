import { isDark, type TerminalColors } from '@shared/terminal-colors';
import type { Terminal } from '@xterm/headless';

const MODE = 2031;
const QUERY = 996;

/** Tells a program that asks whether the terminal is light or dark. Gives the function to call when the colours have changed. */
export function reportColorScheme(
  terminal: Terminal,
  colors: () => TerminalColors,
  reply: (data: string) => void,
): () => void {
  const { parser } = terminal;
  let isFollowing = false;
  const tell = (): void => reply(`\x1b[?997;${isDark(colors()) ? 1 : 2}n`);
  for (const final of ['h', 'l'])
    parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
      if (modes.includes(MODE)) isFollowing = final === 'h';
      return false;
    });
  parser.registerEscHandler({ final: 'c' }, () => {
    isFollowing = false;
    return false;
  });
  parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
    if (query === QUERY) tell();
    return query === QUERY;
  });
  return () => void (isFollowing && tell());
}
