import type { RequestInput, RequestName, RequestOutput } from './contract';
import type { EventName, EventPayload } from './events';

export const CHANNELS = { request: 'recto:request', event: 'recto:event', terminal: 'recto:terminal' } as const;

/** What a viewer has as `window.recto`. The window gets it from the preload. */
export interface Bridge {
  /** Node's name for the system, or "phone". */
  platform: string;
  /** Whether this viewer may ask that. Absent in the window, which may ask everything. */
  mayAsk?(name: RequestName): boolean;
  request<Name extends RequestName>(
    name: Name,
    input: RequestInput<Name>,
  ): Promise<{ value: RequestOutput<Name> } | { error: string }>;
  on<Name extends EventName>(name: Name, listener: (payload: EventPayload<Name>) => void): () => void;
  /** Where a dropped or pasted file is on disk; empty if it is not. */
  pathOf(file: object): string;
}
