import { z } from 'zod';

export const TerminalColors = z.object({
  foreground: z.string(),
  background: z.string(),
  /** The sixteen ANSI colours. */
  ansi: z.array(z.string()),
});
export type TerminalColors = z.infer<typeof TerminalColors>;

/** The view draws with these, and the host reports the same to programs that ask. */
export const TERMINAL_COLORS: Record<'dark' | 'light', TerminalColors> = {
  dark: {
    foreground: '#e6e4df',
    background: '#121316',
    ansi: `#24272d #e27d78 #7fbf8e #e0b468 #7aa7e6 #c39ae0 #74bfc4 #c9c8c4
           #7d8089 #f09a95 #9bd4a8 #eec985 #9bbff0 #d6b4ee #95d5d9 #f7f6f2`.split(/\s+/),
  },
  light: {
    foreground: '#25262a',
    background: '#fbfaf7',
    ansi: `#25262a #b5372f #2c7a43 #8a6210 #2a5fb0 #8345ad #1c7580 #8b8c90
           #66686f #cc4a41 #348c4f #a07414 #3872cc #9858c4 #228793 #a9aaad`.split(/\s+/),
  },
};

/** For the light appearance and the dark one. */
export const TerminalTheme = z.object({ dark: TerminalColors, light: TerminalColors });
export type TerminalTheme = z.infer<typeof TerminalTheme>;

/** Whether a program should draw for a dark terminal. */
export function isDark({ background }: TerminalColors): boolean {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(background.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}
