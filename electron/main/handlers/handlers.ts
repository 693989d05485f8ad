import type { requests } from '@shared/contract';
import type { Handlers } from '../../system/link/calls';
import type { PageProtocol } from '../page-protocol';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import { appHandlers } from './app';
import { historyHandlers } from './history';
import { pageHandlers } from './pages';
import { runHandlers } from './runs';
import { sessionHandlers } from './sessions';
import { workspaceHandlers } from './workspaces';

export type AllHandlers = Handlers<typeof requests>;

/** The handlers of the requests whose names start with one of these words. */
export type HandlersOf<Area extends string> = Pick<AllHandlers, Extract<keyof AllHandlers, `${Area}.${string}`>>;

export function createHandlers(recto: Recto, window: AppWindow, protocol: PageProtocol): AllHandlers {
  return {
    ...appHandlers(recto, window),
    ...sessionHandlers(recto, window),
    ...historyHandlers(recto, window),
    ...runHandlers(recto),
    ...workspaceHandlers(recto, window),
    ...pageHandlers(recto, window, protocol),
  };
}
