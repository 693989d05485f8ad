import { TERMINAL_COLORS } from '@shared/terminal-colors';
import type { ITerminalOptions, ITheme } from '@xterm/xterm';

export const darkScheme = window.matchMedia('(prefers-color-scheme: dark)');

const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
const ANSI_KEYS = [...NAMES.map((name) => name.toLowerCase()), ...NAMES.map((name) => `bright${name}`)];

export function colorOptions(): ITerminalOptions {
  // Programs assume a dark terminal, and their white would vanish on our paper.
  return { theme: terminalTheme(), minimumContrastRatio: darkScheme.matches ? 1 : 3 };
}

function terminalTheme(): ITheme {
  const { foreground, background, ansi } = TERMINAL_COLORS[darkScheme.matches ? 'dark' : 'light'];
  return {
    ...{ foreground, background, cursor: foreground, cursorAccent: background, selectionBackground: '#e0a45855' },
    ...Object.fromEntries(ANSI_KEYS.map((key, index) => [key, ansi[index]])),
  };
}
