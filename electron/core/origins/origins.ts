import type { Sessions } from '../sessions/sessions';

interface Parts {
  sessions: Sessions;
}

export class Origins {
  constructor(readonly parts: Parts) {}
}
