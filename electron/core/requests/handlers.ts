import type { coreRequests } from '@shared/contract';
import type { Handlers } from '../../system/link/calls';

export type CoreHandlers = Handlers<typeof coreRequests>;

/** The handlers of the requests whose names start with one of these words. */
export type HandlersOf<Area extends string> = Pick<CoreHandlers, Extract<keyof CoreHandlers, `${Area}.${string}`>>;
