import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { ShownScreen } from '@shared/screen-keys';
import { useEffect, useRef, useState } from 'react';
import { request } from '../../base/bridge';
import { onPhoneReturn } from '../../base/phone-return';

/** Each look that finds nothing new doubles the wait. */
const WAIT_MS = { first: 150, afterChange: 1000, longest: 4000 };

interface Read {
  screen?: Required<ShownScreen>;
  failure?: string;
}

/** Reads a session's screen for as long as it is in sight, and at once when `occasion` changes. */
export function useAgentScreen({ id, state, terminalId, reachable }: Tab, occasion: unknown): Read {
  const [read, setRead] = useState<Read>({});
  const latest = useRef<Read['screen']>(undefined);
  const [returns, setReturns] = useState(0);
  useEffect(() => onPhoneReturn(() => setReturns((count) => count + 1)), []);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const look = async (waitMs: number): Promise<void> => {
      if (document.hidden) return;
      const known = latest.current;
      const next: Read = await request('sessions.showScreen', { id, known: known?.digest }).then(
        (shown) => ({ screen: { ...shown, lines: shown.lines ?? known?.lines ?? [] } }),
        (error: unknown) => ({ failure: messageOf(error) }),
      );
      if (!isWanted) return;
      latest.current = next.screen;
      setRead(next);
      const longest = next.screen?.digest === known?.digest ? WAIT_MS.longest : WAIT_MS.afterChange;
      const nextWaitMs = Math.min(waitMs, longest);
      timer = window.setTimeout(() => void look(nextWaitMs * 2), nextWaitMs);
    };
    void look(WAIT_MS.first);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, state, terminalId, reachable, occasion, returns]);
  return read;
}
