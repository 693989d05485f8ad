// All that Recto asks of a forge. Each adapter runs the user's own tool, which holds their token.
import { Refusal } from '@shared/errors';
import type { MergeMethod } from '@shared/landing';
import type { ForgeCheck, PullRequest } from '@shared/pull-request';
import type { ReviewerThread } from '@shared/reviewers';

/** A repository on a forge, as in `{server: "github.com", path: "expressjs/express"}`. */
export interface Project {
  kind: 'github' | 'gitlab';
  server: string;
  path: string;
}

/** A branch, in the project itself or in a fork of it. */
export interface Head {
  path: string;
  branch: string;
}

export interface ProjectFacts {
  defaultBranch: string;
  /** The path of the project that it is a fork of. */
  parent?: string;
  mergeMethods: MergeMethod[];
}

/** An issue or a pull request, to start a task from. */
export interface Topic {
  number: number;
  url: string;
  title: string;
  body: string;
  isOpen: boolean;
  /** `ref` is where the project itself has its commits, as in "refs/pull/7/head". `head` is absent if its fork is gone. */
  pullRequest?: { head?: Head; ref: string; commit: string; base: string };
}

/** Holds for every request to that server until it is mended, unlike a plain `Refusal` of one request. */
export class ForgeTrouble extends Refusal {
  constructor(
    readonly kind: 'missing' | 'old' | 'signed-out' | 'rate-limited' | 'offline',
    message: string,
    /** When the forge has said to ask again, in milliseconds since 1970. */
    readonly retryAt?: number,
  ) {
    super(message);
  }
}

/** One project: the one that pull requests are against. */
export interface Forge {
  readonly project: Project;
  describe(): Promise<ProjectFacts>;
  /** For each head its open pull request, or else its latest. It takes one request for up to 100 heads. */
  look(heads: Head[]): Promise<(PullRequest | undefined)[]>;
  open(order: { head: Head; base: string; title: string; body: string; isDraft: boolean }): Promise<PullRequest>;
  markReady(number: number): Promise<void>;
  /** The forge refuses if `commit` is no longer its latest. It never sets the pull request to be merged later. */
  merge(number: number, order: { commit: string; method: MergeMethod }): Promise<void>;
  /** As plain text, with no time stamps or section marks. Undefined for a check whose log is not on the forge. */
  logOf(check: ForgeCheck): Promise<string | undefined>;
  /** Every page of them, the oldest first. */
  threads(number: number): Promise<ReviewerThread[]>;
  reply(number: number, threadId: string, text: string): Promise<void>;
  resolve(number: number, threadId: string, isResolved: boolean): Promise<void>;
  /** On GitLab an issue and a pull request can have one number, and with no `kind` it is the issue. */
  topic(number: number, kind?: 'issue' | 'pull-request'): Promise<Topic>;
}
