// The part of GitLab's GraphQL API that Recto uses, with the names and types of its reference.
import { buildSchema, type ExecutionResult, graphqlSync } from 'graphql';
import type { HostedProject, Issue, Job, Pull, World } from './world';

export const SERVER = 'gitlab.test';

const SCHEMA = buildSchema(`
  scalar Time
  enum IssueState { opened closed locked all }
  enum MergeRequestState { merged opened closed locked all }
  enum MergeRequestSort { CREATED_ASC CREATED_DESC UPDATED_ASC UPDATED_DESC }
  enum MergeRequestReviewState { UNREVIEWED REVIEWED REQUESTED_CHANGES APPROVED UNAPPROVED REVIEW_STARTED }
  enum DetailedMergeStatus {
    UNCHECKED CHECKING MERGEABLE CI_MUST_PASS CI_STILL_RUNNING DISCUSSIONS_NOT_RESOLVED DRAFT_STATUS NOT_OPEN
    NOT_APPROVED BLOCKED_STATUS PREPARING CONFLICT NEED_REBASE APPROVALS_SYNCING REQUESTED_CHANGES
  }
  enum CiJobStatus { CREATED WAITING_FOR_RESOURCE PREPARING PENDING RUNNING SUCCESS FAILED CANCELED SKIPPED MANUAL SCHEDULED }
  enum PipelineStatusEnum { CREATED WAITING_FOR_RESOURCE PREPARING PENDING RUNNING SUCCESS FAILED CANCELED SKIPPED MANUAL SCHEDULED }
  type PageInfo { hasNextPage: Boolean! endCursor: String }
  type UserCore { id: ID! }
  type UserCoreConnection { nodes: [UserCore] }
  type UserMergeRequestInteraction { reviewState: MergeRequestReviewState }
  type MergeRequestReviewer { mergeRequestInteraction: UserMergeRequestInteraction }
  type MergeRequestReviewerConnection { nodes: [MergeRequestReviewer] }
  type CiJob { id: ID name: String allowFailure: Boolean! webPath: String }
  type CiJobConnection { count: Int! nodes: [CiJob] }
  type Pipeline {
    id: ID! status: PipelineStatusEnum! path: String project: Project
    jobs(retried: Boolean, statuses: [CiJobStatus!]): CiJobConnection
  }
  type Issue { webUrl: String! title: String! description: String state: IssueState! }
  type MergeRequest {
    iid: String! webUrl: String title: String! description: String state: MergeRequestState! draft: Boolean!
    targetBranch: String! sourceBranch: String! sourceProject: Project diffHeadSha: String
    detailedMergeStatus: DetailedMergeStatus conflicts: Boolean! updatedAt: Time!
    userNotesCount: Int resolvableDiscussionsCount: Int resolvedDiscussionsCount: Int headPipeline: Pipeline
    approved: Boolean! approvedBy(first: Int): UserCoreConnection reviewers: MergeRequestReviewerConnection
  }
  type MergeRequestConnection { pageInfo: PageInfo! nodes: [MergeRequest] }
  type Project {
    fullPath: ID!
    issue(iid: String): Issue
    mergeRequest(iid: String!): MergeRequest
    mergeRequests(sourceBranches: [String!], sort: MergeRequestSort, first: Int, after: String): MergeRequestConnection
  }
  type Query { project(fullPath: ID!): Project }
  input MergeRequestSetDraftInput { projectPath: ID! iid: String! draft: Boolean! }
  type MergeRequestSetDraftPayload { errors: [String!]! }
  type Mutation { mergeRequestSetDraft(input: MergeRequestSetDraftInput!): MergeRequestSetDraftPayload }
`);

const JOB_STATUS = { pending: 'RUNNING', passed: 'SUCCESS', failed: 'FAILED' };
const MERGE_STATUS = { conflicts: 'CONFLICT', behind: 'NEED_REBASE', blocked: 'BLOCKED_STATUS', unknown: 'CHECKING' };
const REVIEW_STATE = { approved: 'APPROVED', 'changes-requested': 'REQUESTED_CHANGES', awaited: 'UNREVIEWED' };

/** What GitLab can say and a `World` cannot. A test sets these on a job or a pull request. */
export interface JobExtras {
  status?: 'MANUAL' | 'SKIPPED' | 'CANCELED';
  allowFailure?: boolean;
  /** It starts another pipeline, and has no page or log of its own. */
  isBridge?: boolean;
}
export interface PullExtras {
  pipelineStatus?: 'FAILED' | 'MANUAL' | 'SKIPPED';
}

export function projectIn(world: World, path: string): HostedProject | undefined {
  return [...world.projects.values()].find((each) => each.path.toLowerCase() === path.toLowerCase());
}

export function stateOf({ state }: Issue | Pull): string {
  return state === 'open' ? 'opened' : state;
}

