// A project on github.com or on an Enterprise server.
import { Refusal } from '@shared/errors';
import { ObjectId } from '@shared/ids';
import { MergeMethod } from '@shared/landing';
import type { ForgeCheck, PullRequest } from '@shared/pull-request';
import type { ReviewerThread } from '@shared/reviewers';
import { z } from 'zod';
import type { Forge, Head, Project, ProjectFacts, Topic } from '../forge';
import type { Tool } from '../tool';
import { Api, namesOf } from './api';
import { logOf } from './checks';
import { DETAILS, Details, lookAt, Named, pullRequestOf } from './pull-requests';
import { inPullRequest, isOnTheWhole, threadsOf } from './threads';

const HEADS_IN_A_REQUEST = 100;

const DESCRIBE = `query Describe($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    defaultBranchRef { name } parent { nameWithOwner }
    merge: mergeCommitAllowed squash: squashMergeAllowed rebase: rebaseMergeAllowed
  }
}`;
const Described = z.object({
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
  parent: Named.nullable(),
  merge: z.boolean(),
  squash: z.boolean(),
  rebase: z.boolean(),
});

const REPOSITORIES = `query Repositories($owner: String!, $name: String!, $headOwner: String!, $headName: String!) {
  base: repository(owner: $owner, name: $name) { id }
  head: repository(owner: $headOwner, name: $headName) { id owner { login } isInOrganization }
}`;
const Repositories = z.object({
  base: z.object({ id: z.string() }),
  head: z.object({ id: z.string(), owner: z.object({ login: z.string() }), isInOrganization: z.boolean() }),
});

const OPEN = `mutation Open($input: CreatePullRequestInput!) {
  createPullRequest(input: $input) { pullRequest { ...Details } }
} ${DETAILS}`;

const FIND = `query Find($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { id mergeStateStatus } }
}`;
const Found = z.object({ id: z.string(), mergeStateStatus: z.string() });

/** GitHub would let an administrator merge in these states, and would not say that a rule was passed over. */
const HELD_BY_A_RULE: Record<string, string> = {
  BLOCKED: 'A rule of the repository blocks this merge, such as a required review or check.',
  BEHIND: 'The repository requires a branch to be up to date with its base. Update it and push.',
};

const TOPIC = `query Topic($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issueOrPullRequest(number: $number) {
      ... on Issue { url title body closed }
      ... on PullRequest { url title body closed baseRefName headRefName headRefOid headRepository { nameWithOwner } }
    }
  }
}`;
const TopicFound = z.object({
  url: z.string(),
  title: z.string(),
  body: z.string(),
  closed: z.boolean(),
  baseRefName: z.string().optional(),
  headRefName: z.string().optional(),
  headRefOid: ObjectId.optional(),
  headRepository: Named.nullish(),
});

class Github implements Forge {
  constructor(
    readonly project: Project,
    private readonly api: Api,
  ) {}

  private get names(): { owner: string; name: string } {
    return namesOf(this.project.path);
  }

  async describe(): Promise<ProjectFacts> {
    const { repository } = await this.api.graphql(DESCRIBE, this.names, z.object({ repository: Described }));
    if (!repository.defaultBranchRef) throw new Refusal(`${this.project.path} has no branch yet. Push one first.`);
    return {
      defaultBranch: repository.defaultBranchRef.name,
      parent: repository.parent?.nameWithOwner,
      mergeMethods: MergeMethod.options.filter((method) => repository[method]),
    };
  }

  async look(heads: Head[]): Promise<(PullRequest | undefined)[]> {
    const found: (PullRequest | undefined)[] = [];
    for (let at = 0; at < heads.length; at += HEADS_IN_A_REQUEST)
      found.push(...(await lookAt(this.api, this.project.path, heads.slice(at, at + HEADS_IN_A_REQUEST))));
    return found;
  }

