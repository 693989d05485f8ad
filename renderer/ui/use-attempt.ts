import { messageOf } from '@shared/errors';
import { useState } from 'react';

interface Attempt {
  attempt(work: () => Promise<void>): void;
  isBusy: boolean;
  /** Why the last failed attempt failed. It stays through later attempts, until `setProblem` clears it. */
  problem?: string;
  setProblem(problem: string | undefined): void;
}

/** Runs an action for a control, and keeps whether it is under way and why it failed. */
export function useAttempt(): Attempt {
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const attempt = (work: () => Promise<void>): void => {
    setBusy(true);
    work()
      .catch((error: unknown) => setProblem(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { attempt, isBusy, problem, setProblem };
}
