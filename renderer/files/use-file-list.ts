import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import { useEffect, useState } from 'react';
import { lastFilesOf, listFilesOf } from '../base/file-lists';
import type { PathIndex } from '../ui/path-index';
import type { Loaded } from '../ui/use-loaded';

const LOOK_MS = 2000;
/** In a large repository the looks are spread out, so that they take at most a twentieth of the time. */
const REST_FACTOR = 19;

/** A checkout's files. The list follows the checkout while the caller is drawn, and is read again when `occasion` changes. */
export function useFileList({ id, checkout }: Tab, occasion: unknown): Loaded<PathIndex> {
  const [value, setValue] = useState(() => lastFilesOf({ checkout }));
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    let timer: number | undefined;
    let isWanted = true;
    const look = async (): Promise<void> => {
      const began = performance.now();
      try {
        const index = await listFilesOf({ id, checkout });
        if (!isWanted) return;
        setValue(index);
        setFailure(undefined);
      } catch (error) {
        if (!isWanted) return;
        setFailure(messageOf(error));
      }
      lookAgainIn(Math.max(LOOK_MS, (performance.now() - began) * REST_FACTOR));
    };
    const lookAgainIn = (waitMs: number): void => {
      timer = window.setTimeout(() => (document.hidden ? lookAgainIn(LOOK_MS) : void look()), waitMs);
    };
    void look();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, checkout, occasion]);
  return { value, failure };
}
