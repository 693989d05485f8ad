// The world as the objects of GitHub's schema. A field that is a function is worked out only when a query asks for it.
import { Declined, type HostedProject, type Issue, type Job, type Pull, type Thread, type World } from './world';

export class NotFound extends Error {}

type Node = Record<string, unknown>;
interface Paging {
  first?: number;
  last?: number;
  after?: string;
}
interface PullFilter extends Paging {
  states?: string[];
  headRefName?: string;
  orderBy?: { direction: string };
}
type Input = { input: Record<string, string> };

const DECISIONS = {
  approved: 'APPROVED',
  'changes-requested': 'CHANGES_REQUESTED',
  awaited: 'REVIEW_REQUIRED',
  none: null,
};
const MERGE_STATES = { conflicts: 'DIRTY', behind: 'BEHIND', blocked: 'BLOCKED', unknown: 'UNKNOWN' };
const JOB_STATES = { pending: 'PENDING', passed: 'SUCCESS', failed: 'FAILURE' };

/** For one request. An id is its kind and what finds it, as in "pull owner/name 7". */
export class Graph {
  private readonly branches = new Map<HostedProject, string[]>();

  constructor(
    private readonly world: World,
    private readonly server: string,
  ) {}

  /** The fields of both `Query` and `Mutation`. */
  root(): Node {
    const setResolved =
      (isResolved: boolean) =>
      ({ input }: Input) => {
        // The pull request's time stays, since GitHub does not promise that a resolution moves it.
        this.find(input.threadId, 'thread').thread.isResolved = isResolved;
        return {};
      };
    return {
      viewer: { login: this.world.user },
      repository: ({ owner, name }: Record<string, string>) => this.repository(this.project(`${owner}/${name}`)),
      node: ({ id }: { id: string }) => {
        const [kind = ''] = id.split(' ');
        const { project, pull, thread } = this.find(id, kind);
        if (kind === 'thread') return this.thread(project, pull, thread);
        return kind === 'rollup' ? this.rollup(project, pull) : this.pull(project, pull);
      },
      createPullRequest: ({ input }: Input) => {
        const project = this.project(input.repositoryId);
        const [branch = '', owner] = input.headRefName.split(':').reverse();
        const path = input.headRepositoryId ?? (owner ? project.path.replace(/^[^/]+/, owner) : project.path);
        const { title, body = '', baseRefName: base, draft } = input;
        const pull = project.open({ head: { path, branch }, title, body, base, isDraft: Boolean(draft) });
        return { pullRequest: this.pull(project, pull) };
      },
      markPullRequestReadyForReview: ({ input }: Input) => {
        Object.assign(this.find(input.pullRequestId, 'pull').pull, { isDraft: false, updatedAt: this.world.now() });
        return {};
      },
      mergePullRequest: ({ input }: Input) => {
        const { project, pull } = this.find(input.pullRequestId, 'pull');
        project.merge(pull, input.expectedHeadOid, (input.mergeMethod ?? 'MERGE').toLowerCase() as 'merge');
        return {};
      },
      addComment: ({ input }: Input) => {
        const { project, pull } = this.find(input.subjectId, 'pull');
        project.comment(pull, this.bodyOf(input), {}, this.world.user);
        return {};
      },
      addPullRequestReviewThreadReply: ({ input }: Input) => {
        const { project, pull, thread } = this.find(input.pullRequestReviewThreadId, 'thread');
        project.reply(pull, thread, this.bodyOf(input), this.world.user);
        return {};
      },
      resolveReviewThread: setResolved(true),
      unresolveReviewThread: setResolved(false),
    };
  }

  private bodyOf({ body }: Input['input']): string {
    if (!body.trim()) throw new Declined('Body cannot be blank');
    if (body.length > 65_536) throw new Declined('Body is too long (maximum is 65536 characters)');
    return body;
  }

  private project(path: string): HostedProject {
    const found = [...this.world.projects.values()].find((each) => each.path.toLowerCase() === path.toLowerCase());
    if (!found) throw new NotFound(`Could not resolve to a Repository with the name '${path}'.`);
    return found;
  }

