import { createHash } from 'node:crypto';
import type { RequestInput } from '@shared/contract';
import { Refusal } from '@shared/errors';
import type { PullRequestView } from '@shared/pull-request';
import type { ReviewersView, ReviewerThread } from '@shared/reviewers';
import type { Forge } from '../../forge/forge';
import type { Snapshots } from '../../git/snapshots';
import type { CheckoutFiles, Checkouts } from '../checkouts/checkouts';
import { KeptThreads } from './kept-threads';
import { placeThreads } from './placing';

interface Parts {
  checkouts: Pick<Checkouts, 'around'>;
  snapshots: Pick<Snapshots, 'open'>;
  pullRequests: { of(root: string): PullRequestView | undefined; forgeOf(root: string): Promise<Forge> };
  warn(message: string): void;
}

/** What other people have written on each checkout's pull request. Nothing is read until someone looks at its changes. */
export class Reviewers {
  private readonly kept = new WeakMap<CheckoutFiles, Promise<KeptThreads>>();
  private readonly digests = new WeakMap<ReviewerThread[], string>();

  constructor(private readonly parts: Parts) {}

  async read({ dir, known, ...shown }: RequestInput<'reviewers.read'>): Promise<ReviewersView | undefined> {
    const files = await this.parts.checkouts.around(dir);
    const pullRequest = this.parts.pullRequests.of(files.root);
    if (!pullRequest) return undefined;
    const { number, url, base, commit } = pullRequest;
    const kept = await this.keptIn(files);
    kept.readIfDue(pullRequest);
    const { threads } = kept.copyOf(pullRequest) ?? {};
    const key = [url, commit, shown.from, shown.to, shown.tree, threads && this.digestOf(threads)].join();
    const view = { number, url, key, trouble: kept.troubleWith(pullRequest) };
    if (!threads || key === known) return view;
    return { ...view, threads: await placeThreads(await this.parts.snapshots.open(files.root), threads, base, shown) };
  }

  async refresh(dir: string): Promise<void> {
    const { kept, pullRequest } = await this.at({ dir });
    await kept.refresh(pullRequest);
  }

  async reply(order: RequestInput<'reviewers.reply'>): Promise<void> {
    const { kept, pullRequest } = await this.at(order);
    await kept.reply(pullRequest, order);
  }

  async resolve(order: RequestInput<'reviewers.resolve'>): Promise<void> {
    const { kept, pullRequest } = await this.at(order);
    await kept.resolve(pullRequest, order);
  }

  private async at({
    dir,
    url,
  }: {
    dir: string;
    url?: string;
  }): Promise<{ kept: KeptThreads; pullRequest: PullRequestView }> {
    const files = await this.parts.checkouts.around(dir);
    const pullRequest = this.parts.pullRequests.of(files.root);
    if (!pullRequest || (url !== undefined && url !== pullRequest.url))
      throw new Refusal('This checkout no longer has the pull request that was shown.');
    return { kept: await this.keptIn(files), pullRequest };
  }

  private keptIn(files: CheckoutFiles): Promise<KeptThreads> {
    const { pullRequests, warn } = this.parts;
    const kept = this.kept.get(files) ?? KeptThreads.open(files.folder, () => pullRequests.forgeOf(files.root), warn);
    this.kept.set(files, kept);
    return kept;
  }

  /** Worked out once for each reading, since the window asks every second. */
  private digestOf(threads: ReviewerThread[]): string {
    const digest = this.digests.get(threads) ?? createHash('sha256').update(JSON.stringify(threads)).digest('hex');
    this.digests.set(threads, digest);
    return digest;
  }
}
