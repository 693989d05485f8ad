// The acts on their way that hold words from a box. If the app is closed meanwhile, it asks what came of them at its next start.
import type { SentAct } from './link';

const KEPT = 'under-way';
/** An answer is not among them, since the computer itself takes it out of its draft. */
const FOLLOWED = ['composer.send', 'composer.queue', 'composer.sendToEach', 'newTask.start'];

export function actsUnderWay(): SentAct[] {
  return JSON.parse(localStorage.getItem(KEPT) ?? '[]');
}

export function noteUnderWay(act: SentAct): void {
  if (FOLLOWED.includes(act.call.name)) localStorage.setItem(KEPT, JSON.stringify([...actsUnderWay(), act]));
}

export function noteEnded({ call: { key, name } }: SentAct): void {
  if (FOLLOWED.includes(name))
    localStorage.setItem(KEPT, JSON.stringify(actsUnderWay().filter(({ call }) => call.key !== key)));
}
