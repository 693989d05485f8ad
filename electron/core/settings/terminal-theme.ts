import { realpath } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { codeOf } from '@shared/errors';
import type { TerminalColors, TerminalTheme } from '@shared/terminal-colors';
import { TERMINAL_THEMES } from '@shared/terminal-themes';
import { expandHome, readRegularFile } from '../../system/files/files';
import { decodeText } from '../../system/files/text-encoding';

const FILE_BYTES = 256 * 1024;
const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const NAMES = ['foreground', 'background', ...HUES, ...HUES.map((hue) => `bright ${hue}`)];
const COMMENT = /^\s*(#|!|\/\/).*$/gm;
/** A section's heading as Alacritty has them, or a name with its colour. */
const ENTRY =
  /^\s*\[([\w.]{1,60})\]|(?<![\w.*-])([\w.*-]{1,60}(?: ?= ?\d{1,3})?)["']?[ \t:=]{1,40}["']?(?:#|0x)([\da-f]{6}|[\da-f]{3})\b/gim;

/** Which of `NAMES` a terminal means by this key; undefined for one that we have no use for, such as the cursor's. */
function nameOf(section: string, written: string): string | undefined {
  const key = written
    .toLowerCase()
    .replace(/^(terminal\.(ansi)?|(urxvt|xterm)?[*.]+)/, '')
    .replace('purple', 'magenta');
  const number = /^(?:color|palette ?= ?)(\d+)$/.exec(key)?.[1];
  if (number) return NAMES[Number(number) + 2];
  if (section && !/^colors\.(primary|normal|bright)$/.test(section)) return undefined;
  const name = section === 'colors.bright' ? `bright ${key}` : key.replace(/^bright[_-]?/, 'bright ');
  return NAMES.includes(name) ? name : undefined;
}

/** Throws what is missing or unclear. */
export function colorsIn(text: string): TerminalColors {
  const found = new Map<string, string>();
  let section = '';
  for (const [, heading, key = '', hex = ''] of text.replace(COMMENT, '').matchAll(ENTRY)) {
    section = heading ?? section;
    const name = nameOf(section, key);
    const color = `#${hex.length === 3 ? hex.replace(/./g, '$&$&') : hex}`.toLowerCase();
    if (!name) continue;
    if ((found.get(name) ?? color) !== color)
      throw new Error(`It gives two colours for ${name}. Keep one theme in it.`);
    found.set(name, color);
  }
  const colorOf = (name: string): string | undefined => found.get(name) ?? found.get(name.replace('bright ', ''));
  const missing = NAMES.slice(0, 2 + HUES.length).filter((name) => !colorOf(name));
  if (missing.length > 0) throw new Error(`It gives no colour such as #1a2b3c for ${missing.join(', ')}.`);
  const [foreground = '', background = '', ...ansi] = NAMES.map((name) => colorOf(name) ?? '');
  return { foreground, background, ansi };
}

/** `setting` is a theme's name or a file's path. Throws why it cannot be used. */
export async function loadTerminalTheme(setting: string): Promise<TerminalTheme> {
  const written = setting.trim() || 'Recto';
  const [, named] = [...TERMINAL_THEMES].find(([name]) => name.toLowerCase() === written.toLowerCase()) ?? [];
  if (named) return named;
  const path = expandHome(written);
  if (!isAbsolute(path))
    throw new Error(
      `There is no terminal theme "${written}". Use ${[...TERMINAL_THEMES.keys()].join(', ')} or a file’s whole path.`,
    );
  try {
    const colors = colorsIn(decodeText(await readRegularFile(await realpath(path), FILE_BYTES)));
    return { dark: colors, light: colors };
  } catch (error) {
    throw new Error(
      `${path} is no terminal theme. ${codeOf(error) === 'ENOENT' ? 'There is no such file.' : (error as Error).message}`,
    );
  }
}
