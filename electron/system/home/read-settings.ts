import { Settings } from '@shared/settings';
import { readJsonc } from '../files/jsonc';
import type { Home } from './home';

/** The settings, for a process other than the app, which alone writes them and reports their faults. */
export async function readSettings(home: Home): Promise<Settings> {
  try {
    return Settings.parse(await readJsonc(home.path('settings.json')));
  } catch {
    return Settings.parse({});
  }
}
