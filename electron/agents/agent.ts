import type { Settings } from '@shared/settings';
import type { Exchange } from '../exchange/exchange';
import type { Screen, Signals } from '../pty-host/protocol';
import type { Environment } from '../system/processes/environment';
import type { Verdict } from './ask';
import type { Fork, ForkContext } from './fork';
import type { HeadlessContext, HeadlessRun } from './headless';
import type { HistoryStore } from './history-store';
import type { Observation } from './observation';

/** All that Recto knows of one kind of agent. A capability that it lacks is absent. */
export interface Agent {
  id: string;
  name: string;
  /** The program to look for. An agent with an `installHint` is listed even when it is missing. */
  program?: {
    command: string;
    installHint?: string;
    reportsVersion: boolean;
    testedVersion?: string;
    /** What versions before each of these lack, the oldest first, as the end of "This version …". */
    lacksBefore?: [version: string, lack: string][];
  };
  optionalFlags?: OptionalFlag[];
  /** Whether it reports conversations of its own. If not, a session is its own conversation. */
  hasConversations: boolean;
  /** Variables that say where it keeps conversations. A session remembers their values. */
  homeVariables?: string[];
  account?: {
    /** The one of those that also says where it keeps its login. */
    variable: string;
    /** The arguments with which it signs in. */
    signIn: string[];
    /** Variables that it takes in place of that login. */
    tokenVariables: string[];
  };
  /** Its flags come from its documentation, and no test runs it. */
  isUntested?: boolean;
  /** It would take the usual Shift+Enter for Enter. */
  needsKittyNewLine?: boolean;
  /** A restored session waits to be asked, because starting it again may do anything. */
  asksBeforeRestart?: boolean;
  /** What the user detached on purpose outlives the tab, and a restored tab returns to its last folder. */
  isShell?: boolean;
  /** The session's arguments are a whole command line, which names the tab. */
  isCommandLine?: boolean;
  /** The existing conversation that these arguments open, if they name one. */
  conversationNamedBy?(args: string[]): string | undefined;
  launch(context: LaunchContext): Promise<Launch>;
  watch(context: WatchContext): Watcher;
  /** The last arguments of a session that is to start on this message. `launch` keeps it off the command line. */
  promptArguments?(prompt: string): string[];
  /** The first prompt among these arguments, if the agent cannot be given it. It then waits in the message box. */
  draftIn?(args: string[]): string | undefined;
  /** The arguments that start a session in the agent's plan mode. */
  planArguments?: string[];
  /** Why a session with these arguments could not be started in plan mode, if that is so. */
  whyNoPlan?(args: string[]): string | undefined;
  /** The arguments that hold for any conversation: without a prompt, and without those that pick one. */
  lastingArguments?(args: string[]): string[];
  /** Copies a conversation, up to just before one of its turns, into another folder. The original is not changed. */
  fork?(context: ForkContext): Promise<Fork>;
  /** Loaded on demand, by a run's own process. */
  headless?(context: HeadlessContext): Promise<HeadlessRun>;
  history?: {
    /** Loaded on demand: the app's main process never reads a store. */
    open(env: Environment): Promise<HistoryStore>;
    /** The arguments that open a conversation in a tab, or a fork of it. */
    argumentsFor(id: string, isFork: boolean): string[];
  };
}

/** A flag of ours that an older version or a policy may refuse. The agent is then started without it. */
export interface OptionalFlag {
  flag: string;
  /** What is then lost, to follow "so". Absent if nothing is. */
  loss?: string;
  /** The agent's words for the refusal, if they don't name the flag. */
  refusal?: RegExp;
  /** The agent takes only the last, so ours would discard the one in the user's alias or function. */
  replacesTheirs?: boolean;
}

export interface SessionContext {
  exchange: Exchange;
  dir: string;
  env: Environment;
  /** The user's own arguments, as first given. */
  args: string[];
}

export interface LaunchContext extends SessionContext {
  /**
   * Present when the tab has run before: the arguments that chose a conversation or gave a prompt must not be
   * repeated. `wasUsed` says that the conversation had messages, so that it must not silently start blank.
   * `forkedFrom` is the conversation that it is a fork of. With `lacksPrompt`, the agent exited before it took its first prompt.
   */
  again?: { conversationId?: string; wasUsed: boolean; forkedFrom?: string; lacksPrompt?: boolean };
  /** The flags among `optionalFlags` that must be left out. */
  without: string[];
  /** The agent's name is an alias or function in the user's shell. */
  isWrapped?: boolean;
  settings?: Pick<Settings, 'answersCopilotPermissions'>;
}

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** A file to give the program as its standard input, in place of the terminal. Not on Windows. */
  input?: string;
  /** Where it is known before the agent starts. */
  conversationId?: string;
}

export interface WatchContext extends SessionContext {
  /** Absent for a session that is not running, whose last reports are only being read. */
  pid?: number;
  /** As last known. */
  conversationId?: string;
  /** Says that `observe` would now give something else. */
  changed(): void;
  /** Undefined if the terminal cannot be read now. */
  readScreen(): Promise<Screen | undefined>;
  /** Whether one of the session's processes listens on a port. */
  isServing(): boolean;
}

/** Follows one running agent. */
export interface Watcher {
  /** Reads the agent's files again. */
  refresh(signals: Signals): Promise<void>;
  /** Pass the result through `bounded`. */
  observe(signals: Signals): Observation;
  /** The text in the agent's input box; undefined if the keyboard is not in it. */
  inputBox?(screen: Screen): string | undefined;
  /** Whether the keyboard is in the input box, and the user has written nothing there. */
  isBoxEmpty?(screen: Screen): boolean;
  /**
   * Present if Escape in the input box stops a turn. With a `confirmation`, a second is needed once the screen shows that.
   * One with `keepsPrompt` puts the prompt of a turn that had no reply yet back in the box, unless the screen shows that.
   */
  interruption?: { confirmation?: RegExp; keepsPrompt?(screen: Screen): boolean };
  /** What to paste, alone, for the agent to attach this image. */
  imagePaste?(path: string): string;
  /** How long after a paste has shown Enter would still be taken as a part of it. */
  pasteRestMs?: number;
  /** Hands a line to the agent's own queue, never to its keyboard. */
  queueNotice?(conversationId: string, text: string): Promise<void>;
  /** The agent tells its model that a notice is not from the user, so their words must come by `get_answers`. */
  disownsNotices?: boolean;
  /** Whether a queued notice survives the agent's exit. */
  keepsNotices?: boolean;
  /** Answers one of its asks through the agent's own channel. Gives whether the verdict's words went with it. */
  reply?(askId: string, verdict: Verdict): Promise<boolean>;
  dispose(): void;
}

export class MissingConversationError extends Error {
  constructor(agentName: string, conversationId: string, folder: string) {
    super(`${agentName} has no conversation ${conversationId} in ${folder}. It was deleted, or is kept elsewhere.`);
  }
}

/** The values of the variables that say where an agent keeps conversations; null for one that is unset. */
export function homeVariablesOf({ homeVariables = [] }: Agent, env: Environment): Record<string, string | null> {
  return Object.fromEntries(homeVariables.map((name) => [name, env[name] ?? null]));
}
