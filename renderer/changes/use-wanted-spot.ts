import { useEffect } from 'react';
import { useStore } from 'zustand';
import { useSpotInChanges } from '../base/spot-in-changes';
import type { DiffReader } from './diff-reader';

/** Goes to the file or comment that another part of the window has asked for, once the changes have been read. */
export function useWantedSpot(reader: DiffReader, isOnShow: boolean): void {
  const { controller } = reader;
  const spot = useSpotInChanges(({ wanted }) => (wanted?.checkout === controller.checkout ? wanted : undefined));
  const isRead = useStore(controller.store, ({ changes, isLoaded }) => changes !== undefined && isLoaded);
  useEffect(() => {
    if (!spot || !isRead || !isOnShow) return;
    useSpotInChanges.setState({ wanted: undefined });
    const go = async (): Promise<void> => {
      if (spot.scope) await reader.controller.showScope(spot.scope);
      if (spot.commentId) reader.goToComment(spot.commentId);
      else if (spot.path) await reader.showFile(spot.path);
    };
    void go();
  }, [spot, isRead, isOnShow, reader]);
}
