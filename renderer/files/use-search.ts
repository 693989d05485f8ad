import type { Found, Search } from '@shared/browsing';
import { messageOf } from '@shared/errors';
import { useEffect, useRef, useState } from 'react';
import { request } from '../base/bridge';

export interface Searched extends Found {
  /** What these are the results of. They stay on show while the next search runs. */
  search?: Search;
  isDone?: boolean;
  failure?: string;
}

const NOTHING: Searched = { matches: [], hasMore: false };

/** Searches as the user types, and again when `occasion` changes. */
export function useSearch(id: string, search: Search | undefined, occasion: unknown): Searched {
  const [searched, setSearched] = useState(NOTHING);
  /** One search runs at a time, since each takes every core. Those that were typed past meanwhile are skipped. */
  const running = useRef<Promise<void>>(undefined);
  useEffect(() => {
    if (!search?.text) return setSearched(NOTHING);
    let isWanted = true;
    const run = async (): Promise<void> => {
      if (!isWanted) return;
      const first = await request('browsing.search', { id, search, among: 'tracked' });
      if (!isWanted) return;
      // Searching for the same again must not empty the list of its later rows for a moment.
      setSearched((old) =>
        old.search === search && !first.hasMore ? old : { ...first, search, isDone: first.hasMore },
      );
      if (first.hasMore) return;
      const { matches, hasMore } = await request('browsing.search', { id, search, among: 'rest' });
      if (isWanted) setSearched({ matches: [...first.matches, ...matches], hasMore, search, isDone: true });
    };
    running.current = (running.current?.then(run) ?? run()).catch((error: unknown) => {
      if (isWanted) setSearched({ ...NOTHING, search, isDone: true, failure: messageOf(error) });
    });
    return () => {
      isWanted = false;
    };
  }, [id, search, occasion]);
  return searched;
}
