import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import { isBusy } from '@shared/session';
import type { ShownStretch } from '@shared/timeline';
import { useEffect, useState } from 'react';
import { bridge, isPhone, request } from '../base/bridge';
import { onPhoneReturn } from '../base/phone-return';

/** A transcript raises no event. It may grow just after a turn, and by a `/compact` or a rewind at any time. */
const POLL_MS = isPhone ? { busy: 2500, atRest: 60_000 } : { busy: 700, atRest: 4000 };
const LOOKS_BEFORE_REST = 3;
/** A slow read is repeated less often, so that reading takes at most a fifth of the time. */
const REST_PER_READ = 4;

/** Which turns to read: those around a time, or else the last. */
export interface Aim {
  conversationId?: string;
  at?: number;
}

interface Read {
  /** What `stretch` was read for. It stays while the next is read. */
  aim?: Aim;
  stretch?: ShownStretch;
  failure?: string;
}

/** The turns that have not changed stay the same objects, and so are not drawn again. */
function withSameTurns(stretch: ShownStretch, before: ShownStretch | undefined): ShownStretch {
  const known = new Map(before?.turns.map((turn) => [JSON.stringify(turn), turn]));
  return { ...stretch, turns: stretch.turns.map((turn) => known.get(JSON.stringify(turn)) ?? turn) };
}

/** Reads a session's turns, and again for as long as they are on show. */
export function useStretch({ id, state, check, reachable }: Tab, aim: Aim): Read {
  const [read, setRead] = useState<Read>({});
  useEffect(() => {
    let [isWanted, isReading, looks] = [true, false, 0];
    let timer: number | undefined;
    const look = async (): Promise<void> => {
      if (isReading) return;
      clearTimeout(timer);
      const start = performance.now();
      isReading = true;
      try {
        const stretch = looks > 0 && document.hidden ? undefined : await request('timeline.read', { id, ...aim });
        if (isWanted && stretch) setRead((before) => ({ aim, stretch: withSameTurns(stretch, before.stretch) }));
      } catch (error) {
        if (isWanted) setRead((before) => ({ ...before, failure: messageOf(error) }));
      }
      isReading = false;
      const waitMs = ++looks < LOOKS_BEFORE_REST || isBusy(state) ? POLL_MS.busy : POLL_MS.atRest;
      if (isWanted) timer = window.setTimeout(look, Math.max(waitMs, (performance.now() - start) * REST_PER_READ));
    };
    void look();
    const stops = [bridge.on('pages', () => void look()), onPhoneReturn(() => void look())];
    return () => {
      isWanted = false;
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [id, aim, state, check?.id, check?.state, reachable]);
  return read;
}