  async open({ head, base, title, body, isDraft }: Parameters<Forge['open']>[0]): Promise<PullRequest> {
    const { owner: headOwner, name: headName } = namesOf(head.path);
    const found = await this.api.graphql(REPOSITORIES, { ...this.names, headOwner, headName }, Repositories);
    const fromFork = found.head.id !== found.base.id && {
      headRefName: `${found.head.owner.login}:${head.branch}`,
      headRepositoryId: found.head.id,
      // GitHub refuses this, which is its default, for an organisation's fork.
      maintainerCanModify: !found.head.isInOrganization,
    };
    const input = {
      repositoryId: found.base.id,
      baseRefName: base,
      headRefName: head.branch,
      title,
      body,
      draft: isDraft,
      ...fromFork,
    };
    const Opened = z.object({ createPullRequest: z.object({ pullRequest: Details }) });
    return pullRequestOf(this.api, (await this.api.graphql(OPEN, { input }, Opened)).createPullRequest.pullRequest);
  }

  async markReady(number: number): Promise<void> {
    await this.change('markPullRequestReadyForReview', { pullRequestId: (await this.find(number)).id });
  }

  async merge(number: number, { commit, method }: { commit: string; method: MergeMethod }): Promise<void> {
    const { id, mergeStateStatus } = await this.find(number);
    const rule = HELD_BY_A_RULE[mergeStateStatus];
    if (rule) throw new Refusal(rule);
    await this.change('mergePullRequest', {
      pullRequestId: id,
      expectedHeadOid: commit,
      mergeMethod: method.toUpperCase(),
    });
  }

  logOf(check: ForgeCheck): Promise<string | undefined> {
    return logOf(this.api, this.project.path, check);
  }

  threads(number: number): Promise<ReviewerThread[]> {
    return threadsOf(this.api, this.project.path, number);
  }

  async reply(number: number, threadId: string, body: string): Promise<void> {
    if (isOnTheWhole(threadId)) await this.change('addComment', { subjectId: (await this.find(number)).id, body });
    else await this.change('addPullRequestReviewThreadReply', { pullRequestReviewThreadId: threadId, body });
  }

  async resolve(_number: number, threadId: string, isResolved: boolean): Promise<void> {
    if (isOnTheWhole(threadId)) throw new Refusal('On GitHub, only a comment on a file can be resolved.');
    await this.change(isResolved ? 'resolveReviewThread' : 'unresolveReviewThread', { threadId });
  }

  /** Issues and pull requests share one run of numbers here, so the number alone says which it is. */
  async topic(number: number): Promise<Topic> {
    const shape = z.object({ repository: z.object({ issueOrPullRequest: TopicFound }) });
    const { repository } = await this.api.graphql(TOPIC, { ...this.names, number }, shape);
    const {
      url,
      title,
      body,
      closed,
      baseRefName: base,
      headRefName: branch,
      headRefOid: commit,
      headRepository,
    } = repository.issueOrPullRequest;
    const topic = { number, url, title, body, isOpen: !closed };
    if (!base || !branch || !commit) return topic;
    const head = headRepository ? { path: headRepository.nameWithOwner, branch } : undefined;
    return { ...topic, pullRequest: { head, ref: `refs/pull/${number}/head`, commit, base } };
  }

  private find(number: number): Promise<z.infer<typeof Found>> {
    return this.api.graphql(FIND, { ...this.names, number }, inPullRequest(Found));
  }

  /** Runs a mutation whose result is not needed. GitHub names each one's input type after it. */
  private async change(mutation: string, input: object): Promise<void> {
    const name = mutation.replace(/^./, (first) => first.toUpperCase());
    const query = `mutation ${name}($input: ${name}Input!) { done: ${mutation}(input: $input) { clientMutationId } }`;
    await this.api.graphql(query, { input }, z.object({ done: z.object({}) }));
  }
}

export function openGithub(project: Project, tool: Tool): Forge {
  return new Github(project, new Api(project.server, tool));
}
