import { create } from 'zustand';

/** By a task's id, what this window is waiting for there, as in "Updating". */
export const useUnderWay = create<Record<string, string | undefined>>()(() => ({}));

/** One thing is done to a task at a time, so a second press starts nothing and gives undefined. */
export async function whileUnderWay<T>(id: string, doing: string, work: () => Promise<T>): Promise<T | undefined> {
  if (useUnderWay.getState()[id]) return undefined;
  useUnderWay.setState({ [id]: doing });
  try {
    return await work();
  } finally {
    useUnderWay.setState(({ [id]: _ended, ...others }) => others, true);
  }
}
