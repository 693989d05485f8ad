// Runs inside OpenCode's TUI. It reports the session on screen and hands it notices.
import { existsSync, watch } from 'node:fs';
import { writeAtomically } from '../../../system/files/atomic-file';
import { coalesce } from '../../../system/scheduling';
import { leaveNotice, takeNotices } from '../../notice-folder';
import type { Report } from '../report';
import { Activity } from './activity';
import type { PluginApi } from './api';
import { statusOf } from './status';

/** Changing session or opening a picker raises no event. */
const LOOK_MS = 150;
const DEFAULT_TITLE = /^(New|Child) session - /;

export interface PluginOptions {
  folder: string;
  report: string;
  /** The session that `--fork` copies. */
  forkOf?: string;
}

class Reporter {
  private readonly activity: Activity;
  private written = '';
  private current: string | undefined;
  private previous: string | undefined;

  constructor(
    private readonly api: PluginApi,
    private readonly options: PluginOptions,
  ) {
    this.previous = options.forkOf;
    this.activity = new Activity(api, () => void this.update());
    // This only brings a look forward: in older versions the watch misses a file that is renamed into place.
    watch(options.folder, () => void this.update()).unref();
    setInterval(() => void this.update(), LOOK_MS).unref();
  }

  private readonly update = coalesce(async () => {
    try {
      const report = this.report();
      const text = JSON.stringify(report);
      if (text !== this.written) await writeAtomically(this.options.report, text, { durable: false });
      this.written = text;
      // Sent during a turn, a notice would get no reply if the user then refused a permission.
      const isFree = report.state === 'idle' || (report.state === 'error' && !report.limit?.retriesAt);
      if (isFree && report.sessionId) await this.deliver(report.sessionId);
    } catch {
      // An error of ours must not disturb OpenCode's screen. The next poll tries again.
    }
  });

  private report(): Report {
    const { api, activity } = this;
    const routed = api.route.current.name === 'session' ? api.route.current.params?.sessionID : undefined;
    // A route may name a session that is not loaded yet, and so might be a subagent's.
    const shown = routed && (api.state.session.get(routed) ? activity.rootOf(routed) : this.current);
    if (shown !== this.current) {
      [this.previous, this.current] = [this.current ?? this.previous, shown];
    }
    const info = shown ? api.state.session.get(shown) : undefined;
    const state = activity.stateOf(shown);
    const isFreshFork = info && /\(fork #\d+\)$/.test(info.title) && info.time.created > performance.timeOrigin;
    return {
      pid: process.pid,
      sessionId: shown,
      actingId: activity.actingRoot,
      forkedFrom: isFreshFork ? this.previous : undefined,
      title: info && !DEFAULT_TITLE.test(info.title) ? info.title : undefined,
      ...state,
      hasDialog: api.ui.dialog.open || state.state === 'needs-you',
      turns: activity.turns,
      status: shown ? statusOf(api, shown) : {},
    };
  }

  private async deliver(sessionID: string): Promise<void> {
    // Without these it would run as the Build agent, which may edit, even while the user is in Plan.
    const last = this.api.state.session.messages(sessionID).findLast(({ role }) => role === 'user');
    if (!last?.model) return;
    const text = (await takeNotices(this.options.folder, sessionID)).join('\n');
    if (!text) return;
    const { variant, ...model } = last.model;
    const request = { sessionID, agent: last.agent, model, variant, parts: [{ type: 'text', text }] };
    const { error } = await this.api.client.session.promptAsync(request).catch((error: unknown) => ({ error }));
    if (error) setTimeout(() => void leaveNotice(this.options.folder, sessionID, text).catch(() => {}), 5000).unref();
  }
}

export default {
  id: 'recto',
  async tui(api: PluginApi, options: PluginOptions): Promise<void> {
    // The folder is emptied at launch. So if a report is there, the tab's OpenCode wrote it, and this is one that it started.
    if (!existsSync(options.report)) new Reporter(api, options);
  },
};
