import type { Entry } from '@shared/history';
import type { Tokens } from '@shared/usage';

/** An agent's own record of its conversations. Only `remove`, `restore` and `setArchived` write to it. */
export interface HistoryStore {
  /** Every conversation, subagents included, without reading them. `report` hears of a part that cannot be listed. */
  scan(report: (problem: string) => void): Promise<StoredConversation[]>;
  /** All that it holds of a family. What is not a file already is written under `scratch`. */
  files(family: Family, scratch: string): Promise<StoreFile[]>;
  /** What `restore` needs besides, where only the agent itself can produce it. */
  exportForRestore?(family: Family, scratch: string): Promise<StoreFile[]>;
  /** Why the family must not be deleted now. `knownTabs` are sessions that are known to be in other conversations. */
  obstacle(family: Family, knownTabs: string[]): Promise<string | undefined>;
  remove(family: Family): Promise<void>;
  restore(family: Family, files: StoreFile[]): Promise<void>;
  /** Where the agent has an archive of its own. */
  setArchived?(id: string, isArchived: boolean): Promise<void>;
  /** What a deletion leaves behind, as a sentence. */
  keptElsewhere: string;
}

/** Each comes after its parent. */
export function subagentsOf(root: StoredConversation, all: StoredConversation[]): StoredConversation[] {
  const family = new Set([root]);
  for (const parent of family) for (const each of all) if (each.parentId === parent.id) family.add(each);
  return [...family].slice(1);
}

/** A conversation and its subagents, each after its parent. */
export interface Family {
  ids: [string, ...string[]];
  dir: string;
}

export interface StoreFile {
  /** The file's name in an archive, with "/" between the parts. */
  name: string;
  path: string;
  /** The file belongs to the conversation that this one was forked from, and is never deleted with this one. */
  isBorrowed?: boolean;
  /** It comes from where the conversation has gone on, and replaces a copy that was written before it. */
  mayBeRewritten?: boolean;
}

/** Something that can be read into the index. */
export interface Source {
  /** Changes whenever the content does. */
  stamp: string;
  /** Whether all that was read up to this bookmark still stands. */
  continues?(bookmark: string): boolean;
  read(bookmark?: string): AsyncIterable<Passage>;
  /** The entries of the passage that had this `locator`. */
  reread?(locator: string): Entry[];
}

export interface StoredConversation extends Source {
  id: string;
  parentId?: string;
  /** The account whose store has it. Absent for the usual one. */
  account?: string;
  updatedAt: number;
  /** Absent where the agent cannot archive it. */
  isArchived?: boolean;
  /** Quick, however long the conversation is. Undefined if nothing was ever said in it. */
  describe(): Promise<Description | undefined>;
}

export interface Description {
  title?: string;
  dir?: string;
  model?: string;
  startedAt?: number;
  /** The time of its last record, and not the file's, which changes when the file is copied. */
  updatedAt?: number;
  problems?: string[];
}

/** What one model used. */
export interface ModelShare extends Tokens {
  model: string;
  costUsd?: number;
}

/** One model response. `key` and `request` are the same wherever it is copied. */
export interface UsageRecord extends ModelShare {
  key: string;
  request?: string;
  /** The record may be a copy under another `request`, and counts only if no sure record has its `key`. */
  mayRepeat?: boolean;
  /** It is known to have been made in another conversation, and counts here only if that one is gone. */
  isInherited?: boolean;
  at: number;
}

/** All that a conversation and its subagents have used since `startedAt`. A resume or a fork carries it on. */
export interface RunningTotal {
  startedAt: number;
  /** The key of the last response that it includes. */
  afterKey: string;
  /** The response that it follows is inherited, so this conversation may have added nothing to it. */
  isInherited?: boolean;
  at: number;
  shares: ModelShare[];
}

/** What a stretch of a conversation holds. The last passage also says how the reading ended. */
export interface Passage {
  entries: Entry[];
  usage: UsageRecord[];
  totals: RunningTotal[];
  /** What `reread` finds it again by. */
  locator?: string;
  ending?: { bookmark?: string; problems: string[]; hasFailed?: boolean; rewound?: TimeSpan[] };
}

/** In epoch milliseconds. With no `until`, it has no end. */
export interface TimeSpan {
  from: number;
  until?: number;
}

/** About how much of a store goes into a passage. Larger ones make a smaller index, and each match slower to check. */
export const PASSAGE_BYTES = 64 << 10;

export function newPassage(): Passage {
  return { entries: [], usage: [], totals: [] };
}
