// Runs inside OpenCode's TUI. It reports the session on screen, offers its asks and hands it notices.
import { existsSync, readFileSync, watch } from 'node:fs';
import { writeAtomically } from '../../../system/files/atomic-file';
import { coalesce } from '../../../system/scheduling';
import { leaveNotice, takeNotices } from '../../notice-folder';
import type { Report } from '../report';
import { Activity } from './activity';
import type { PluginApi } from './api';
import { doingsOf } from './doings';
import { Offers } from './offers';
import { attachImage, promptIn } from './prompt';
import { statusOf } from './status';

/** Changing session or opening a picker raises no event. */
const LOOK_MS = 150;
/** A session that shows no message so long after the launch is taken to have none. */
const LOAD_MS = 20_000;
const DEFAULT_TITLE = /^(New|Child) session - /;

export interface PluginOptions {
  home: string;
  sessionId: string;
  folder: string;
  report: string;
  /** The session that `--fork` copies. */
  forkOf?: string;
  /** The file that holds the first prompt, until that has been sent. */
  prompt?: string;
  /** The paths of the images that go with it. */
  images?: string[];
  /** The session that the prompt is for, if it is not to begin one. */
  promptSession?: string;
}

class Reporter {
  private readonly activity: Activity;
  private readonly offers: Offers;
  private written = '';
  private current: string | undefined;
  private previous: string | undefined;

  constructor(
    private readonly api: PluginApi,
    private readonly options: PluginOptions,
  ) {
    this.previous = options.forkOf;
    this.offers = new Offers(api, options);
    this.activity = new Activity(api, () => void this.update());
    // This only brings a look forward: in older versions the watch misses a file that is renamed into place.
    watch(options.folder, () => void this.update()).unref();
    setInterval(() => void this.update(), LOOK_MS).unref();
  }

  private readonly update = coalesce(async () => {
    try {
      await this.sendFirstPrompt();
      const report = this.report();
      const text = JSON.stringify(report);
      if (text !== this.written) await writeAtomically(this.options.report, text, { durable: false });
      this.written = text;
      this.offers.follow(this.activity.questionsIn(report.sessionId).map(({ asked }) => asked));
      // Sent during a turn, a notice would get no reply if the user then refused a permission.
      const isFree = report.state === 'idle' || (report.state === 'error' && !report.limit?.retriesAt);
      if (isFree && report.sessionId) await this.deliver(report.sessionId);
    } catch {
      // An error of ours must not disturb OpenCode's screen. The next poll tries again.
    }
  });

  /** The prompt goes through the input box, so that it runs under the agent, model and effort that the box shows. */
  private async sendFirstPrompt(): Promise<void> {
    const { state, ui, renderer, client } = this.api;
    const { prompt, promptSession } = this.options;
    if (!prompt || !state.ready || ui.dialog.open || !renderer.currentFocusedEditor) return;
    if (promptSession && !this.hasLoaded(promptSession)) return;
    this.options.prompt = undefined;
    for (const path of this.options.images ?? []) await attachImage(this.api, path);
    // Without the space, a last word such as "@cart" would open the list of files, and nothing would be sent.
    await client.tui.appendPrompt({ text: `${readFileSync(prompt, 'utf8')} ` });
    await client.tui.submitPrompt({});
  }

  /** The input box takes its agent and model from a session's messages, which are loaded after it is shown. */
  private hasLoaded(sessionId: string): boolean {
    const { route, state } = this.api;
    if (route.current.params?.sessionID !== sessionId) return false;
    return state.session.messages(sessionId).length > 0 || performance.now() > LOAD_MS;
  }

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
      calls: activity.calls,
      forkedFrom: isFreshFork ? this.previous : undefined,
      title: info && !DEFAULT_TITLE.test(info.title) ? info.title : undefined,
      dir: info?.directory,
      ...state,
      hasDialog: api.ui.dialog.open || state.state === 'needs-you',
      turns: activity.turns,
      status: shown ? statusOf(api, shown) : {},
      activity: shown ? doingsOf(api, shown) : undefined,
    };
  }

  private async deliver(sessionID: string): Promise<void> {
    const promptOf = promptIn(this.api, sessionID);
    const text = promptOf && (await takeNotices(this.options.folder, sessionID)).join('\n');
    if (!text) return;
    const { error } = await this.api.client.session.promptAsync(promptOf(text)).catch((error: unknown) => ({ error }));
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
