import type { AppState } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { Settings } from '@shared/settings';

const DEFAULTS = Settings.parse({});
/** The way of approving a plan after which Claude Code asks for nothing more. */
export const BYPASSING_MODE = 'bypassPermissions';

function withoutBypassing(ask: OpenAsk): OpenAsk {
  return { ...ask, choices: ask.choices.filter(({ id }) => id !== BYPASSING_MODE) };
}

/**
 * What a phone is told of the state. The user's settings may hold secrets, as a hook's command does. Memory is left out
 * because it changes while nothing happens.
 */
export function shownOnPhone(state: AppState): AppState {
  const { branchPrefix, recentFolders, defaultAgent } = state.settings;
  return {
    ...state,
    settings: { ...DEFAULTS, branchPrefix, recentFolders, defaultAgent },
    tabs: state.tabs.map((tab) => ({
      ...tab,
      asks: tab.asks.map(withoutBypassing),
      memoryBytes: null,
      memoryWarning: undefined,
    })),
    messages: [],
  };
}
