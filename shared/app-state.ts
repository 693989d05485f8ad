import { z } from 'zod';
import { OpenAsk } from './ask';
import { Id } from './ids';
import { PageRef } from './page';
import { AgentChoice, SessionView } from './session';
import { Settings } from './settings';
import { TabConflict } from './task';
import { Consent } from './workspace';

/** Why a conversation's answers are not reaching it, and the way on. */
export const Hold = z.object({ reason: z.string(), remedy: z.enum(['resume', 'paste']).optional() });
export type Hold = z.infer<typeof Hold>;

export const Tab = SessionView.extend({
  unreadPages: z.int(),
  /** The agent is inside a call that waits for an answer. */
  awaitsAnswer: z.boolean(),
  asks: z.array(OpenAsk),
  conflicts: z.array(TabConflict),
  /** It runs a task's set-up, and the task's agent waits for it. */
  isSetUp: z.boolean(),
  /** The conversations that this tab has been in: the present one first, then earlier ones. */
  conversations: z.array(z.object({ id: Id, hold: Hold.optional() })),
});
export type Tab = z.infer<typeof Tab>;

export const Workspace = z.object({ dir: z.string(), name: z.string() });
export type Workspace = z.infer<typeof Workspace>;

/** Something that went wrong with no request to fail. It stays until dismissed. */
export const Message = z.object({ id: z.int(), text: z.string() });
export type Message = z.infer<typeof Message>;

export const InboxItem = z.object({
  key: z.string(),
  /** It is about one of these two. */
  sessionId: Id.optional(),
  runId: Id.optional(),
  /** Of the tab or the run. */
  title: z.string(),
  kind: z.enum(['blocked', 'limit', 'error', 'page', 'finished']),
  text: z.string(),
  since: z.string(),
  page: PageRef.optional(),
});
export type InboxItem = z.infer<typeof InboxItem>;

/** All that the window shows, apart from terminals and pages. */
const HostStaleness = z.enum(['login', 'replaced']);
export type HostStaleness = z.infer<typeof HostStaleness>;

export const AppState = z.object({
  tabs: z.array(Tab),
  activeId: Id.optional(),
  workspaces: z.array(Workspace),
  activeWorkspace: z.string().optional(),
  /** The git branch of the tab in front. */
  branch: z.string().optional(),
  inbox: z.array(InboxItem),
  canReopen: z.boolean(),
  liveRuns: z.int(),
  consent: Consent.optional(),
  /** Absent while they are being looked for. */
  agents: z.array(AgentChoice).optional(),
  settings: Settings,
  messages: z.array(Message),
  /** The running PTY host is from a version that this app cannot use, or works but is `stale`. */
  hostUpdate: z.object({ sessions: z.int(), busy: z.array(z.string()), stale: HostStaleness.optional() }).optional(),
  homeFolder: z.string(),
});
export type AppState = z.infer<typeof AppState>;