  private find(id: string, wanted: string): { project: HostedProject; pull: Pull; thread: Thread } {
    const [kind, path = '', number, threadId] = id.split(' ');
    const project = this.world.projects.get(path);
    const pull = project?.pull(Number(number));
    const thread = pull?.threads.find((each) => each.id === Number(threadId));
    if (kind !== wanted || !project || !pull || (kind === 'thread' && !thread))
      throw new NotFound(`Could not resolve to a node with the global id of '${id}'`);
    return { project, pull, thread: thread as Thread };
  }

  private page<Item>(items: Item[], { first, last, after }: Paging, toNode: (item: Item) => Node): Node {
    const size = Math.min(first ?? last ?? 0, this.world.pageSize);
    const start = last ? Math.max(0, items.length - size) : Number(after ? atob(after) : 0);
    const end = Math.min(start + size, items.length);
    return {
      totalCount: items.length,
      nodes: () => items.slice(start, end).map(toNode),
      pageInfo: { hasNextPage: end < items.length, endCursor: end > start ? btoa(String(end)) : null },
    };
  }

  private pulls(projects: HostedProject[], filter: PullFilter, headPath?: string): Node {
    const { states, headRefName, orderBy } = filter;
    const found = projects
      .flatMap((project) => project.pulls.map((pull) => ({ project, pull })))
      .filter(({ pull }) => !states || states.includes(pull.state.toUpperCase()))
      .filter(
        ({ pull: { head } }) => head.branch === (headRefName ?? head.branch) && head.path === (headPath ?? head.path),
      );
    if (orderBy?.direction === 'DESC') found.reverse();
    return this.page(found, filter, ({ project, pull }) => this.pull(project, pull));
  }

  private hasRef(project: HostedProject, name: string): boolean {
    const names = this.branches.get(project) ?? project.bare.git('for-each-ref', '--format=%(refname)').split('\n');
    this.branches.set(project, names);
    return names.includes(name);
  }

  private repository(project: HostedProject): Node {
    const { path, parent, mergeMethods } = project;
    const pullRequest = ({ number }: { number: number }): Node => {
      const pull = project.pull(number);
      if (!pull) throw new NotFound(`Could not resolve to an issue or pull request with the number of ${number}.`);
      return this.pull(project, pull);
    };
    return {
      id: path,
      nameWithOwner: path,
      owner: { __typename: 'User', login: path.split('/')[0] },
      isInOrganization: false,
      parent: () => parent && this.repository(parent),
      defaultBranchRef: { name: project.defaultBranch },
      mergeCommitAllowed: mergeMethods.includes('merge'),
      squashMergeAllowed: mergeMethods.includes('squash'),
      rebaseMergeAllowed: mergeMethods.includes('rebase'),
      pullRequest,
      pullRequests: (filter: PullFilter) => this.pulls([project], filter),
      issueOrPullRequest: ({ number }: { number: number }) => {
        const issue = project.issues.find((each) => each.number === number);
        return issue ? this.issue(project, issue) : pullRequest({ number });
      },
      ref: ({ qualifiedName }: { qualifiedName: string }) => {
        const headRefName = qualifiedName.replace('refs/heads/', '');
        const associatedPullRequests = (filter: PullFilter): Node =>
          this.pulls([...this.world.projects.values()], { ...filter, headRefName }, path);
        return this.hasRef(project, qualifiedName) ? { associatedPullRequests } : null;
      },
    };
  }

  private issue({ path }: HostedProject, { number, title, body, state }: Issue): Node {
    const url = `https://${this.server}/${path}/issues/${number}`;
    return { __typename: 'Issue', number, title, body, url, closed: state !== 'open' };
  }

  private urlOf({ path }: HostedProject, { number }: Pull): string {
    return `https://${this.server}/${path}/pull/${number}`;
  }

