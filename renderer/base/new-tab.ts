import { useApp } from './app-store';

/** A tab that takes longer than this to be in the state has closed again. */
const ARRIVAL_MS = 5000;

/** Gives a session's id once the window has its tab, which may be after the reply to the request that opened it. */
export async function onceShown(opening: Promise<{ id: string }>): Promise<string | undefined> {
  const { id } = await opening;
  return new Promise((resolve) => {
    const end = (found?: string): void => {
      stop();
      resolve(found);
    };
    const look = (): void => void (useApp.getState().tabs.some((tab) => tab.id === id) && end(id));
    const stop = useApp.subscribe(look);
    setTimeout(end, ARRIVAL_MS);
    look();
  });
}
