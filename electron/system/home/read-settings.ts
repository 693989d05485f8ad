import { readFile } from 'node:fs/promises';
import { Settings } from '@shared/settings';
import { parseJsonc } from '../files/jsonc';
import { decodeText } from '../files/text-encoding';
import type { Home } from './home';

/** The settings, for a process other than the app, which alone writes them and reports their faults. */
export async function readSettings(home: Home): Promise<Settings> {
  try {
    return Settings.parse(parseJsonc(decodeText(await readFile(home.path('settings.json')))));
  } catch {
    return Settings.parse({});
  }
}
