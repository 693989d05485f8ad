import { TERMINAL_THEMES } from '@shared/terminal-themes';
import { expect, test } from 'vitest';
import { colorsIn, loadTerminalTheme } from './terminal-theme';

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const ansi = Array.from({ length: 16 }, (_, at) => `#0a0b${at.toString(16).padStart(2, '0')}`);
const each = (line: (color: string, at: number, hue: string) => string, from = 0, to = 16) =>
  ansi
    .map((color, at) => line(color, at, HUES[at % 8]))
    .slice(from, to)
    .join('\n');
const capital = (word: string) => word[0].toUpperCase() + word.slice(1);

test.each([
  [
    'kitty',
    `# background #123456\nforeground #EEE\nbackground  #101010\nselection_background #333333\n${each((color, at) => `color${at} ${color}`)}`,
  ],
  [
    'Ghostty',
    `foreground = #eeeeee\nbackground = #101010\ncursor-color = #ffffff\n${each((color, at) => `palette = ${at}=${color}`)}`,
  ],
  [
    'Xresources',
    `! a comment\n*.foreground: #eeeeee\nURxvt*background: #101010\n${each((color, at) => `*color${at}: ${color}`)}`,
  ],
  [
    'Windows Terminal',
    `{"foreground":"#eeeeee","background":"#101010","selectionBackground":"#333333",${each(
      (color, at, hue) => `"${at < 8 ? hue : `bright${capital(hue)}`}": "${color}",`,
    )
      .replace(/magenta/i, 'purple')
      .replace('Magenta', 'Purple')}}`,
  ],
  [
    'Alacritty',
    `[colors.primary]\nforeground = '0xeeeeee'\nbackground = "#101010"\n[colors.selection]\nbackground = "#333333"\n[colors.normal]\n${each((color, _at, hue) => `${hue} = "${color}"`, 0, 8)}\n[colors.bright]\n${each((color, _at, hue) => `${hue} = "${color}"`, 8)}`,
  ],
])('a theme of %s is read, with any line endings', (_terminal, text) => {
  for (const written of [text, text.replaceAll('\n', '\r\n')])
    expect(colorsIn(written)).toEqual({ foreground: '#eeeeee', background: '#101010', ansi });
});

test('what is missing or given twice is named', async () => {
  expect(() => colorsIn(`foreground #eee\n${each((color, at) => `color${at} ${color}`, 0, 7)}`)).toThrow(
    'for background, white.',
  );
  expect(() => colorsIn('red #100\nred #200')).toThrow('two colours for red');
  await expect(loadTerminalTheme('Gruvbux')).rejects.toThrow(
    'There is no terminal theme "Gruvbux". Use Recto, Catppuccin',
  );
  await expect(loadTerminalTheme('/no/such.conf')).rejects.toThrow(
    '/no/such.conf is no terminal theme. There is no such file.',
  );
});

test('each of our themes is found in any case, and has all its colours', async () => {
  for (const name of TERMINAL_THEMES.keys())
    for (const colors of Object.values(await loadTerminalTheme(` ${name.toUpperCase()}`)))
      expect([colors.foreground, colors.background, ...colors.ansi].join('')).toMatch(/^(#[\da-f]{6}){18}$/);
});
