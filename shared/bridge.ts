import type { RequestInput, RequestName, RequestOutput } from './contract';
import type { EventName, EventPayload } from './events';

export const CHANNELS = { request: 'recto:request', event: 'recto:event', terminal: 'recto:terminal' } as const;

/** What the preload gives the window, as `window.recto`. */
export interface Bridge {
  platform: string;
  request<Name extends RequestName>(
    name: Name,
    input: RequestInput<Name>,
  ): Promise<{ value: RequestOutput<Name> } | { error: string }>;
  on<Name extends EventName>(name: Name, listener: (payload: EventPayload<Name>) => void): () => void;
  /** Where a dropped or pasted file is on disk; empty if it is not. */
  pathOf(file: object): string;
}
