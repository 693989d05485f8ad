// Runs inside OpenCode's TUI. It reports the session on screen, offers its asks and hands it notices.
import { existsSync, readFileSync } from 'node:fs';
import type { Report } from '../../reporting/report';
import { Reporter, type ReporterOptions } from '../../reporting/reporter';
import { Activity } from './activity';
import type { PluginApi } from './api';
import { doingsOf } from './doings';
import { OpencodeOffers } from './offers';
import { attachImage, promptIn } from './prompt';
import { statusOf } from './status';

/** A session that shows no message so long after the launch is taken to have none. */
const LOAD_MS = 20_000;
const DEFAULT_TITLE = /^(New|Child) session - /;

export interface PluginOptions extends ReporterOptions {
  /** The session that `--fork` copies. */
  forkOf?: string;
  /** The file that holds the first prompt, until that has been sent. */
  prompt?: string;
  /** The paths of the images that go with it. */
  images?: string[];
  /** The session that the prompt is for, if it is not to begin one. */
  promptSession?: string;
}

class OpencodeReporter extends Reporter<PluginOptions> {
  private readonly activity: Activity;
  private readonly offers: OpencodeOffers;
  private current: string | undefined;
  private previous: string | undefined;

  constructor(
    private readonly api: PluginApi,
    options: PluginOptions,
  ) {
    super(options);
    this.previous = options.forkOf;
    this.offers = new OpencodeOffers(api, options);
    this.activity = new Activity(api, () => void this.update());
  }

  protected async look(): Promise<Report> {
    await this.sendFirstPrompt();
    const report = this.report();
    this.offers.follow(this.activity.questionsIn(report.sessionId).map(({ asked }) => asked));
    return report;
  }

  protected senderTo(sessionID: string): ((text: string) => Promise<void>) | undefined {
    const promptOf = promptIn(this.api, sessionID);
    if (!promptOf) return undefined;
    return async (text) => {
      if ((await this.api.client.session.promptAsync(promptOf(text))).error) throw new Error('It was not taken.');
    };
  }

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
}

export default {
  id: 'recto',
  async tui(api: PluginApi, options: PluginOptions): Promise<void> {
    // The folder is emptied at launch. So if a report is there, the tab's OpenCode wrote it, and this is one that it started.
    if (!existsSync(options.report)) new OpencodeReporter(api, options).start();
  },
};
