import type { Watcher } from '../agent';
import type { Verdict } from '../ask';
import type { Observation } from '../observation';
import type { Report } from '../reporting/report';
import { ReportWatcher } from '../reporting/report-watcher';
import { OpencodeAsks } from './asks';
import { isOpencodeBoxEmpty, opencodeInputBox } from './input-box';

export class OpencodeWatcher extends ReportWatcher {
  readonly inputBox = opencodeInputBox;
  readonly isBoxEmpty = isOpencodeBoxEmpty;
  readonly interruption: Watcher['interruption'] = { confirmation: /again to interrupt/ };
  readonly imagePaste = (path: string): string => path;
  private readonly asks = new OpencodeAsks(this.context);

  reply(askId: string, verdict: Verdict): Promise<boolean> {
    return this.asks.reply(askId, verdict, this.report?.sessionId);
  }

  override dispose(): void {
    this.asks.dispose();
    super.dispose();
  }

  protected override waits({ state, detail }: Report): Pick<Observation, 'asks' | 'waitsFor'> {
    return {
      waitsFor: detail?.startsWith('Approve ') ? 'permission' : 'question',
      asks: state === 'needs-you' ? this.asks.open : [],
    };
  }
}
