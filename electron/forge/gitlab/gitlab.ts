// GitLab, through the user's own `glab`. Only `glab api` is used, whose requests are exactly those that are written here.
import { Refusal } from '@shared/errors';
import { ObjectId } from '@shared/ids';
import type { MergeMethod } from '@shared/landing';
import type { ForgeCheck, PullRequest } from '@shared/pull-request';
import type { ReviewerThread } from '@shared/reviewers';
import { z } from 'zod';
import type { Forge, Head, Project, ProjectFacts, Topic } from '../forge';
import type { Tool } from '../tool';
import { GitlabApi, reasonIn } from './api';
import { Discussion, threadOf } from './discussions';
import { jobIn, look, notVisible, stateOf } from './look';
import { plainLog, withoutDraftMark, withoutQuickActions } from './text';

const Settings = z.object({
  id: z.int(),
  /** An empty repository has none. */
  default_branch: z.string().nullish(),
  forked_from_project: z.object({ path_with_namespace: z.string() }).nullish(),
  merge_method: z.string().optional(),
  squash_option: z.string().optional(),
});

const MARK_READY = `mutation MarkReady($path: ID!, $iid: String!) {
  mergeRequestSetDraft(input: { projectPath: $path, iid: $iid, draft: false }) { errors }
}`;
const MarkedReady = z.object({ mergeRequestSetDraft: z.object({ errors: z.array(z.string()) }) });

const TOPIC = `query Topic($path: ID!, $iid: String!) {
  project(fullPath: $path) {
    issue(iid: $iid) { webUrl title description state }
    mergeRequest(iid: $iid) { webUrl title description state targetBranch sourceBranch diffHeadSha sourceProject { fullPath } }
  }
}`;
const Issue = z.object({
  webUrl: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  state: z.string(),
});
const MergeRequest = Issue.extend({
  targetBranch: z.string(),
  sourceBranch: z.string(),
  diffHeadSha: ObjectId.nullable(),
  sourceProject: z.object({ fullPath: z.string() }).nullable(),
});
const Topics = z.object({
  project: z.object({ issue: Issue.nullable(), mergeRequest: MergeRequest.nullable() }).nullable(),
});

function projectAt(path: string): string {
  return `projects/${encodeURIComponent(path)}`;
}

/** The project's settings choose between a merge commit and going forward. A request can only choose to squash. */
function mergeMethodsOf({ merge_method, squash_option }: z.infer<typeof Settings>): MergeMethod[] {
  if (squash_option === 'always') return ['squash'];
  const unsquashed = merge_method === 'ff' ? 'rebase' : 'merge';
  if (squash_option === 'never') return [unsquashed];
  return squash_option === 'default_on' ? ['squash', unsquashed] : [unsquashed, 'squash'];
}

class Gitlab implements Forge {
  constructor(
    readonly project: Project,
    private readonly api: GitlabApi,
  ) {}

  async describe(): Promise<ProjectFacts> {
    const settings = await this.settings();
    return {
      defaultBranch: settings.default_branch ?? 'main',
      parent: settings.forked_from_project?.path_with_namespace,
      mergeMethods: mergeMethodsOf(settings),
    };
  }

  look(heads: Head[]): Promise<(PullRequest | undefined)[]> {
    return look(this.api, this.project, heads);
  }

  async open({ head, base, title, body, isDraft }: Parameters<Forge['open']>[0]): Promise<PullRequest> {
    const isFork = head.path.toLowerCase() !== this.project.path.toLowerCase();
    const order = {
      source_branch: head.branch,
      target_branch: base,
      target_project_id: isFork ? (await this.settings()).id : undefined,
      title: isDraft ? `Draft: ${withoutDraftMark(title)}` : title,
      description: withoutQuickActions(body),
    };
    const reply = await this.api.send(`${projectAt(head.path)}/merge_requests`, { method: 'POST', body: order });
    const { iid } = this.api.read(z.object({ iid: z.int() }), reply);
    const [opened] = await this.look([head]);
    if (opened?.number !== iid) throw new Refusal(`GitLab has opened !${iid}, but is still preparing it.`);
    return opened;
  }

  async markReady(number: number): Promise<void> {
    const marked = await this.api.query(MarkedReady, MARK_READY, { path: this.project.path, iid: String(number) });
    const { errors } = marked.mergeRequestSetDraft;
    if (errors.length > 0) throw new Refusal(`GitLab refused: ${errors.join('; ')}`);
  }

