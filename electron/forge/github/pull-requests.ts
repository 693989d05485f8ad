// Finds the pull requests of many branches in one request, and turns GitHub's account of each into ours.
import type { PullRequest } from '@shared/pull-request';
import { z } from 'zod';
import type { Head } from '../forge';
import { type Api, namesOf } from './api';
import { checksOf, ROLLUP, Rollup } from './checks';

/** It holds no list, so asking for it adds nothing to a request's cost in points. */
const OUTLINE = `fragment Outline on PullRequest {
  id number url title state isDraft baseRefName headRefOid updatedAt totalCommentsCount
  repository { nameWithOwner } headRepository { nameWithOwner }
}`;

export const DETAILS = `${OUTLINE}
fragment Details on PullRequest {
  ...Outline mergeable mergeStateStatus reviewDecision
  reviewRequests { totalCount }
  latestOpinionatedReviews(first: 20, writersOnly: true) { nodes { state } }
  reviewThreads(last: 100) { nodes { isResolved } }
  ${ROLLUP}
}`;

export const Named = z.object({ nameWithOwner: z.string() });
const Outline = z.object({
  id: z.string(),
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefOid: z.string(),
  updatedAt: z.string(),
  totalCommentsCount: z.int().nullable(),
  repository: Named,
  headRepository: Named.nullable(),
});
type Outline = z.infer<typeof Outline>;

export const Details = Outline.extend({
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string().nullable(),
  reviewRequests: z.object({ totalCount: z.int() }).nullable(),
  latestOpinionatedReviews: z.object({ nodes: z.array(z.object({ state: z.string() })) }).nullable(),
  reviewThreads: z.object({ nodes: z.array(z.object({ isResolved: z.boolean() })) }),
  statusCheckRollup: Rollup.nullable(),
});
type Details = z.infer<typeof Details>;

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;

/** `UNSTABLE` means that a check which is not required has not passed. */
const MERGE_STATES: Record<string, PullRequest['merge']> = {
  CLEAN: 'ready',
  HAS_HOOKS: 'ready',
  UNSTABLE: 'ready',
  DIRTY: 'conflicts',
  BEHIND: 'behind',
  BLOCKED: 'blocked',
  DRAFT: 'blocked',
};

/** GitHub gives a decision only where a rule requires a review. */
function reviewOf({
  reviewDecision,
  latestOpinionatedReviews,
  reviewRequests,
}: Partial<Details>): PullRequest['review'] {
  const verdicts = reviewDecision
    ? [reviewDecision]
    : (latestOpinionatedReviews?.nodes.map(({ state }) => state) ?? []);
  if (verdicts.includes('CHANGES_REQUESTED')) return 'changes-requested';
  if (verdicts.includes('APPROVED')) return 'approved';
  return reviewDecision || reviewRequests?.totalCount ? 'awaited' : 'none';
}

export async function pullRequestOf(api: Api, found: Outline & Partial<Details>): Promise<PullRequest> {
  // Resolving a thread need not change the pull request's own time.
  const resolved = found.reviewThreads?.nodes.map(({ isResolved }) => Number(isResolved)).join('');
  return {
    number: found.number,
    url: found.url,
    title: found.title,
    state: STATES[found.state],
    isDraft: found.isDraft,
    base: found.baseRefName,
    commit: found.headRefOid,
    checks: await checksOf(api, found.statusCheckRollup),
    review: reviewOf(found),
    merge: found.mergeable === 'CONFLICTING' ? 'conflicts' : (MERGE_STATES[found.mergeStateStatus ?? ''] ?? 'unknown'),
    openThreads: found.reviewThreads?.nodes.filter(({ isResolved }) => !isResolved).length ?? 0,
    activity: [found.updatedAt, found.totalCommentsCount, resolved].join(' '),
  };
}

const NEWEST_FIRST = 'orderBy: { field: CREATED_AT, direction: DESC }';

/**
 * Each head is asked for twice. Its branch knows its own open pull requests, however many forks have a branch of that
 * name. The project's list, which goes by the name alone, still has a merged one after its branch has been deleted.
 */
function lookQuery(count: number): string {
  const each = (write: (at: number) => string): string =>
    Array.from({ length: count }, (_, at) => write(at)).join('\n');
  return `query Look($owner: String!, $name: String!
    ${each((at) => `$owner${at}: String!, $name${at}: String!, $branch${at}: String!, $ref${at}: String!`)}
  ) {
    project: repository(owner: $owner, name: $name) {
      nameWithOwner
      ${each((at) => `named${at}: pullRequests(headRefName: $branch${at}, first: 30, ${NEWEST_FIRST}) { nodes { ...Outline } }`)}
    }
    ${each(
      (at) => `head${at}: repository(owner: $owner${at}, name: $name${at}) {
        nameWithOwner
        ref(qualifiedName: $ref${at}) { associatedPullRequests(states: OPEN, first: 2, ${NEWEST_FIRST}) { nodes { ...Details } } }
      }`,
    )}
  } ${DETAILS}`;
}

const Listed = z.object({ nodes: z.array(Outline) });
const HeadFound = Named.extend({
  ref: z.object({ associatedPullRequests: z.object({ nodes: z.array(Details) }) }).nullable(),
}).nullable();
const Looked = z.looseObject({ project: Named.loose() });

const ONE = `query One($id: ID!) { node(id: $id) { ...Details } } ${DETAILS}`;

export async function lookAt(api: Api, path: string, heads: Head[]): Promise<(PullRequest | undefined)[]> {
  const variables = heads.flatMap(({ path, branch }, at) =>
    Object.entries({ ...namesOf(path), branch, ref: `refs/heads/${branch}` }).map(([key, value]) => [key + at, value]),
  );
  const looked = await api.graphql(
    lookQuery(heads.length),
    { ...namesOf(path), ...Object.fromEntries(variables) },
    Looked,
  );
  const { project } = looked;
  const pullRequests: (PullRequest | undefined)[] = [];
  for (const at of heads.keys()) {
    // Paths are compared as GitHub spells them, since a remote may have another case, or a name from before a move.
    const head = HeadFound.parse(looked[`head${at}`]);
    const named = Listed.parse(project[`named${at}`]).nodes.filter(
      ({ headRepository }) => head && headRepository?.nameWithOwner === head.nameWithOwner,
    );
    const open = named.find(({ state }) => state === 'OPEN');
    const found =
      head?.ref?.associatedPullRequests.nodes.find(
        ({ repository }) => repository.nameWithOwner === project.nameWithOwner,
      ) ??
      // The branch's newer pull requests are to other projects.
      (open ? (await api.graphql(ONE, { id: open.id }, z.object({ node: Details }))).node : named[0]);
    pullRequests.push(found && (await pullRequestOf(api, found)));
  }
  return pullRequests;
}
