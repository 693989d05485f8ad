import { createHash } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import type { PageFormat } from '@shared/page';
import type { RenderedPage } from '../../formats/render';
import { entryScript } from '../../system/home/runtime';
import { TaskQueue } from '../../system/scheduling';

const TIMEOUT_MS = 30_000;
/** A page is rendered to be published and again, moments later, to be shown. */
const CACHED_PAGES = 4;

export interface PageRenderer {
  render(bytes: Buffer, format: PageFormat): Promise<RenderedPage>;
}

/** Renders on another thread, because keys pass through this one and a page may be 16 MiB. */
export class WorkerRenderer implements PageRenderer {
  private worker: Worker | undefined;
  private readonly queue = new TaskQueue();
  private readonly cache = new Map<string, RenderedPage>();

  /** Starts the thread ahead of need. */
  warmUp(): void {
    if (!this.worker) void this.render(Buffer.from('# Warm\n\n- up'), 'markdown').catch(() => {});
  }

  render(bytes: Buffer, format: PageFormat): Promise<RenderedPage> {
    const key = createHash('sha1').update(format).update(bytes).digest('hex');
    return this.queue.run(async () => {
      const page = this.cache.get(key) ?? (await this.ask(bytes, format));
      this.cache.delete(key);
      this.cache.set(key, page);
      for (const old of [...this.cache.keys()].slice(0, -CACHED_PAGES)) this.cache.delete(old);
      return page;
    });
  }

  private ask(bytes: Buffer, format: PageFormat): Promise<RenderedPage> {
    this.worker ??= new Worker(entryScript('render-worker'));
    const { worker } = this;
    return new Promise<RenderedPage>((resolve, reject) => {
      const fail = (error: Error): void => {
        clearTimeout(timer);
        this.worker = undefined;
        void worker.terminate();
        reject(new Error(`The page could not be rendered: ${error.message}`));
      };
      const timer = setTimeout(() => fail(new Error(`it took over ${TIMEOUT_MS / 1000} seconds.`)), TIMEOUT_MS);
      worker.once('error', fail).once('message', (page: RenderedPage) => {
        clearTimeout(timer);
        worker.off('error', fail);
        resolve(page);
      });
      worker.postMessage({ bytes, format });
    });
  }
}
