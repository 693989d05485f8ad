import type { ITheme } from '@xterm/xterm';
import { useApp } from '../base/app-store';

export const darkScheme = window.matchMedia('(prefers-color-scheme: dark)');

const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
const ANSI_KEYS = [...NAMES.map((name) => name.toLowerCase()), ...NAMES.map((name) => `bright${name}`)];

export function terminalTheme(): ITheme {
  const { foreground, background, ansi } = useApp.getState().terminalTheme[darkScheme.matches ? 'dark' : 'light'];
  return {
    foreground,
    background,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: '#7aa7e655',
    ...Object.fromEntries(ANSI_KEYS.map((key, index) => [key, ansi[index]])),
  };
}
