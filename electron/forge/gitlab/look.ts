// The state of many merge requests in one GraphQL request.
import { Refusal } from '@shared/errors';
import { ObjectId } from '@shared/ids';
import type { ForgeCheck, PullRequest } from '@shared/pull-request';
import { z } from 'zod';
import type { Head, Project } from '../forge';
import type { GitlabApi } from './api';
import { withoutDraftMark } from './text';

/** Other people's forks can have any number of merge requests from a branch such as "main". */
const FRUITLESS_PAGES = 3;

// GitLab refuses a query whose complexity is over 250. A field for each branch would pass that, so there is one list.
const LOOK = `query Look($path: ID!, $branches: [String!], $after: String) {
  project(fullPath: $path) {
    mergeRequests(sourceBranches: $branches, sort: CREATED_DESC, first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        iid webUrl title state draft targetBranch sourceBranch sourceProject { fullPath } diffHeadSha
        detailedMergeStatus conflicts updatedAt userNotesCount resolvableDiscussionsCount resolvedDiscussionsCount
        approved approvedBy(first: 1) { nodes { id } }
        reviewers { nodes { mergeRequestInteraction { reviewState } } }
        headPipeline {
          id status path project { fullPath }
          passed: jobs(retried: false, statuses: [SUCCESS]) { count }
          unfinished: jobs(retried: false, statuses: [CREATED, WAITING_FOR_RESOURCE, PREPARING, PENDING, RUNNING, SCHEDULED]) { count }
          unsuccessful: jobs(retried: false, statuses: [FAILED, CANCELED]) { nodes { id name allowFailure webPath } }
        }
      }
    }
  }
}`;

const Path = z.object({ fullPath: z.string() }).nullable();
const Count = z.object({ count: z.int() }).nullable();

/** A list is null, as is an item in it, if the user may not see it. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const list = z.object({ nodes: z.array(item.nullable()) }).nullable();
  return list.transform((found) => found?.nodes.filter((each) => each !== null) ?? []);
}

const Pipeline = z.object({
  id: z.string(),
  status: z.string(),
  path: z.string().nullable(),
  project: Path,
  passed: Count,
  unfinished: Count,
  unsuccessful: listOf(
    z.object({
      id: z.string(),
      name: z.string().nullable(),
      allowFailure: z.boolean(),
      webPath: z.string().nullable(),
    }),
  ),
});

const MergeRequest = z.object({
  iid: z.coerce.number(),
  webUrl: z.url(),
  title: z.string(),
  state: z.string(),
  draft: z.boolean(),
  targetBranch: z.string(),
  sourceBranch: z.string(),
  sourceProject: Path,
  diffHeadSha: ObjectId.nullable(),
  detailedMergeStatus: z.string().nullable(),
  conflicts: z.boolean(),
  updatedAt: z.string(),
  userNotesCount: z.int().nullable(),
  resolvableDiscussionsCount: z.int().nullable(),
  resolvedDiscussionsCount: z.int().nullable(),
  approved: z.boolean(),
  approvedBy: listOf(z.object({})),
  reviewers: listOf(z.object({ mergeRequestInteraction: z.object({ reviewState: z.string().nullable() }).nullable() })),
  headPipeline: Pipeline.nullable(),
});
type MergeRequest = z.infer<typeof MergeRequest>;

const Page = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(MergeRequest.nullable()),
});
const Looked = z.object({ project: z.object({ mergeRequests: Page.nullable() }).nullable() });

export function notVisible({ server, path }: Project): Refusal {
  return new Refusal(`${server} has no project ${path} that glab's account can see.`);
}

/** A merge request is "locked" while GitLab is merging it. */
export function stateOf(state: string): PullRequest['state'] {
  return state === 'merged' || state === 'closed' ? state : 'open';
}

/** Only a job that a runner ran has a log. A fork's pipeline runs in the fork, so the id names the project too. */
export function jobIn({ id }: ForgeCheck): { path: string; jobId: string } | undefined {
  const [, path, jobId] = /^(\S+) gid:\/\/gitlab\/Ci::Build\/(\d+)$/.exec(id) ?? [];
  return path && jobId ? { path, jobId } : undefined;
}

