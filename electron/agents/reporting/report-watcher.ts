import type { Signals } from '../../pty-host/protocol';
import { watchPath } from '../../system/files/watch';
import type { WatchContext, Watcher } from '../agent';
import { leaveNotice } from '../notice-folder';
import { bounded, type Observation } from '../observation';
import { readReport } from '../report-file';
import { Report, reportPath } from './report';

/** Follows an agent by the report of our code inside it, and leaves notices for that code to take. */
export class ReportWatcher implements Watcher {
  protected report: Report | undefined;
  private readonly stopWatching: () => void;

  constructor(protected readonly context: WatchContext) {
    this.stopWatching = watchPath(context.exchange.agentFolder, context.changed);
  }

  async refresh(): Promise<void> {
    this.report = (await readReport(reportPath(this.context.exchange), Report)) ?? this.report;
  }

  observe(signals: Signals): Observation {
    // Our code loads before the prompt is drawn; the title comes with the prompt.
    if (!this.report || !signals.title) return {};
    const { sessionId, hasMessages = true, forkedFrom, limit, ...reported } = this.report;
    return bounded({
      ...reported,
      conversation: sessionId ? { id: sessionId, hasMessages, forkedFrom } : null,
      limit: limit && { resetsAt: limit.retriesAt ?? limit.resetsAt, continuesByItself: Boolean(limit.retriesAt) },
      ...this.waits(this.report),
    });
  }

  queueNotice(conversationId: string, text: string): Promise<void> {
    return leaveNotice(this.context.exchange.agentFolder, conversationId, text);
  }

  dispose(): void {
    this.stopWatching();
  }

  /** What the agent is waiting for, where more is known than the report says. */
  protected waits(_report: Report): Pick<Observation, 'asks' | 'waitsFor'> {
    return {};
  }
}
