// The fetch before a task starts.
import { isBranchName } from '@shared/branch-name';
import { Refusal } from '@shared/errors';
import type { Checkout } from '../../git/checkout';
import { missingRemoteOf } from '../../git/task-base';
import { remoteBranchIn } from '../../git/task-branch';
import { remotesOf, upstreamOf } from '../../git/upstream';
import type { Writer } from '../../writer/writer';

/** For how long after its end the dialog's own fetch serves a start. */
const FRESH_MS = 5000;
const AHEAD_TIMEOUT_MS = 30_000;
const TIMEOUT_MS = 120_000;

type Order = Parameters<Writer['fetchBranches']>[1];
type Fetched = Awaited<ReturnType<Writer['fetchBranches']>>;

/** The task could start all the same, from what was last fetched. */
export class FetchRefusal extends Refusal {}

export interface Wanted {
  base?: string;
  branch?: string;
}

interface Ahead {
  order: Order;
  fetching: Promise<Fetched>;
  ended?: { at: number; fetched: Fetched };
}

/** One for each remote that the base or the branch may be on. */
function ordersFor(checkout: Checkout, { base, branch }: Wanted): Order[] {
  const wanted = [base, branch].flatMap((name) => {
    if (name === undefined || !isBranchName(name)) return [];
    // A branch that is not known here is looked for on the base's remote too.
    const beside = name === branch && !remoteBranchIn(checkout, name) && base && upstreamOf(checkout, base);
    return [upstreamOf(checkout, name) ?? [], beside ? { ...beside, branch: name } : []].flat();
  });
  return remotesOf(checkout)
    .map((remote) => ({ remote, branches: wanted.flatMap((each) => (each.remote === remote ? each.branch : [])) }))
    .filter(({ branches }) => branches.length > 0);
}

/** Without curl's count of milliseconds, so that the same failure reads the same. */
function sentenceOf(cause: string): string {
  return cause.replace(/ after \d+ ms/, '').replace(/[\s.]+$/, '');
}

function remarksOn({ remote }: Order, fetched: Fetched | undefined): string[] {
  if (fetched?.outcome !== 'unreachable') return [];
  return [
    `${remote} could not be reached, so the task starts from what was last fetched (${sentenceOf(fetched.cause)}).`,
  ];
}

/** For a start with nobody there to be asked for a password. Gives why the base was not fetched, if it was not. */
export async function fetchUnattended(
  writer: Pick<Writer, 'fetchBranches'>,
  checkout: Checkout,
  base: string,
): Promise<string | undefined> {
  for (const order of ordersFor(checkout, { base })) {
    const fetched = await writer.fetchBranches(checkout, { ...order, isUnattended: true }, TIMEOUT_MS);
    if (fetched.outcome === 'stopped') return `The fetch from ${order.remote} was stopped`;
    if ('cause' in fetched) return `${order.remote} could not be fetched (${sentenceOf(fetched.cause)})`;
  }
  return undefined;
}

export class StartFetches {
  /** The dialog's latest fetch from each remote. */
  private readonly ahead = new Map<string, Ahead>();

  constructor(private readonly writer: Pick<Writer, 'fetchBranches'>) {}

  /** For the dialog, while the user is still writing. */
  async fetchAhead(checkout: Checkout, wanted: Wanted): Promise<void> {
    for (const order of ordersFor(checkout, wanted)) {
      const usable = this.usable(checkout, order);
      const ahead: Ahead = usable ?? {
        order,
        fetching: this.writer.fetchBranches(checkout, { ...order, isUnattended: true }, AHEAD_TIMEOUT_MS),
      };
      this.ahead.set(this.keyOf(checkout, order), ahead);
      try {
        const fetched = await ahead.fetching;
        ahead.ended ??= { at: Date.now(), fetched };
      } catch (error) {
        this.ahead.delete(this.keyOf(checkout, order));
        throw error;
      }
    }
  }

  /** What the dialog's fetch has found that the user should know. */
  remarksAhead(checkout: Checkout, wanted: Wanted): string[] {
    return ordersFor(checkout, wanted).flatMap((order) => {
      const fetched = this.ahead.get(this.keyOf(checkout, order))?.ended?.fetched;
      if (fetched?.outcome !== 'refused') return remarksOn(order, fetched);
      return `${order.remote} could not be fetched unattended (${sentenceOf(fetched.cause)}). The start tries again.`;
    });
  }

  /** Gives what to tell the user. With `mayShare`, a fetch that the dialog has only just made serves. */
  async fetch(checkout: Checkout, wanted: Wanted, mayShare: boolean): Promise<string[]> {
    const { base } = wanted;
    const missing = base && missingRemoteOf(checkout, base);
    if (missing)
      throw new FetchRefusal(`${base} follows the remote "${missing}", which this repository does not have.`);
    const remarks: string[] = [];
    for (const order of ordersFor(checkout, wanted)) {
      const shared = mayShare ? await this.usable(checkout, order)?.fetching : undefined;
      if (mayShare) this.ahead.delete(this.keyOf(checkout, order));
      // The dialog's fetch may have been refused only because it could not ask for a passphrase.
      const fetched =
        shared && shared.outcome !== 'refused' ? shared : await this.writer.fetchBranches(checkout, order, TIMEOUT_MS);
      if (fetched.outcome === 'stopped') throw new FetchRefusal(`The fetch from ${order.remote} was stopped.`);
      if (fetched.outcome === 'refused')
        throw new FetchRefusal(`The fetch from ${order.remote} was refused: ${sentenceOf(fetched.cause)}.`);
      remarks.push(...remarksOn(order, fetched));
    }
    return remarks;
  }

  private keyOf({ commonDir }: Checkout, { remote }: Order): string {
    return `${commonDir} ${remote}`;
  }

  private usable(checkout: Checkout, order: Order): Ahead | undefined {
    const ahead = this.ahead.get(this.keyOf(checkout, order));
    const isFresh = !ahead?.ended || Math.abs(Date.now() - ahead.ended.at) < FRESH_MS;
    return isFresh && order.branches.every((name) => ahead?.order.branches.includes(name)) ? ahead : undefined;
  }
}
