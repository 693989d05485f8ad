import { messageOf, Refusal } from '@shared/errors';
import { type Landed, type MergeMethod, notLanded, type PushOrder } from '@shared/landing';
import { LIMITS } from '@shared/limits';
import type { ForgeOffer, OpenOrder, PullRequest, PullRequestOrder } from '@shared/pull-request';
import type { Head } from '../../forge/forge';
import { FORGE_NAMES, isSameProject } from '../../forge/projects';
import { branchOf, type Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { pushTargetOf, withoutCredentials } from '../../git/remotes';
import type { Snapshots } from '../../git/snapshots';
import { remotesOf, upstreamOf } from '../../git/upstream';
import { logError } from '../../system/files/log';
import type { FetchOrder } from '../../writer/fetch';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import type { Board } from '../tasks/board';
import type { Landings } from '../tasks/landings';
import type { Repositories } from '../tasks/repositories';
import type { TaskRecords } from '../tasks/task-records';
import type { Branch } from './branches';
import { draftPullRequest } from './draft';
import type { Following } from './following';
import type { Site } from './forges';

const UNATTENDED_FETCH_MS = 120_000;

interface Parts {
  board: Board;
  checkouts: Checkouts;
  following: Following;
  landings: Landings;
  records: TaskRecords;
  repositories: Repositories;
  snapshots: Snapshots;
  writer: Writer;
}

async function headOf(checkout: Checkout, site: Site, branch: string): Promise<Head> {
  const target = pushTargetOf(checkout, branch);
  const head = target && (await site.headOf(checkout, target));
  if (head) return head;
  const remote = withoutCredentials(target?.remote ?? 'its remote');
  throw new Refusal(`${branch} is pushed to ${remote}, which is not on ${site.forge.project.server}.`);
}

/** What the user does with a pull request in the Land dialog. */
export class PullRequestSteps {
  constructor(private readonly parts: Parts) {
    parts.following.on('merged', ({ root, pullRequest }) => void this.fetchIfAgreed(root, pullRequest).catch(logError));
  }

  async offer(dir: string, wantedBase: string | undefined): Promise<ForgeOffer> {
    const { checkouts, following, snapshots, records } = this.parts;
    const checkout = await snapshots.open(dir);
    const branch = await branchOf(checkout);
    if (!branch) throw new Refusal('This checkout is on no branch.');
    const site = await following.forges.siteOf(checkout, LIMITS.pendingLookMs);
    const { project } = site.forge;
    const { defaultBranch, mergeMethods } = site.facts;
    const head = await headOf(checkout, site, branch);
    const isFork = !isSameProject(project, { ...project, path: head.path });
    const about = {
      kind: project.kind,
      branch,
      base: wantedBase ?? defaultBranch,
      task: records.withTop(checkout.root),
      report: (await checkouts.open(checkout.root)).state.report,
    };
    return {
      forge: FORGE_NAMES[project.kind],
      project: project.path,
      fork: isFork ? head.path : undefined,
      mergeMethods,
      draft: branch === defaultBranch ? undefined : await draftPullRequest(checkout, about),
    };
  }

  async refresh(dir: string): Promise<void> {
    await this.parts.following.lookAt(await this.parts.snapshots.open(dir));
  }

  open(dir: string, order: OpenOrder): Promise<Landed> {
    const { landings, following, writer } = this.parts;
    const { branch, remote, body, isDraft } = order;
    const [title, base] = [order.title.trim(), order.base.trim()];
    return landings.take(dir, order, async (checkout) => {
      if (!title || !base) throw new Refusal(`A pull request needs a ${title ? 'base' : 'title'}.`);
      const site = await this.siteOf(checkout);
      const { forge } = site;
      if (forge.project.path !== order.project)
        return notLanded(
          `It would now be against ${forge.project.path}, and not ${order.project}. Nothing was pushed.`,
        );
      const head = await headOf(checkout, site, branch);
      const pushed = await writer.push(checkout, { ...order, base });
      if (!pushed.isDone) return pushed;
      let failure: unknown;
      const opened = await forge.open({ head, base, title, body, isDraft }).catch(async (error: unknown) => {
        failure = error;
        // The branch may have had one already, or only the forge's reply was lost.
        const [found] = await forge.look([head]).catch(() => []);
        return found?.state === 'open' ? found : undefined;
      });
      const ending = (isDone: boolean, words: string): Landed => ({
        ...pushed,
        isDone,
        summary: `Pushed to ${remote}, ${words}`,
      });
      if (!opened) return ending(false, `but no pull request was opened. ${messageOf(failure)}`);
      await following.add(checkout, branch, opened);
      const isOurs = !failure || (opened.title.endsWith(title) && opened.base === base);
      const words = isOurs
        ? `and opened #${opened.number}.`
        : `but #${opened.number} was open already, so your title and description were not used.`;
      return { ...ending(isOurs, words), url: opened.url };
    });
  }

  push(dir: string, order: PushOrder): Promise<Landed> {
    const { landings, following, writer } = this.parts;
    return landings.take(dir, order, async (checkout) => {
      const pushed = await writer.push(checkout, order);
      // The pull request says so itself if the forge cannot be asked.
      if (pushed.isDone) await following.lookAt(checkout).catch(() => {});
      return pushed;
    });
  }

  takeCommits(dir: string, order: PullRequestOrder): Promise<Landed> {
    const { landings, following, writer, board, records } = this.parts;
    const { number, commit, base } = order;
    return landings.take(dir, order, async (checkout) => {
      const branch = await following.readAt(checkout);
      if (!branch || following.knownAt(checkout.root)?.pullRequest.number !== number)
        return notLanded(`#${number} is no longer this branch's pull request. Nothing was done.`);
      const { name, ...source } = await this.sourceOf(checkout, branch, order);
      const fetched = await writer.fetchBranches(checkout, source);
      if (fetched.outcome !== 'fetched')
        return notLanded(
          `${source.remote} could not be fetched: ${'cause' in fetched ? fetched.cause : 'it was stopped'}`,
        );
      const task = records.withTop(checkout.root);
      const obstacle = (): string | undefined => (task ? board.workerIn(task) : board.agentAtWorkIn(checkout.root));
      const landed = await writer.update(checkout, { branch: branch.name, base, onto: { name, commit }, obstacle });
      await following.readAt(checkout);
      return landed;
    });
  }

  markReady(dir: string, order: PullRequestOrder): Promise<Landed> {
    return this.onForge(dir, order, async ({ forge }) => {
      await forge.markReady(order.number);
      return `#${order.number} is ready for review.`;
    });
  }

  async merge(dir: string, order: PullRequestOrder & { method: MergeMethod }): Promise<Landed> {
    const { number, commit, base, method } = order;
    return this.onForge(dir, order, async ({ forge }, checkout) => {
      const { following } = this.parts;
      const isMerged = (): boolean => following.knownAt(checkout.root)?.pullRequest.state === 'merged';
      await forge.merge(number, { commit, method }).catch(async (error: unknown) => {
        // Only the forge's reply may have been lost.
        await following.lookAt(checkout).catch(() => {});
        if (!isMerged() || following.knownAt(checkout.root)?.pullRequest.commit !== commit) throw error;
      });
      const problem = await this.fetch(checkout, base, false).catch(messageOf);
      return [`Merged #${number} into ${base}.`, problem && `Fetching it failed: ${problem}`].filter(Boolean).join(' ');
    });
  }

  /** Does `act` only if the forge still has the pull request as the user saw it. */
  private onForge(
    dir: string,
    order: PullRequestOrder,
    act: (site: Site, checkout: Checkout) => Promise<string>,
  ): Promise<Landed> {
    const { landings, following } = this.parts;
    return landings.take(dir, order, async (checkout) => {
      await following.lookAt(checkout);
      const { number, state, commit, base } = following.knownAt(checkout.root)?.pullRequest ?? {};
      if (number !== order.number)
        return notLanded(`#${order.number} is no longer this branch's pull request. Nothing was done.`);
      if (state !== 'open') return notLanded(`#${number} has been ${state} meanwhile. Nothing was done.`);
      if (commit !== order.commit || base !== order.base)
        return notLanded(
          `#${number} has another ${base === order.base ? 'commit' : 'base'} than the one shown. Nothing was done.`,
        );
      const summary = await act(await this.siteOf(checkout), checkout);
      await following.lookAt(checkout).catch(() => {});
      // The user has just done it, so the inbox need not tell them.
      await following.dismiss(following.knownAt(checkout.root), 'merged');
      return { isDone: true, summary, output: '' };
    });
  }

  /** Where a pull request's commits can be fetched, and a name that git then knows them by. A stranger's fork is no remote. */
  private async sourceOf(
    checkout: Checkout,
    { target }: Branch,
    { number, commit }: PullRequestOrder,
  ): Promise<FetchOrder & { name: string }> {
    if (remotesOf(checkout).includes(target.remote))
      return { remote: target.remote, branches: [target.branch], name: `${target.remote}/${target.branch}` };
    const { forge, remotes } = await this.siteOf(checkout);
    const remote = remotes.find(({ project }) => isSameProject(project, forge.project))?.name;
    const { ref } = (await forge.topic(number, 'pull-request')).pullRequest ?? {};
    if (!remote || !ref) throw new Refusal(`No remote of this repository has the commits of #${number}.`);
    return { remote, branches: [], refs: [ref], name: commit.slice(0, 12) };
  }

  private siteOf(checkout: Checkout): Promise<Site> {
    return this.parts.following.forges.siteOf(checkout, Number.POSITIVE_INFINITY);
  }

  /** Nobody has clicked, so it takes the user's agreement to fetching in the background. */
  private async fetchIfAgreed(root: string, { base }: PullRequest): Promise<void> {
    const { snapshots, repositories } = this.parts;
    const checkout = await snapshots.open(root);
    if (repositories.of(repositoryOf(checkout)).keepsFetching) await this.fetch(checkout, base, true);
  }

  /** Gives what went wrong. A fork's parent that is no remote is not fetched from. */
  private async fetch(from: Checkout, base: string, isUnattended: boolean): Promise<string | undefined> {
    const { writer } = this.parts;
    const { forge, remotes } = await this.siteOf(from);
    const names = remotes.flatMap(({ name, project }) => (isSameProject(project, forge.project) ? name : []));
    const remote = names.find((name) => name === upstreamOf(from, base)?.remote) ?? names[0];
    if (!remote) return undefined;
    const checkout = await writer.open(repositoryOf(from)).catch(() => writer.open(from.root));
    const order = { remote, branches: [base], isUnattended };
    const fetched = await writer.fetchBranches(checkout, order, isUnattended ? UNATTENDED_FETCH_MS : undefined);
    return 'cause' in fetched ? fetched.cause : undefined;
  }
}
