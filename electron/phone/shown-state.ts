import type { AppState } from '@shared/app-state';
import { Settings } from '@shared/settings';

const DEFAULTS = Settings.parse({});

/**
 * What a phone is told of the state. The user's settings may hold secrets, as a hook's command does. Memory is left out
 * because it changes while nothing happens.
 */
export function shownOnPhone(state: AppState): AppState {
  const { branchPrefix, recentFolders, defaultAgent } = state.settings;
  return {
    ...state,
    settings: { ...DEFAULTS, branchPrefix, recentFolders, defaultAgent },
    tabs: state.tabs.map((tab) => ({ ...tab, memoryBytes: null, memoryWarning: undefined })),
    messages: [],
  };
}