  async merge(number: number, { commit, method }: { commit: string; method: MergeMethod }): Promise<void> {
    // GitLab would merge in the project's own way, and not say that it differs from the one that was chosen.
    const allowed = mergeMethodsOf(await this.settings());
    if (!allowed.includes(method))
      throw new Refusal(`A ${method} is not allowed in ${this.project.path}. Choose ${allowed.join(' or ')}.`);
    const reply = await this.api.send(`${this.mergeRequestAt(number)}/merge`, {
      method: 'PUT',
      body: { sha: commit, squash: method === 'squash' },
      expects: [401, 405, 406, 409, 422],
    });
    if (reply.status === 401) {
      // GitLab also says 401 to someone who is signed in but may not merge. This request fails only for a bad token.
      await this.api.send('user');
      throw new Refusal(`Your account may not merge !${number}. Ask a maintainer of ${this.project.path}.`);
    }
    if (reply.status === 409)
      throw new Refusal(`!${number} has a newer commit than the one that was shown, so it was not merged.`);
    if (reply.status >= 300)
      throw new Refusal(
        `GitLab says that !${number} is not mergeable (${reasonIn(reply)}). It may be a draft, have conflicts, or be waiting for a pipeline, an approval or an open thread.`,
      );
    const { state } = this.api.read(z.object({ state: z.string() }), reply);
    if (state !== 'merged') throw new Refusal(`GitLab took the request, but has not merged !${number} yet.`);
  }

  async logOf(check: ForgeCheck): Promise<string | undefined> {
    const job = jobIn(check);
    if (!job) return undefined;
    const { status, body } = await this.api.send(`${projectAt(job.path)}/jobs/${job.jobId}/trace`, { expects: [404] });
    return status === 404 ? undefined : plainLog(body);
  }

  async threads(number: number): Promise<ReviewerThread[]> {
    const url = `https://${this.project.server}/${this.project.path}/-/merge_requests/${number}`;
    const threads: ReviewerThread[] = [];
    for (let page = 1, hasMore = true; hasMore; page++) {
      const reply = await this.api.send(`${this.mergeRequestAt(number)}/discussions?per_page=100&page=${page}`);
      threads.push(...this.api.read(z.array(Discussion), reply).flatMap((each) => threadOf(each, url) ?? []));
      hasMore = Number(reply.headers.get('x-next-page')) > page;
    }
    return threads;
  }

  async reply(number: number, threadId: string, text: string): Promise<void> {
    const body = { body: withoutQuickActions(text) };
    await this.api.send(`${this.discussionAt(number, threadId)}/notes`, { method: 'POST', body });
  }

  async resolve(number: number, threadId: string, isResolved: boolean): Promise<void> {
    await this.api.send(this.discussionAt(number, threadId), { method: 'PUT', body: { resolved: isResolved } });
  }

  async topic(number: number, kind?: 'issue' | 'pull-request'): Promise<Topic> {
    const { path } = this.project;
    const { project } = await this.api.query(Topics, TOPIC, { path, iid: String(number) });
    if (!project) throw notVisible(this.project);
    const { issue, mergeRequest } = project;
    const topicOf = ({ webUrl, title, description, state }: z.infer<typeof Issue>): Topic => ({
      number,
      url: webUrl,
      title,
      body: description ?? '',
      isOpen: stateOf(state) === 'open',
    });
    if (issue && kind !== 'pull-request') return topicOf(issue);
    if (!mergeRequest || kind === 'issue')
      throw new Refusal(`${path} has no ${kind === 'pull-request' ? 'merge request !' : 'issue #'}${number}.`);
    const { title, sourceProject, sourceBranch, targetBranch, diffHeadSha: commit } = mergeRequest;
    if (!commit) throw new Refusal(`!${number} has no commit yet.`);
    const head = sourceProject ? { path: sourceProject.fullPath, branch: sourceBranch } : undefined;
    const pullRequest = { head, ref: `refs/merge-requests/${number}/head`, commit, base: targetBranch };
    return { ...topicOf(mergeRequest), title: withoutDraftMark(title), pullRequest };
  }

  private async settings(): Promise<z.infer<typeof Settings>> {
    const reply = await this.api.send(projectAt(this.project.path), { expects: [404] });
    if (reply.status === 404) throw notVisible(this.project);
    return this.api.read(Settings, reply);
  }

  private mergeRequestAt(number: number): string {
    return `${projectAt(this.project.path)}/merge_requests/${number}`;
  }

  private discussionAt(number: number, threadId: string): string {
    return `${this.mergeRequestAt(number)}/discussions/${encodeURIComponent(threadId)}`;
  }
}

export function openGitlab(project: Project, tool: Tool): Forge {
  return new Gitlab(project, new GitlabApi(project.server, tool));
}
