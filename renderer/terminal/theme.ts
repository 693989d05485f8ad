import { TERMINAL_COLORS } from '@shared/terminal-colors';
import type { ITerminalOptions, ITheme } from '@xterm/xterm';

export const darkScheme = window.matchMedia('(prefers-color-scheme: dark)');

const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
const ANSI_KEYS = [...NAMES.map((name) => name.toLowerCase()), ...NAMES.map((name) => `bright${name}`)];

export function colorOptions(): ITerminalOptions {
  // A program may assume a dark terminal, or keep the colours that it chose before the theme changed.
  return { theme: terminalTheme(), minimumContrastRatio: 3 };
}

function terminalTheme(): ITheme {
  const { foreground, background, ansi } = TERMINAL_COLORS[darkScheme.matches ? 'dark' : 'light'];
  return {
    foreground,
    background,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: '#e0a45855',
    ...Object.fromEntries(ANSI_KEYS.map((key, index) => [key, ansi[index]])),
  };
}
