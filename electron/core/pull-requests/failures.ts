import { createHash } from 'node:crypto';
import { rm, stat } from 'node:fs/promises';
import { Refusal } from '@shared/errors';
import { DAY_MS, LIMITS } from '@shared/limits';
import type { ForgeCheck } from '@shared/pull-request';
import { nameFiles } from '@shared/task';
import pLimit from 'p-limit';
import type { Snapshots } from '../../git/snapshots';
import { writeAtomically } from '../../system/files/atomic-file';
import { listFolder } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import type { CheckoutAnswers } from '../delivery/checkout-answers';
import type { PageRenderer } from '../pages/page-renderer';
import type { TaskLeads } from '../tasks/task-leads';
import type { Following } from './following';

const FOLDER = 'forge-logs';
const LOGS_AT_ONCE = 4;
/** With less, an excerpt says nothing, so the logs of further checks are only in the file. */
const LEAST_EXCERPT_BYTES = 2000;
const NO_LOG = 'The forge has no log of it.';

interface Parts {
  home: Home;
  following: Following;
  renderer: PageRenderer;
  snapshots: Snapshots;
  leads: Pick<TaskLeads, 'agentIn'>;
  checkoutAnswers: Pick<CheckoutAnswers, 'sendFailure'>;
}

interface Logged {
  heading: string;
  log: string;
}

function headingOf({ name, url }: ForgeCheck): string {
  return `=== ${[name.slice(0, 200), url?.slice(0, 500)].filter(Boolean).join(': ')} ===`.toWellFormed();
}

/** Of a log past the limit, the head and the tail. */
function withinLimit(log: string): string {
  const [bytes, half] = [Buffer.from(log), LIMITS.checkLogBytes / 2];
  if (bytes.length <= LIMITS.checkLogBytes) return log;
  return `${bytes.subarray(0, half)}\n[… the middle of the log is left out …]\n${bytes.subarray(-half)}`;
}

/** The shortest come first, so that what they leave of their share goes to the longer ones. */
async function excerptsOf(all: Logged[], renderer: PageRenderer): Promise<string> {
  const shown = all.toSorted((a, b) => a.log.length - b.log.length).slice(0, LIMITS.sentLogBytes / LEAST_EXCERPT_BYTES);
  const rest = all.length > shown.length ? `${all.length - shown.length} more are in the file.` : '';
  let room = LIMITS.sentLogBytes - rest.length;
  let parts = '';
  for (const [at, { heading, log }] of shown.entries()) {
    const maxBytes = Math.floor(room / (shown.length - at)) - Buffer.byteLength(`${heading}\n\n\n`);
    const part = `${heading}\n${await renderer.call('excerptLog', { log, maxBytes })}\n\n`;
    room -= Buffer.byteLength(part);
    parts += part;
  }
  return `${parts}${rest}`.trimEnd();
}

/** Sends the logs of a pull request's failed checks to its checkout's agent. */
export class ForgeFailures {
  private readonly underWay = new Map<string, Promise<void>>();

  constructor(private readonly parts: Parts) {}

  /** `ids` are those of the failed checks that the user saw. A second click joins the first. */
  send(dir: string, ids: string[]): Promise<void> {
    const key = createHash('sha256')
      .update(JSON.stringify([dir, ids.toSorted()]))
      .digest('hex')
      .slice(0, 32);
    const sending = this.underWay.get(key) ?? this.sendOnce(dir, ids, key).finally(() => this.underWay.delete(key));
    this.underWay.set(key, sending);
    return sending;
  }

  private async sendOnce(dir: string, ids: string[], key: string): Promise<void> {
    const { home, following, snapshots, leads, checkoutAnswers, renderer } = this.parts;
    const checkout = await snapshots.open(dir);
    await following.lookAt(checkout);
    const known = following.knownAt(checkout.root);
    const failed = known?.pullRequest.checks.failed.filter(({ id }) => ids.includes(id)) ?? [];
    if (known?.pullRequest.state !== 'open' || failed.length < new Set(ids).size)
      throw new Refusal('The checks of this pull request have changed since they were shown, so nothing was sent.');
    const { number, url, commit } = known.pullRequest;
    const logPath = home.path(FOLDER, `${key}.log`);
    if (ids.every((id) => known.sent.includes(id)))
      throw new Refusal(`The agent has been sent that log of #${number} already.`);

    const { forge } = await following.forges.siteOf(checkout, Number.POSITIVE_INFINITY);
    const logs = await pLimit(LOGS_AT_ONCE).map(failed, async (check) => ({
      heading: headingOf(check),
      log: withinLimit((await forge.logOf(check))?.trimEnd() || NO_LOG),
    }));
    await writeAtomically(logPath, logs.map(({ heading, log }) => `${heading}\n${log}\n`).join('\n'));
    const names = nameFiles(failed.map(({ name }) => name));
    await checkoutAnswers.sendFailure(await leads.agentIn(checkout.root), {
      key,
      title: `Failed checks of #${number}`,
      text: `These checks of ${url} failed on the forge, at commit ${commit}. Find the cause and fix it.`,
      check: { command: names, exitCode: null, log: await excerptsOf(logs, renderer), logPath },
    });
    known.sent = [...new Set([...known.sent, ...ids])];
    const hasUnsent = known.pullRequest.checks.failed.some(({ id }) => !known.sent.includes(id));
    await (hasUnsent ? following.changed() : following.dismiss(known, 'failed'));
    this.sweep().catch(logError);
  }

  private async sweep(): Promise<void> {
    const { home } = this.parts;
    for (const path of (await listFolder(home.path(FOLDER))).map((name) => home.path(FOLDER, name)))
      if ((await stat(path)).mtimeMs < Date.now() - LIMITS.keptDays * DAY_MS) await rm(path, { force: true });
  }
}
