import type { Sessions } from '../sessions/sessions';

interface Parts {
  sessions: Sessions;
}

export class Retries {
  constructor(readonly parts: Parts) {}
}
