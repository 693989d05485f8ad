import { messageOf } from '@shared/errors';
import { useEffect, useState } from 'react';

export interface Loaded<T> {
  /** The latest value. It stays while the next is loading. */
  value?: T;
  failure?: string;
}

/** Calls `load` whenever one of `occasions` changes. The result of an earlier call is then dropped. */
export function useLoaded<T>(load: () => Promise<T>, occasions: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setLoaded({ value }),
      (error: unknown) => isWanted && setLoaded({ failure: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, occasions);
  return loaded;
}
