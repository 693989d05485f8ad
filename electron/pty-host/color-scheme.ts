import { isDark, type TerminalColors } from '@shared/terminal-colors';
import type { Terminal } from '@xterm/headless';

const MODE = 2031;
const QUERY = 996;
const BACKGROUND = 11;

/**
 * Tells a program that asks whether the terminal is light or dark. Gives the function to call when the colours have changed.
 * A program that only asked for the background keeps what it chose then: `onStale` says when that stops or starts to suit.
 */
export function reportColorScheme(
  terminal: Terminal,
  colors: () => TerminalColors,
  reply: (data: string) => void,
  onStale: (areStale: boolean) => void,
): () => void {
  const { parser } = terminal;
  let isFollowing = false;
  let wasDarkWhenAsked: boolean | undefined;
  let areStale = false;
  const checkStale = (): void => {
    if (areStale === (!isFollowing && wasDarkWhenAsked === !isDark(colors()))) return;
    areStale = !areStale;
    onStale(areStale);
  };
  for (const first of [10, BACKGROUND])
    parser.registerOscHandler(first, (data) => {
      if (data.split(';', 2)[BACKGROUND - first] !== '?') return false;
      wasDarkWhenAsked = isDark(colors());
      checkStale();
      return false;
    });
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
  return () => {
    if (isFollowing) tell();
    checkStale();
  };
}
