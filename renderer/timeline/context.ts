import type { ConversationRef } from '@shared/page';
import { createContext, use } from 'react';

/** What every turn in a Timeline has in common. */
export interface Shown {
  /** The tab that shows it, and the session whose turns they are. They differ in a shell's tab. */
  tabId: string;
  sessionId: string;
  agentName: string;
  checkout: string;
  conversation: ConversationRef;
  unfolded: string[];
  toggle(key: string): void;
}

export const ShownContext = createContext<Shown | undefined>(undefined);

export function useShown(): Shown {
  const shown = use(ShownContext);
  if (!shown) throw new Error('A turn is drawn only inside a Timeline.');
  return shown;
}

export function useUnfolded(key: string): [isUnfolded: boolean, toggle: () => void] {
  const { unfolded, toggle } = useShown();
  return [unfolded.includes(key), () => toggle(key)];
}
