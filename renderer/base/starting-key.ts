// The key that starts a task from a dialog, where Enter alone is a line break in the prompt.
import type { KeyboardEvent } from 'react';
import { isMac } from './bridge';

/** To go before "Enter". */
export const STARTING_KEY = isMac ? '⌘' : 'Ctrl+';

/** If it is, the field that has the keyboard does not get it. */
export function isStartingKey(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, repeat, nativeEvent } = event;
  if (key !== 'Enter' || !(ctrlKey || metaKey) || repeat || nativeEvent.isComposing) return false;
  event.preventDefault();
  return true;
}
