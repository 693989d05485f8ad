import type { Sessions } from '../sessions/sessions';

interface Parts {
  sessions: Sessions;
}

export class Reports {
  constructor(readonly parts: Parts) {}
}
