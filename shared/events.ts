import { z } from 'zod';
import { AppState, InboxItem } from './app-state';
import { COMMANDS, type CommandId } from './commands';
import { HistoryActivity } from './history';
import { FileName, Id } from './ids';
import { ConversationRef, PageSummary } from './page';
import { ViewStatus } from './preview';

/** What a core tells the window. */
const windowEvents = {
  state: AppState,
  history: HistoryActivity,
  /** Some run has moved on. */
  runs: z.void(),
  pages: z.object({ conversation: ConversationRef, changed: z.array(PageSummary), removed: z.array(FileName) }),
};

/** All that a core tells. */
export const coreEvents = {
  ...windowEvents,
  /** The items that the user is not looking at, and which of them are new. */
  inbox: z.object({ waiting: z.array(InboxItem), arrived: z.array(InboxItem) }),
  /** The program in the tab in front has asked for this to be on the clipboard. */
  copy: z.object({ text: z.string() }),
};

/** All that the window hears. */
const events = {
  ...windowEvents,
  /** The page at this address loaded a frame of its own. */
  pageStopped: z.object({ url: z.string() }),
  previewStatus: z.object({ id: Id, status: ViewStatus }),
  /** A notification was clicked. */
  reveal: InboxItem.pick({ key: true, sessionId: true, runId: true }),
  command: z.object({ id: z.enum(Object.keys(COMMANDS) as CommandId[]) }),
};

export type EventName = keyof typeof events;
export type EventPayload<Name extends EventName> = z.output<(typeof events)[Name]>;
export type CoreEvents = { [Name in keyof typeof coreEvents]: [z.output<(typeof coreEvents)[Name]>] };