  private pull(project: HostedProject, pull: Pull): Node {
    const { number, title, body, state, isDraft, updatedAt, threads, merge, review } = pull;
    const source = this.world.projects.get(pull.head.path);
    const loose = (isSummary: boolean) => (paging: Paging) =>
      this.page(
        threads
          .filter((each) => !each.file && Boolean(each.isSummary) === isSummary)
          .flatMap(({ messages }) => messages),
        paging,
        (message) => ({ ...this.message(project, pull, message), state: 'COMMENTED' }),
      );
    const verdicts = ['approved', 'changes-requested'].includes(review) ? [DECISIONS[review]] : [];
    return {
      __typename: 'PullRequest',
      ...{ number, title, body, isDraft, updatedAt },
      id: `pull ${project.path} ${number}`,
      url: this.urlOf(project, pull),
      state: state.toUpperCase(),
      closed: state !== 'open',
      baseRefName: pull.base,
      headRefName: pull.head.branch,
      headRefOid: pull.commit,
      repository: () => this.repository(project),
      headRepository: () => source && this.repository(source),
      mergeable: merge === 'conflicts' ? 'CONFLICTING' : merge === 'unknown' ? 'UNKNOWN' : 'MERGEABLE',
      mergeStateStatus: merge ? MERGE_STATES[merge] : 'CLEAN',
      reviewDecision: DECISIONS[review],
      reviewRequests: { totalCount: 0 },
      latestOpinionatedReviews: (paging: Paging) => this.page(verdicts, paging, (verdict) => ({ state: verdict })),
      totalCommentsCount: threads.flatMap(({ messages }) => messages).length,
      statusCheckRollup: () => this.rollup(project, pull),
      reviewThreads: (paging: Paging) =>
        this.page(
          threads.filter(({ file }) => file),
          paging,
          (thread) => this.thread(project, pull, thread),
        ),
      reviews: loose(true),
      comments: loose(false),
    };
  }

  private rollup({ path }: HostedProject, { number, commit }: Pull): Node | null {
    const jobs = this.world.jobs.get(commit) ?? [];
    const countsOf = (isExternal: boolean): Node[] =>
      Object.entries(JOB_STATES).map(([state, name]) => ({
        state: name,
        count: jobs.filter((job) => job.state === state && Boolean(job.isExternal) === isExternal).length,
      }));
    const contexts = (paging: Paging): Node => ({
      ...this.page(jobs, paging, (job) => this.check(path, job)),
      checkRunCountsByState: countsOf(false),
      statusContextCountsByState: countsOf(true),
    });
    return jobs.length ? { __typename: 'StatusCheckRollup', id: `rollup ${path} ${number}`, contexts } : null;
  }

  private check(path: string, { id, name, state, isExternal }: Job): Node {
    if (isExternal)
      return {
        __typename: 'StatusContext',
        id: `status ${id}`,
        context: name,
        state: JOB_STATES[state],
        targetUrl: `https://ci.example.invalid/${id}`,
      };
    return {
      __typename: 'CheckRun',
      id: `run ${id}`,
      databaseId: id,
      name,
      conclusion: state === 'pending' ? null : JOB_STATES[state],
      detailsUrl: `https://${this.server}/${path}/actions/runs/1/job/${id}`,
      checkSuite: { workflowRun: { event: 'pull_request', workflow: { name: 'CI' } } },
    };
  }

  private message(project: HostedProject, pull: Pull, { id, author, text, at }: Thread['messages'][number]): Node {
    const url = `${this.urlOf(project, pull)}#comment-${id}`;
    return {
      id: `message ${id}`,
      author: { __typename: 'User', login: author },
      body: text,
      createdAt: at,
      url,
      isMinimized: false,
    };
  }

  /** GitHub's `line` is a range's last. Here any later push makes a thread outdated, which leaves it only its original lines. */
  private thread(project: HostedProject, pull: Pull, thread: Thread): Node {
    const { line, endLine, isResolved, commit } = thread;
    const [originalStartLine, originalLine] = endLine ? [line, endLine] : [undefined, line];
    const diffSide = thread.side === 'old' ? 'LEFT' : 'RIGHT';
    return {
      __typename: 'PullRequestReviewThread',
      ...{ originalStartLine, originalLine, diffSide, isResolved },
      ...(commit === pull.commit && { startLine: originalStartLine, line: originalLine }),
      id: `thread ${project.path} ${pull.number} ${thread.id}`,
      path: thread.file,
      startDiffSide: endLine ? diffSide : null,
      subjectType: line ? 'LINE' : 'FILE',
      viewerCanResolve: !isResolved,
      viewerCanUnresolve: isResolved,
      comments: (paging: Paging) =>
        this.page(thread.messages, paging, (message) => ({
          ...this.message(project, pull, message),
          state: 'SUBMITTED',
          originalCommit: { oid: commit },
        })),
    };
  }
}
