import { messageOf } from '@shared/errors';
import { useEffect, useState } from 'react';

export interface Answered<T> {
  /** The latest answer. It stays while the next is on its way. */
  value?: T;
  failure?: string;
}

/** Asks whenever one of `occasions` changes. An answer to an earlier question is dropped. */
export function useAnswer<T>(ask: () => Promise<T>, occasions: unknown[]): Answered<T> {
  const [answered, setAnswered] = useState<Answered<T>>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswered({ value }),
      (error: unknown) => isWanted && setAnswered({ failure: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, occasions);
  return answered;
}
