import { Settings } from '@shared/settings';
import { usableSettings, WrittenSettings } from '@shared/usable-settings';
import { readJsonc } from '../files/jsonc';
import type { Home } from './home';

/** The settings, for a process other than the app, which alone writes them and reports their faults. */
export async function readSettings(home: Home): Promise<Settings> {
  try {
    return usableSettings(WrittenSettings.parse(await readJsonc(home.path('settings.json')))).settings;
  } catch {
    return Settings.parse({});
  }
}
