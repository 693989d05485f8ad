// What of an agent's report may still draft a commit or a pull request. It only looks.
import type { Checkout } from '../../git/checkout';
import type { Tip } from '../../git/upstream';
import type { CheckoutState } from '../checkouts/checkout-state';
import type { TaskRecord } from './task-records';

const COMMITS_READ = 100;

export interface Reported {
  title?: string;
  summary?: string;
}

interface Work {
  report: CheckoutState['report'];
  task: TaskRecord | undefined;
  /** Absent before the repository's first commit. */
  head: string | undefined;
  /** The base's. With none, the checkout is on its base, and has no commits of its own. */
  tips: Pick<Tip, 'commit'>[];
}

interface Commit {
  /** The author's time in seconds, which a rebase leaves alone. */
  time: number;
  subject: string;
  message: string;
}

async function commitsIn({ look }: Checkout, range: string[]): Promise<Commit[]> {
  const log = ['log', '--no-merges', '--no-show-signature', '--encoding=UTF-8', '--format=%at %B', '-z'];
  const lines = await look.fields([...log, `--max-count=${COMMITS_READ}`, ...range, '--']);
  return lines.map((line) => {
    const message = line.slice(line.indexOf(' ') + 1).trim();
    return { time: Number.parseInt(line, 10), subject: message.split('\n', 1)[0] ?? '', message };
  });
}

/** `ofBranch` describes all the work that has not landed, and `ofNextCommit` what is not committed yet. */
export async function reportedIn(
  checkout: Checkout,
  { report, task, head, tips }: Work,
): Promise<{ ofBranch?: Reported; ofNextCommit?: Reported }> {
  if (!report || !head) return { ofBranch: report, ofNextCommit: report };
  const own = tips.length > 0 ? [head, ...tips.map(({ commit }) => `^${commit}`)] : undefined;
  const [all, ofOwn] = await Promise.all([commitsIn(checkout, [head]), own ? commitsIn(checkout, own) : []]);
  const reportedAt = Math.floor(Date.parse(report.at) / 1000);
  const isLater = ({ time, subject }: Commit): boolean =>
    time > reportedAt || (time === reportedAt && subject === report.title);
  // A task has one piece of work until it lands. In any other checkout, a later commit in the base means other work.
  const isNewTask = task && !task.hasLanded && tips.length > 0;
  if (!isNewTask && all.filter(isLater).length > ofOwn.filter(isLater).length) return {};
  if (ofOwn.some(isLater)) return { ofBranch: report };
  // An agent may say again what an earlier commit has said.
  const [earlier, { title, summary }] = [own ? ofOwn : all, report];
  const ofNextCommit = {
    title: earlier.some(({ subject }) => subject === title) ? undefined : title,
    summary: earlier.some(({ message }) => message.endsWith(`\n\n${summary}`)) ? undefined : summary,
  };
  return { ofBranch: report, ofNextCommit };
}
