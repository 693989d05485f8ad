// Runs inside an agent.
import { watch } from 'node:fs';
import { writeAtomically } from '../../system/files/atomic-file';
import { coalesce } from '../../system/scheduling';
import { leaveNotice, takeNotices } from '../notice-folder';
import type { Report } from './report';

/** Some changes, such as opening a picker, raise no event. */
const LOOK_MS = 150;
const RETRY_MS = 5000;

/** What the launch tells our code inside the agent. */
export interface ReporterOptions {
  home: string;
  sessionId: string;
  folder: string;
  report: string;
}

/** Keeps the report current, and hands the agent its notices between turns. */
export abstract class Reporter<Options extends ReporterOptions> {
  protected written = '';

  constructor(protected readonly options: Options) {}

  /** Gives the function that stops it. */
  start(): () => void {
    // This only brings a look forward: in older runtimes the watch misses a file that is renamed into place.
    const watcher = watch(this.options.folder, () => void this.update()).unref();
    const timer = setInterval(() => void this.update(), LOOK_MS).unref();
    void this.update();
    return () => {
      watcher.close();
      clearInterval(timer);
    };
  }

  protected readonly update: () => Promise<void> = coalesce(async () => {
    try {
      const report = await this.look();
      if (!report) return;
      const text = JSON.stringify(report);
      if (text !== this.written) await writeAtomically(this.options.report, text, { durable: false });
      this.written = text;
      // Sent during a turn, a notice would get no reply if the user then refused a permission.
      const isFree = report.state === 'idle' || (report.state === 'error' && !report.limit?.retriesAt);
      if (isFree && report.sessionId) await this.deliver(report.sessionId);
    } catch {
      // An error of ours must not disturb the agent's screen. The next look tries again.
    }
  });

  /** Undefined while it is not for this reporter to say. */
  protected abstract look(): Promise<Report | undefined>;

  /** Undefined while the conversation can take no message. */
  protected abstract senderTo(conversationId: string): ((text: string) => Promise<unknown>) | undefined;

  private async deliver(conversationId: string): Promise<void> {
    const { folder } = this.options;
    const send = this.senderTo(conversationId);
    const text = send && (await takeNotices(folder, conversationId)).join('\n');
    if (!text) return;
    const putBack = (): void => void leaveNotice(folder, conversationId, text).catch(() => {});
    await send(text).catch(() => setTimeout(putBack, RETRY_MS).unref());
  }
}
