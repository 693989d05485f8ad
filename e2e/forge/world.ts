// What a stand-in forge knows. `github.ts` and `gitlab.ts` each serve it to the real tool, so one test can run on both.
import type { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';

export interface Job {
  id: number;
  name: string;
  state: 'pending' | 'passed' | 'failed';
  log: string;
  /** Another service ran it and set the commit's status, so the forge has no log. */
  isExternal?: boolean;
}

export interface Thread {
  id: number;
  /** With no `file` it is a plain comment on the whole, or with `isSummary` the words that came with a review. */
  file?: string;
  isSummary?: boolean;
  line?: number;
  endLine?: number;
  side?: 'old' | 'new';
  commit: string;
  isResolved: boolean;
  messages: { id: number; author: string; text: string; at: string }[];
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  state: 'open' | 'closed';
}

export interface Pull extends Omit<Issue, 'state'> {
  state: 'open' | 'merged' | 'closed';
  head: { path: string; branch: string };
  base: string;
  isDraft: boolean;
  /** As of the last `settle`. */
  commit: string;
  review: 'approved' | 'changes-requested' | 'awaited' | 'none';
  /** In place of what git says. */
  merge?: 'conflicts' | 'behind' | 'blocked' | 'unknown';
  threads: Thread[];
  updatedAt: string;
}

/** A request that the forge turns down, in its own words. */
export class Declined extends Error {}

/** A project, whose branches are those of a real bare repository. */
export class HostedProject {
  readonly pulls: Pull[] = [];
  readonly issues: Issue[] = [];
  mergeMethods: ('merge' | 'squash' | 'rebase')[] = ['merge', 'squash', 'rebase'];
  defaultBranch = 'main';

  constructor(
    private readonly world: World,
    readonly path: string,
    readonly bare: Repository,
    readonly parent?: HostedProject,
  ) {}

  tipOf(branch: string): string | undefined {
    return this.bare.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`).trim() || undefined;
  }

  pull(number: number): Pull | undefined {
    return this.pulls.find((each) => each.number === number);
  }

  addIssue(title: string, body: string): Issue {
    const issue = { number: this.pulls.length + this.issues.length + 1, title, body, state: 'open' as const };
    this.issues.push(issue);
    return issue;
  }

  open(given: Pick<Pull, 'head' | 'title'> & Partial<Pull>): Pull {
    const { head, base = this.defaultBranch } = given;
    if (!this.world.projects.get(head.path)?.tipOf(head.branch)) throw new Declined(`No branch ${head.branch}`);
    if (!this.tipOf(base)) throw new Declined(`No branch ${base}`);
    if (
      this.pulls.some(
        (each) => each.state === 'open' && each.head.path === head.path && each.head.branch === head.branch,
      )
    )
      throw new Declined(`A pull request already exists for ${head.branch}`);
    const number = this.pulls.length + this.issues.length + 1;
    const rest = {
      body: '',
      isDraft: false,
      commit: '',
      review: 'none' as const,
      threads: [],
      updatedAt: this.world.now(),
    };
    const pull: Pull = { number, state: 'open', base, ...rest, ...given };
    this.pulls.push(pull);
    this.settle();
    return pull;
  }

  /** Takes in what has been pushed. A server calls it before each reply. */
  settle(): void {
    const listings = new Map<string, string>();
    for (const pull of this.pulls.filter(({ state }) => state === 'open')) {
      const { path, branch } = pull.head;
      const source = this.world.projects.get(path)?.bare;
      if (source && !listings.has(path))
        listings.set(path, source.git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads'));
      const line = listings
        .get(path)
        ?.split('\n')
        .find((each) => each.startsWith(`refs/heads/${branch} `));
      const commit = line?.split(' ')[1];
      if (!source || !commit || commit === pull.commit) continue;
      const refs = ['pull', 'merge-requests'].map((kind) => `+refs/heads/${branch}:refs/${kind}/${pull.number}/head`);
      this.bare.git('fetch', '--quiet', source.dir, ...refs);
      Object.assign(pull, { commit, updatedAt: this.world.now() });
    }
  }

  /** A rebase is carried out as a squash, which gives the base the same files. */
  merge(pull: Pull, expected: string | undefined, method: 'merge' | 'squash' | 'rebase'): void {
    this.settle();
    if (pull.state !== 'open' || pull.isDraft || pull.merge) throw new Declined('It is not mergeable');
    if (expected && expected !== pull.commit) throw new Declined('Head branch was modified');
    if (!this.mergeMethods.includes(method)) throw new Declined(`${method} is not allowed on this repository`);
    const base = this.tipOf(pull.base) ?? '';
    const tree = this.bare.git('merge-tree', '--write-tree', base, pull.commit).trim();
    const parents = (method === 'merge' ? [base, pull.commit] : [base]).flatMap((parent) => ['-p', parent]);
    const made = this.bare.git('commit-tree', tree, ...parents, '-m', `${pull.title} (#${pull.number})`).trim();
    this.bare.git('update-ref', `refs/heads/${pull.base}`, made);
    Object.assign(pull, { state: 'merged', updatedAt: this.world.now() });
  }

  comment(pull: Pull, text: string, at: Partial<Thread> = {}, author = 'reviewer'): Thread {
    const thread = { id: this.world.nextId(), commit: pull.commit, isResolved: false, messages: [], ...at };
    pull.threads.push(thread);
    this.reply(pull, thread, text, author);
    return thread;
  }

  reply(pull: Pull, thread: Thread, text: string, author = 'reviewer'): void {
    pull.updatedAt = this.world.now();
    thread.messages.push({ id: this.world.nextId(), author, text, at: pull.updatedAt });
  }
}

export class World {
  readonly projects = new Map<string, HostedProject>();
  /** By commit. */
  readonly jobs = new Map<string, Job[]>();
  /** A line for each request that a server has had. */
  readonly requests: string[] = [];
  /** While it is set, every request meets it. Offline, connections are dropped. */
  trouble?: 'signed-out' | 'rate-limited' | 'offline';
  /** While it is set, GitHub carries out each request and then drops the connection. */
  losesReplies = false;
  /** The most items in one page of a list, however many are asked for. */
  pageSize = 100;
  /** Whose token the tool has. */
  readonly user = 'user';
  private lastId = 1000;
  private lastTime = 0;

  addProject(path: string, bare: Repository, parent?: HostedProject): HostedProject {
    const project = new HostedProject(this, path, bare, parent);
    this.projects.set(path, project);
    return project;
  }

  /** Replaces a commit's job of that name with a new run of it. */
  report(commit: string, name: string, state: Job['state'], log = ''): Job {
    const job = { id: this.nextId(), name, state, log };
    this.jobs.set(commit, [...(this.jobs.get(commit) ?? []).filter((each) => each.name !== name), job]);
    return job;
  }

  nextId(): number {
    return ++this.lastId;
  }

  /** In whole seconds, as a forge has it, and later at each call. */
  now(): string {
    this.lastTime = Math.max(this.lastTime + 1000, Math.floor(Date.now() / 1000) * 1000);
    return new Date(this.lastTime).toISOString().replace('.000', '');
  }
}

/** A server on this machine that the real tool talks to. */
export interface StandIn {
  world: World;
  /** The forge's name in a remote's address. */
  server: string;
  /** Puts the tool on a sandbox's PATH, signed in to this server and with nowhere else to go. */
  introduce(sandbox: Sandbox): void;
  close(): Promise<void>;
}
