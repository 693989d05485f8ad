import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { messageOf, Refusal } from '@shared/errors';
import type { PageFormat, RenderedPage } from '@shared/page-format';
import pLimit from 'p-limit';
import { logError } from '../../system/files/log';
import { entryScript } from '../../system/home/runtime';
import { threadChannel } from '../../system/link/channel';
import { Link } from '../../system/link/link';
import { renderCalls } from './render-calls';

const DEADLINE_MS = 30_000;
const MOST_THREADS = 4;
/** Unbounded, V8's young heap adds much to a long page's peak. */
const THREAD_HEAP = { maxYoungGenerationSizeMb: 12 };
/** About what starting another thread costs, so a page waits this long for one that is busy. */
const PATIENCE_MS = 300;
/** A thread whose heap has grown past this is ended, since nothing else gives the memory back. */
const MAX_IDLE_HEAP_BYTES = 64 * 2 ** 20;
/** A page is rendered to be published and again, moments later, to be shown. */
const CACHED_PAGES = 4;

type Thread = Link<typeof renderCalls> & { isLarge(): Promise<boolean> };

export interface PageRenderer {
  render(bytes: Buffer, format: PageFormat): Promise<RenderedPage>;
  /** For other long work on text. */
  call: Thread['call'];
}

function startThread(): Thread {
  const worker = new Worker(entryScript('render-worker'), { resourceLimits: THREAD_HEAP }).on('error', logError);
  const link = new Link(renderCalls, threadChannel(worker), { peer: 'Its renderer', deadlineMs: DEADLINE_MS });
  const isLarge = async (): Promise<boolean> =>
    (await worker.getHeapStatistics()).total_heap_size > MAX_IDLE_HEAP_BYTES;
  return Object.assign(link, { isLarge });
}

/** Renders on other threads, because keys pass through this one. A slow page gets a thread to itself. */
export class WorkerRenderer implements PageRenderer {
  private idle: Thread | undefined;
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly slots = pLimit(MOST_THREADS);
  private readonly cache = new Map<string, Promise<RenderedPage>>();

  /** Starts a thread ahead of need. */
  warmUp(): void {
    if (!this.idle && this.jobs.size === 0) this.render(Buffer.from('# Warm\n\n- up'), 'markdown').catch(() => {});
  }

  render(bytes: Buffer, format: PageFormat): Promise<RenderedPage> {
    const key = createHash('sha1').update(format).update(bytes).digest('hex');
    const page =
      this.cache.get(key) ??
      this.call('render', { bytes: new Uint8Array(bytes), format }).catch((error: unknown) => {
        this.cache.delete(key);
        throw new Refusal(`The page could not be rendered. ${messageOf(error)}`);
      });
    this.cache.delete(key);
    this.cache.set(key, page);
    for (const old of [...this.cache.keys()].slice(0, -CACHED_PAGES)) this.cache.delete(old);
    return page;
  }

  readonly call: Thread['call'] = (name, input) =>
    this.slots(() => this.onThread((thread) => thread.call(name, input)));

  private async onThread<T>(work: (thread: Thread) => Promise<T>): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    while (!this.idle && this.jobs.size > 0 && performance.now() < deadline)
      await Promise.race([...this.jobs, delay(deadline - performance.now())]);
    const thread = this.idle ?? startThread();
    this.idle = undefined;
    const result = work(thread);
    const job: Promise<unknown> = result
      .then(thread.isLarge)
      .then(
        (isLarge) => (isLarge ? thread.close() : this.keepOne(thread)),
        () => thread.close(),
      )
      .finally(() => this.jobs.delete(job));
    this.jobs.add(job);
    return result;
  }

  private keepOne(thread: Thread): void {
    if (this.idle) thread.close();
    else this.idle = thread;
  }
}
