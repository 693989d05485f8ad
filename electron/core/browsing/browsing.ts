import type { Sessions } from '../sessions/sessions';

interface Parts {
  sessions: Sessions;
}

export class Browsing {
  constructor(readonly parts: Parts) {}
}
