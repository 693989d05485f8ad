import type { Signals } from '../../pty-host/protocol';
import { watchPath } from '../../system/files/watch';
import type { WatchContext, Watcher } from '../agent';
import type { Verdict } from '../ask';
import { leaveNotice } from '../notice-folder';
import { bounded, type Observation } from '../observation';
import { readReport } from '../report-file';
import { OpencodeAsks } from './asks';
import { isOpencodeBoxEmpty, opencodeInputBox } from './input-box';
import { Report, reportPath } from './report';

export class OpencodeWatcher implements Watcher {
  readonly inputBox = opencodeInputBox;
  readonly isBoxEmpty = isOpencodeBoxEmpty;
  readonly interruption: Watcher['interruption'] = { confirmation: /again to interrupt/ };
  readonly imagePaste = (path: string): string => path;
  private readonly asks: OpencodeAsks;
  private readonly stopWatching: () => void;
  private report: Report | undefined;

  constructor(private readonly context: WatchContext) {
    this.asks = new OpencodeAsks(context);
    this.stopWatching = watchPath(context.exchange.agentFolder, context.changed);
  }

  async refresh(): Promise<void> {
    this.report = (await readReport(reportPath(this.context.exchange), Report)) ?? this.report;
  }

  observe(signals: Signals): Observation {
    // The plugin loads before the prompt is drawn; the title comes with the prompt.
    if (!this.report || !signals.title) return {};
    const { sessionId, forkedFrom, limit, ...reported } = this.report;
    return bounded({
      ...reported,
      waitsFor: reported.detail?.startsWith('Approve ') ? 'permission' : 'question',
      asks: reported.state === 'needs-you' ? this.asks.open : [],
      conversation: sessionId ? { id: sessionId, hasMessages: true, forkedFrom } : null,
      limit: limit && { resetsAt: limit.retriesAt ?? limit.resetsAt, continuesByItself: Boolean(limit.retriesAt) },
    });
  }

  queueNotice(conversationId: string, text: string): Promise<void> {
    return leaveNotice(this.context.exchange.agentFolder, conversationId, text);
  }

  reply(askId: string, verdict: Verdict): Promise<boolean> {
    return this.asks.reply(askId, verdict, this.report?.sessionId);
  }

  dispose(): void {
    this.asks.dispose();
    this.stopWatching();
  }
}
