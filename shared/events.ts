import { z } from 'zod';
import { AppState, InboxItem } from './app-state';
import { COMMANDS, type CommandId } from './commands';
import { HistoryActivity } from './history';
import { FileName, Id } from './ids';
import { ConversationRef, PageSummary } from './page';
import { ViewStatus } from './preview';
import { Invitation } from './viewers';

/** What a core tells the window. */
const windowEvents = {
  state: AppState,
  history: HistoryActivity,
  /** A draft has changed, or an answer has moved on. `editor` made the change, and so knows of it. */
  answers: z.object({ editor: z.string().optional() }),
  show: Invitation,
  /** Some run has moved on. */
  runs: z.void(),
  pages: z.object({ conversation: ConversationRef, changed: z.array(PageSummary), removed: z.array(FileName) }),
};

/** All that a core tells. */
export const coreEvents = {
  ...windowEvents,
  /** The items that the user is not looking at, and which of them are new. */
  inbox: z.object({ waiting: z.array(InboxItem), arrived: z.array(InboxItem) }),
  /** The program in a viewer's front tab has asked for this to be on the clipboard. */
  copy: z.object({ id: Id, text: z.string() }),
};

/** All that a viewer hears. */
const events = {
  ...windowEvents,
  /** The page at this address loaded a frame of its own. */
  pageStopped: z.object({ url: z.string() }),
  previewStatus: z.object({ checkout: z.string(), status: ViewStatus }),
  /** What `phones.status` gives has changed. */
  phones: z.void(),
  /** A phone has connected again, and may have missed events. */
  reconnected: z.void(),
  /** A notification was clicked. */
  reveal: InboxItem.pick({ key: true, sessionId: true, runId: true }),
  command: z.object({ id: z.enum(Object.keys(COMMANDS) as CommandId[]) }),
};

export type EventName = keyof typeof events;
export type EventPayload<Name extends EventName> = z.output<(typeof events)[Name]>;
export type CoreEvents = { [Name in keyof typeof coreEvents]: [z.output<(typeof coreEvents)[Name]>] };
