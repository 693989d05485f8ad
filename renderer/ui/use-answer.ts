import { messageOf } from '@shared/errors';
import { useEffect, useRef, useState } from 'react';

export interface Answered<T> {
  /** The latest answer. It stays while the next is on its way. */
  value?: T;
  failure?: string;
}

/** Asks whenever one of `occasions` changes, one question at a time: of those that come up meanwhile, only the last is asked. */
export function useAnswer<T>(ask: () => Promise<T>, occasions: unknown[]): Answered<T> {
  const [answered, setAnswered] = useState<Answered<T>>({});
  const previous = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    previous.current = previous.current.then(async () => {
      if (!isWanted) return;
      const outcome = await ask().then(
        (value) => ({ value }),
        (error: unknown) => ({ failure: messageOf(error) }),
      );
      if (isWanted) setAnswered(outcome);
    });
    return () => {
      isWanted = false;
    };
  }, occasions);
  return answered;
}
