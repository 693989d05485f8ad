import { useEffect, useId, useRef } from 'react';
import { dismissNote, showNote } from './task-notes';

/**
 * Runs a dialog's work that closing the dialog does not stop. If it is closed meanwhile, which would look like a
 * cancel, a note with the text stays until the work has ended.
 */
export function useGoingOn(): <T>(text: string, work: Promise<T>) => Promise<T> {
  const key = useId();
  const underWay = useRef<string>(undefined);
  useEffect(
    () => () => {
      if (underWay.current) showNote({ key, text: underWay.current });
    },
    [key],
  );
  return (text, work) => {
    underWay.current = text;
    return work.finally(() => {
      underWay.current = undefined;
      dismissNote(key);
    });
  };
}