/** A merge request's pipeline runs in the project of its branch. */
function pipelineOf(world: World, pull: Pull & PullExtras): object | null {
  const jobs: (Job & JobExtras)[] = world.jobs.get(pull.commit) ?? [];
  if (jobs.length === 0 && !pull.pipelineStatus) return null;
  const { path } = pull.head;
  const statusOf = (job: Job & JobExtras): string => job.status ?? JOB_STATUS[job.state];
  const deciding = jobs.filter(({ allowFailure }) => !allowFailure).map(statusOf);
  return {
    id: `gid://gitlab/Ci::Pipeline/${pull.number}`,
    status:
      pull.pipelineStatus ?? ['RUNNING', 'FAILED', 'CANCELED'].find((each) => deciding.includes(each)) ?? 'SUCCESS',
    path: `/${path}/-/pipelines/${pull.number}`,
    project: { fullPath: path },
    jobs({ statuses }: { statuses?: string[] }) {
      const chosen = jobs.filter((job) => statuses?.includes(statusOf(job)) ?? true).reverse();
      const nodes = chosen.slice(0, 100).map(({ id, name, allowFailure = false, isBridge, isExternal }) => ({
        id: `gid://gitlab/${isBridge ? 'Ci::Bridge' : isExternal ? 'GenericCommitStatus' : 'Ci::Build'}/${id}`,
        name,
        allowFailure,
        webPath: isBridge ? null : `/${path}/-/jobs/${id}`,
      }));
      return { count: chosen.length, nodes };
    },
  };
}

function mergeRequestOf(world: World, project: HostedProject, pull: Pull): object {
  const { number, state, isDraft, head, review, merge, threads } = pull;
  const mergeStatus = isDraft ? 'DRAFT_STATUS' : merge ? MERGE_STATUS[merge] : 'MERGEABLE';
  return {
    iid: String(number),
    webUrl: `https://${SERVER}/${project.path}/-/merge_requests/${number}`,
    title: isDraft ? `Draft: ${pull.title}` : pull.title,
    description: pull.body || null,
    state: stateOf(pull),
    draft: isDraft,
    targetBranch: pull.base,
    sourceBranch: head.branch,
    sourceProject: world.projects.has(head.path) ? { fullPath: head.path } : null,
    diffHeadSha: pull.commit,
    detailedMergeStatus: state === 'open' ? mergeStatus : 'NOT_OPEN',
    conflicts: merge === 'conflicts',
    updatedAt: pull.updatedAt,
    userNotesCount: threads.flatMap(({ messages }) => messages).length,
    resolvableDiscussionsCount: threads.filter(({ file, isResolved }) => file || isResolved).length,
    resolvedDiscussionsCount: threads.filter(({ isResolved }) => isResolved).length,
    headPipeline: () => pipelineOf(world, pull),
    // As in a paid edition that requires no approval.
    approved: true,
    approvedBy: { nodes: review === 'approved' ? [{ id: 'gid://gitlab/User/2' }] : [] },
    reviewers: { nodes: review === 'none' ? [] : [{ mergeRequestInteraction: { reviewState: REVIEW_STATE[review] } }] },
  };
}

function projectOf(world: World, project: HostedProject): object {
  return {
    fullPath: project.path,
    issue({ iid }: { iid: string }) {
      const issue = project.issues.find(({ number }) => String(number) === iid);
      const webUrl = `https://${SERVER}/${project.path}/-/issues/${iid}`;
      return issue && { webUrl, title: issue.title, description: issue.body || null, state: stateOf(issue) };
    },
    mergeRequest({ iid }: { iid: string }) {
      const pull = project.pull(Number(iid));
      return pull && mergeRequestOf(world, project, pull);
    },
    mergeRequests({
      sourceBranches,
      first = 100,
      after,
    }: {
      sourceBranches?: string[];
      first?: number;
      after?: string;
    }) {
      const listed = project.pulls
        .filter(
          ({ head, number }) => (sourceBranches?.includes(head.branch) ?? true) && (!after || number < Number(after)),
        )
        .reverse();
      const page = listed.slice(0, Math.min(first, world.pageSize));
      return {
        pageInfo: { hasNextPage: page.length < listed.length, endCursor: page.at(-1)?.number.toString() },
        nodes: page.map((pull) => mergeRequestOf(world, project, pull)),
      };
    },
  };
}

export function answerQuery(world: World, source: string, variableValues?: Record<string, unknown>): ExecutionResult {
  const rootValue = {
    project({ fullPath }: { fullPath: string }) {
      const project = projectIn(world, fullPath);
      return project && projectOf(world, project);
    },
    mergeRequestSetDraft({ input }: { input: { projectPath: string; iid: string; draft: boolean } }) {
      const pull = projectIn(world, input.projectPath)?.pull(Number(input.iid));
      if (!pull)
        throw new Error(
          "The resource that you are attempting to access does not exist or you don't have permission to perform this action",
        );
      Object.assign(pull, { isDraft: input.draft, updatedAt: world.now() });
      return { errors: [] };
    },
  };
  return graphqlSync({ schema: SCHEMA, source, rootValue, variableValues });
}
