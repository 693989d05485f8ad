import { bridge, isPhone } from './bridge';

/** Calls `listener` when a phone comes back into sight or into reach, and so may be showing something old. */
export function onPhoneReturn(listener: () => void): () => void {
  if (!isPhone) return () => {};
  const ifInSight = (): void => void (document.hidden || listener());
  const stop = bridge.on('reconnected', ifInSight);
  document.addEventListener('visibilitychange', ifInSight);
  return () => {
    stop();
    document.removeEventListener('visibilitychange', ifInSight);
  };
}
