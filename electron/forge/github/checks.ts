// A commit's checks. GitHub has two kinds: the check runs of Actions and of apps, and the statuses that other services set.
import { stripVTControlCharacters } from 'node:util';
import type { ForgeCheck, PullRequest } from '@shared/pull-request';
import { z } from 'zod';
import { type Api, allOf, namesOf, PAGE_INFO, pageOf } from './api';

const CHECKS = `nodes {
  ... on CheckRun { id name conclusion url: detailsUrl databaseId checkSuite { workflowRun { event workflow { name } } } }
  ... on StatusContext { id name: context state url: targetUrl }
} ${PAGE_INFO}`;

export const ROLLUP = `statusCheckRollup {
  id
  contexts(first: 100) { ${CHECKS} checkRunCountsByState { state count } statusContextCountsByState { state count } }
}`;

const MORE_CHECKS = `query MoreChecks($id: ID!, $after: String) {
  node(id: $id) { ... on StatusCheckRollup { contexts(first: 100, after: $after) { ${CHECKS} } } }
}`;

const WorkflowRun = z.object({ event: z.string(), workflow: z.object({ name: z.string() }) });
const Check = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string().nullable(),
  conclusion: z.string().nullish(),
  state: z.string().optional(),
  databaseId: z.number().nullish(),
  checkSuite: z.object({ workflowRun: WorkflowRun.nullable() }).optional(),
});
type Check = z.infer<typeof Check>;

const Counts = z.array(z.object({ state: z.string(), count: z.int() })).nullable();
export const Rollup = z.object({
  id: z.string(),
  contexts: pageOf(Check).and(z.object({ checkRunCountsByState: Counts, statusContextCountsByState: Counts })),
});

type Checks = PullRequest['checks'];
const NO_CHECKS: Checks = { state: 'none', passed: 0, total: 0, failed: [] };

const PASSED = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const FAILED = ['FAILURE', 'ERROR', 'TIMED_OUT', 'CANCELLED', 'STARTUP_FAILURE', 'ACTION_REQUIRED'];
/** Starts the id of a check that is a job of GitHub Actions, the only kind whose log GitHub has. */
const JOB = 'job:';

const stateOf = ({ conclusion, state }: Check): string => conclusion ?? state ?? 'PENDING';

/** A workflow that ran twice for one commit leaves both runs of each job in the list, and the first is often cancelled. */
function latestRuns(checks: Check[]): Check[] {
  const oldestFirst = checks.toSorted((one, other) => (one.databaseId ?? 0) - (other.databaseId ?? 0));
  const keyOf = ({ name, checkSuite }: Check): string => JSON.stringify([name, checkSuite]);
  return [...new Map(oldestFirst.map((check) => [keyOf(check), check])).values()];
}

function forgeCheckOf({ id, name, url, databaseId, checkSuite }: Check): ForgeCheck {
  return { id: checkSuite?.workflowRun ? `${JOB}${databaseId}` : id, name, url: url ?? undefined };
}

function tally(counts: { state: string; count: number }[], failed: ForgeCheck[]): Checks {
  const sum = (some: typeof counts): number => some.reduce((total, { count }) => total + count, 0);
  const [passed, total] = [sum(counts.filter(({ state }) => PASSED.includes(state))), sum(counts)];
  const state = failed.length ? 'failed' : !total ? 'none' : passed < total ? 'pending' : 'passed';
  return { state, passed, total, failed };
}

/** Checks past the first page take a further request only if one has failed, which then needs naming. */
export async function checksOf(api: Api, rollup: z.infer<typeof Rollup> | null | undefined): Promise<Checks> {
  if (!rollup) return NO_CHECKS;
  const { id, contexts } = rollup;
  const counts = [...(contexts.checkRunCountsByState ?? []), ...(contexts.statusContextCountsByState ?? [])];
  const hasFailure = counts.some(({ state, count }) => count > 0 && FAILED.includes(state));
  if (contexts.pageInfo.hasNextPage && !hasFailure) return tally(counts, []);
  const More = z.object({ node: z.object({ contexts: pageOf(Check) }) });
  const all = await allOf(
    contexts,
    async (after) => (await api.graphql(MORE_CHECKS, { id, after }, More)).node.contexts,
  );
  const checks = latestRuns(all);
  const failed = checks.filter((check) => FAILED.includes(stateOf(check))).map(forgeCheckOf);
  return tally(
    checks.map((check) => ({ state: stateOf(check), count: 1 })),
    failed,
  );
}

export async function logOf(api: Api, path: string, { id }: ForgeCheck): Promise<string | undefined> {
  if (!id.startsWith(JOB)) return undefined;
  const { owner, name } = namesOf(path);
  const segments = ['repos', owner, name, 'actions', 'jobs', id.slice(JOB.length), 'logs'];
  const log = await api.download(segments.map(encodeURIComponent).join('/'));
  if (log === undefined) return undefined;
  return stripVTControlCharacters(log)
    .replaceAll('\r\n', '\n')
    .replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, '')
    .replace(/^##\[endgroup\].*\n?|^##\[(group|command|section)\]/gm, '')
    .replace(/^##\[(error|warning|notice|debug)\]/gm, '$1: ');
}
