import type { Sessions } from '../sessions/sessions';

interface Parts {
  sessions: Sessions;
}

export class Timelines {
  constructor(readonly parts: Parts) {}
}
