import { z } from 'zod';
import { AccountView } from './accounts';
import { OpenAsk } from './ask';
import { CheckQuestion, CheckView } from './check';
import { HostView } from './hosts';
import { Folder, Id } from './ids';
import { type ConversationRef, PageRef } from './page';
import { TabPreview } from './preview';
import { PullRequestNews, PullRequestView } from './pull-request';
import { AgentChoice, MemoryWarning, QueuedMessage, SessionView, TurnFiles } from './session';
import { Settings } from './settings';
import { RepositoryView, TaskView } from './task';
import { TerminalTheme } from './terminal-colors';
import { Consent } from './workspace';

/** Why a conversation's answers are not reaching it, and the way on. */
export const Hold = z.object({ reason: z.string(), remedy: z.enum(['resume', 'paste']).optional() });
export type Hold = z.infer<typeof Hold>;

export const Tab = SessionView.extend({
  /** The top of the checkout that it works in, or else its workspace. */
  checkout: Folder.default(''),
  /** The session that gets a review or a preview's answer sent from this tab. Absent if the user has to choose one. */
  recipientId: Id.optional(),
  /** The folder of the task that it belongs to. */
  task: Folder.optional(),
  /** The agent's session that started it, or whose work it reviews. */
  parentId: Id.optional(),
  isClosing: z.boolean().optional(),
  hasPages: z.boolean(),
  unreadPages: z.int(),
  /** The agent is inside a call that waits for an answer. */
  awaitsAnswer: z.boolean(),
  asks: z.array(OpenAsk),
  preview: TabPreview.optional(),
  /** Its checkout's. */
  check: CheckView.optional(),
  pullRequest: PullRequestView.optional(),
  queue: z.array(QueuedMessage),
  turnFiles: TurnFiles.optional(),
  memoryWarning: MemoryWarning.optional(),
  /** The tab runs a task's set-up, and the task's agent waits for it. */
  isSetUp: z.boolean(),
  /** The conversations that this tab has been in: the present one first, then earlier ones. */
  conversations: z.array(z.object({ id: Id, hold: Hold.optional() })),
});
export type Tab = z.infer<typeof Tab>;

export function conversationOf({ agent, host }: Pick<Tab, 'agent' | 'host'>, id: string): ConversationRef {
  return { agent, id, host: host ?? undefined };
}

export const Workspace = z.object({ dir: Folder, name: z.string() });
export type Workspace = z.infer<typeof Workspace>;

/** Sessions whose terminals show together. */
export const Split = z.object({ ids: z.array(Id), isStacked: z.boolean() });
export type Split = z.infer<typeof Split>;

/** Where in a split a session goes, next to another. */
export const Side = z.enum(['left', 'right', 'top', 'bottom']);
export type Side = z.infer<typeof Side>;

/** Something that went wrong with no request to fail, which stays until dismissed. A note is no failure, and goes by itself. */
export const Message = z.object({ id: z.int(), text: z.string(), isNote: z.boolean().optional() });
export type Message = z.infer<typeof Message>;

export const InboxItem = z.object({
  key: z.string(),
  /** An item is about a session, a run or a checkout. Checks together are about a repository's own. */
  sessionId: Id.optional(),
  /** All the sessions that one account's limit has stopped, `sessionId` first. */
  limited: z.array(Id).optional(),
  runId: Id.optional(),
  checkout: Folder.optional(),
  /** A run's agent and project. */
  runFacts: z.string().optional(),
  /** The title of the tab, run or task. */
  title: z.string(),
  kind: z.enum(['memory', 'blocked', 'limit', 'error', 'page', 'finished', 'check', 'together', 'pull-request']),
  /** What has happened to a pull request. */
  news: PullRequestNews.optional(),
  text: z.string(),
  since: z.string(),
  page: PageRef.optional(),
});
export type InboxItem = z.infer<typeof InboxItem>;

const PtyHostStaleness = z.enum(['login', 'replaced']);
export type PtyHostStaleness = z.infer<typeof PtyHostStaleness>;

/** What each machine has of its own, and a viewer shows for the one whose workspace is in front. */
export const MachineState = z.object({
  canReopen: z.boolean(),
  consent: Consent.optional(),
  checkQuestion: CheckQuestion.optional(),
  /** Absent while they are being looked for. */
  agents: z.array(AgentChoice).optional(),
  /** Those in the settings, and the usual one of each agent that has others or has reported a quota. */
  accounts: z.array(AccountView).max(200).default([]),
  /** The running PTY host is from a version that this app cannot use, or works but is `stale`. */
  ptyHostUpdate: z
    .object({ sessions: z.int(), busy: z.array(z.string()), stale: PtyHostStaleness.optional() })
    .optional(),
});
export type MachineState = z.infer<typeof MachineState>;

/** All that any viewer shows, apart from terminals and pages. It does not say what is in front: each viewer has that. */
export const AppState = MachineState.extend({
  tabs: z.array(Tab),
  workspaces: z.array(Workspace),
  /** The open ones, the oldest first. */
  tasks: z.array(TaskView).default([]),
  repositories: z.array(RepositoryView).default([]),
  splits: z.array(Split),
  inbox: z.array(InboxItem),
  liveRuns: z.int(),
  settings: Settings,
  terminalTheme: TerminalTheme,
  messages: z.array(Message),
  homeFolder: z.string(),
  hosts: z.array(HostView.extend({ machine: MachineState })),
});
export type AppState = z.infer<typeof AppState>;

/** A session that is taking the machine's memory, then the blocked agents, then the rest; of each, the longest wait first. */
export function byUrgency(a: InboxItem, b: InboxItem): number {
  const rankOf = ({ kind }: InboxItem): number => ['blocked', 'memory'].indexOf(kind);
  return rankOf(b) - rankOf(a) || a.since.localeCompare(b.since);
}
