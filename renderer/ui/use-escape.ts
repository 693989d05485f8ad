import { useEffect, useEffectEvent } from 'react';

/** While `isWanted`, Escape does this in place of closing the dialog around the caller. */
export function useEscape(isWanted: boolean, onEscape: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    onEscape();
  });
  useEffect(() => {
    if (!isWanted) return;
    // On the window, to come before the dialog.
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener('keydown', listener, true);
    return () => window.removeEventListener('keydown', listener, true);
  }, [isWanted]);
}
