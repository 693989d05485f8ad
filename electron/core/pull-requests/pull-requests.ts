import { EventEmitter } from 'node:events';
import { basename } from 'node:path';
import type { PullRequestView } from '@shared/pull-request';
import type { Forge } from '../../forge/forge';
import type { Home } from '../../system/home/home';
import type { Needs } from '../../system/needs';
import type { CheckoutNeed } from '../attention/attention';
import type { ReviewParts } from '../review/review-parts';
import { type Board, titleOf } from '../tasks/board';
import { ForgeFailures } from './failures';
import { Following } from './following';
import type { Site } from './forges';
import { KnownPullRequests } from './known';
import { describeNews } from './news';
import { PullRequestSteps } from './steps';

type Parts = Omit<
  Needs<typeof Following> & Needs<typeof PullRequestSteps> & Needs<typeof ForgeFailures>,
  'following' | 'known' | 'standings' | 'turns'
> & { home: Home; board: Board; review: ReviewParts; warn(message: string): void };

/** Each checkout's pull request: how it stands, what it has for the inbox, and what can be done with it. */
export class PullRequests extends EventEmitter<{ change: [] }> {
  readonly steps: PullRequestSteps;
  readonly failures: ForgeFailures;
  private readonly following: Following;

  private constructor(
    private readonly parts: Parts,
    private readonly known: KnownPullRequests,
  ) {
    super();
    const following = new Following({ ...parts, known, standings: parts.board.standings, turns: parts.review.turns });
    this.following = following.on('change', () => this.emit('change'));
    this.steps = new PullRequestSteps({ ...parts, following });
    this.failures = new ForgeFailures({ ...parts, following });
  }

  static async open(parts: Parts): Promise<PullRequests> {
    return new PullRequests(parts, await KnownPullRequests.open(parts.home, parts.records, parts.warn));
  }

  get needs(): CheckoutNeed[] {
    return this.known.roots.flatMap((root) => {
      const known = this.following.knownAt(root);
      const task = this.parts.records.withTop(root);
      if (!known) return [];
      return known.news
        .filter(({ isDismissed }) => !isDismissed)
        .map((news) => ({
          key: `pull-request ${news.id}`,
          kind: 'pull-request',
          news: news.kind,
          checkout: root,
          title: task ? titleOf(task) : `${known.branch} in ${basename(root)}`,
          text: describeNews(news, known.pullRequest),
          since: news.since,
          dismiss: () => this.following.dismiss(known, news.kind),
        }));
    });
  }

  /** `root` is the top of a checkout. */
  of(root: string): PullRequestView | undefined {
    return this.following.viewOf(root);
  }

  /** The project that a checkout's pull requests are against, and its remotes. A failure names its cause. */
  async siteOf(root: string): Promise<Site> {
    return this.following.forges.siteOf(await this.parts.snapshots.open(root), Number.POSITIVE_INFINITY);
  }

  /** Its requests share the back-off. */
  async forgeOf(root: string): Promise<Forge> {
    return (await this.siteOf(root)).forge;
  }
}
