import { TERMINAL_COLORS, type TerminalColors, type TerminalTheme } from './terminal-colors';

/** The text's colour, the background's, and the sixteen ANSI colours. */
function colors(list: string): TerminalColors {
  const [foreground = '', background = '', ...ansi] = list.split(/\s+/).map((hex) => `#${hex}`);
  return { foreground, background, ansi };
}

const SOLARIZED = `073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5
                   002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3`;

/** Besides our own, the published palettes of these names. */
export const TERMINAL_THEMES = new Map<string, TerminalTheme>([
  ['Recto', TERMINAL_COLORS],
  [
    'Catppuccin',
    {
      dark: colors(`cdd6f4 1e1e2e 45475a f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 bac2de
                    585b70 f38ba8 a6e3a1 f9e2af 89b4fa f5c2e7 94e2d5 a6adc8`),
      light: colors(`4c4f69 eff1f5 5c5f77 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 acb0be
                     6c6f85 d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 bcc0cc`),
    },
  ],
  [
    'Gruvbox',
    {
      dark: colors(`ebdbb2 282828 282828 cc241d 98971a d79921 458588 b16286 689d6a a89984
                    928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2`),
      light: colors(`3c3836 fbf1c7 fbf1c7 cc241d 98971a d79921 458588 b16286 689d6a 7c6f64
                     928374 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836`),
    },
  ],
  ['Solarized', { dark: colors(`839496 002b36 ${SOLARIZED}`), light: colors(`657b83 fdf6e3 ${SOLARIZED}`) }],
]);
