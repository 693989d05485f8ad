// Follows a step to its end, through a closed dialog and a cut link.
import type { AppState } from '@shared/app-state';
import { type Landed, notLanded } from '@shared/landing';
import { splitPlace } from '@shared/places';
import { absenceOf, useApp } from '../base/app-store';
import { showFailure, useFailure } from '../base/failures';
import { changeLanding, type Step } from '../base/landings';
import { lastSegment } from '../ui/format';

const RECALL_MS = 500;
const RECALLS = 5;
const SEE_WHY = 'Open "Land…" there to see why.';

const openFor = new Set<string>();

/** Gives the function to call when the dialog closes. An outcome that it has shown is then forgotten. */
export function followWhileOpen(dir: string): () => void {
  openFor.add(dir);
  if (useFailure.getState().text?.endsWith(SEE_WHY)) useFailure.setState({ text: undefined });
  return () => {
    openFor.delete(dir);
    changeLanding(dir, { outcome: undefined });
  };
}

export function isAway(app: AppState, dir: string): boolean {
  return absenceOf(app, { host: splitPlace(dir).host ?? null }) !== undefined;
}

/** A step goes on at its host when the link is cut, so after a failure the host is asked how the step ended. */
async function recall(dir: string, failure: unknown, recallStep: () => Promise<Landed>): Promise<Landed> {
  for (let tries = 0; splitPlace(dir).host && tries < RECALLS; tries++) {
    do await new Promise((resolve) => setTimeout(resolve, RECALL_MS));
    while (isAway(useApp.getState(), dir));
    const landed = await recallStep().catch(() => undefined);
    if (landed) return landed;
  }
  return notLanded(failure);
}

/** `accepted` are the files that the step stopped at before, and that the user wants as they are. `replaces` forces a push. */
export async function takeStep(dir: string, { name, run }: Step, accepted: string[], replaces?: string): Promise<void> {
  const order = { accepted, replaces, stepId: crypto.randomUUID() };
  changeLanding(dir, { taking: name, outcome: undefined });
  const landed = await run(order).catch((error: unknown) =>
    recall(dir, error, () => run({ ...order, isRecall: true })),
  );
  const outcome = { ...landed, step: name, accepted: [...accepted, ...(landed.doubtful ?? [])] };
  changeLanding(dir, { taking: undefined, outcome: openFor.has(dir) || !landed.isDone ? outcome : undefined });
  if (!openFor.has(dir) && !landed.isDone) showFailure(`${lastSegment(dir)}: ${landed.summary} ${SEE_WHY}`);
}