function checksOf({ headPipeline: pipeline, webUrl }: MergeRequest): PullRequest['checks'] {
  if (!pipeline || pipeline.status === 'SKIPPED') return { state: 'none', passed: 0, total: 0, failed: [] };
  const checkOf = (id: string, name: string, path: string | null): ForgeCheck => ({
    id: `${pipeline.project?.fullPath ?? ''} ${id}`,
    name,
    url: new URL(path ?? '', webUrl).href,
  });
  const { status, unsuccessful } = pipeline;
  const failed = unsuccessful
    .filter(({ allowFailure }) => !allowFailure)
    .map(({ id, name, webPath }) => checkOf(id, name ?? 'job', webPath ?? pipeline.path))
    .reverse();
  const passed = (pipeline.passed?.count ?? 0) + unsuccessful.length - failed.length;
  // A pipeline fails with no job at all when its configuration is wrong.
  if (failed.length === 0 && (status === 'FAILED' || status === 'CANCELED'))
    failed.push(checkOf(pipeline.id, 'pipeline', pipeline.path));
  const state = failed.length > 0 ? 'failed' : status === 'SUCCESS' ? 'passed' : 'pending';
  // With no job unfinished, a pending pipeline waits for a manual one.
  const unfinished = Math.max(pipeline.unfinished?.count ?? 0, state === 'pending' ? 1 : 0);
  return { state, passed, total: passed + failed.length + unfinished, failed };
}

function reviewOf({ detailedMergeStatus, approved, approvedBy, reviewers }: MergeRequest): PullRequest['review'] {
  const states = [detailedMergeStatus, ...reviewers.map((each) => each.mergeRequestInteraction?.reviewState)];
  if (states.includes('REQUESTED_CHANGES')) return 'changes-requested';
  if (detailedMergeStatus === 'NOT_APPROVED') return 'awaited';
  // `approved` alone says little: where no approval is required, the paid editions have it true from the start.
  if (approvedBy.length > 0) return approved ? 'approved' : 'awaited';
  return reviewers.length > 0 ? 'awaited' : 'none';
}

function mergeOf({ detailedMergeStatus: status, conflicts }: MergeRequest): PullRequest['merge'] {
  if (status === null || ['UNCHECKED', 'CHECKING', 'PREPARING', 'APPROVALS_SYNCING'].includes(status)) return 'unknown';
  if (conflicts || status === 'CONFLICT') return 'conflicts';
  if (status === 'NEED_REBASE') return 'behind';
  return status === 'MERGEABLE' ? 'ready' : 'blocked';
}

/** Undefined while GitLab has yet to work out its commits. */
function pullRequestOf(found: MergeRequest): PullRequest | undefined {
  if (!found.diffHeadSha) return undefined;
  return {
    number: found.iid,
    url: found.webUrl,
    title: withoutDraftMark(found.title),
    state: stateOf(found.state),
    isDraft: found.draft,
    base: found.targetBranch,
    commit: found.diffHeadSha,
    checks: checksOf(found),
    review: reviewOf(found),
    merge: mergeOf(found),
    openThreads: (found.resolvableDiscussionsCount ?? 0) - (found.resolvedDiscussionsCount ?? 0),
    activity: [found.updatedAt, found.userNotesCount, found.resolvedDiscussionsCount].join(' '),
  };
}

/** GitLab tells branches apart by their case, but not projects. */
function keyOf({ path, branch }: Head): string {
  return `${path.toLowerCase()} ${branch}`;
}

/** A second page is asked for only if the first was filled by over 100 merge requests from branches of these names. */
export async function look(api: GitlabApi, project: Project, heads: Head[]): Promise<(PullRequest | undefined)[]> {
  const best = new Map<string, MergeRequest>();
  let unfound = heads;
  let after: string | null = null;
  for (let fruitless = 0; unfound.length > 0 && fruitless < FRUITLESS_PAGES; ) {
    const variables: object = { path: project.path, branches: unfound.map(({ branch }) => branch), after };
    const looked = await api.query(Looked, LOOK, variables);
    if (!looked.project) throw notVisible(project);
    const page = looked.project.mergeRequests;
    for (const each of page?.nodes ?? []) {
      if (!each?.sourceProject) continue;
      const key = keyOf({ path: each.sourceProject.fullPath, branch: each.sourceBranch });
      const later = best.get(key);
      if (!later || (stateOf(later.state) !== 'open' && stateOf(each.state) === 'open')) best.set(key, each);
    }
    if (!page?.pageInfo.hasNextPage) break;
    after = page.pageInfo.endCursor;
    const left = unfound.filter((head) => !best.has(keyOf(head)));
    if (left.length === unfound.length) fruitless++;
    unfound = left;
  }
  return heads.map((head) => best.get(keyOf(head))).map((found) => found && pullRequestOf(found));
}
