import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { coreEvents, type EventPayload } from '@shared/events';
import type { HostView } from '@shared/hosts';
import type { StreamMessage } from '@shared/terminal-stream';
import { Invitation } from '@shared/viewers';
import { z } from 'zod';
import { writeJson } from '../system/files/atomic-file';
import { readJson } from '../system/files/files';
import { batch, coalesce } from '../system/scheduling';
import { type AwayHandlers, awayHandlers, ifUnreachable } from './away-handlers';
import { type Dial, Forwards } from './forwards';
import { answersIn, withoutAnswered, wordsIn } from './kept-answers';
import { Line, type LineOptions } from './line';
import { Outbox } from './outbox';
import { PageLists } from './page-lists';
import { RemoteTerminal } from './remote-terminal';
import { Seen } from './seen';
import { NO_STATE, shownState } from './shown-state';
import { fromHost, toHost } from './translate';
import { type Call, type HostEvent, HostState, linkRequests } from './wire';

const SAVE_MS = 1000;

export interface HostTarget {
  name: string;
  folder?: string;
  /** The host has been connected before. */
  isKnown: boolean;
}

interface Events {
  change: [];
  pages: [EventPayload<'pages'>];
  history: [];
  runs: [];
  copy: [{ id: string; text: string }];
  answers: [EventPayload<'answers'>];
  show: [Invitation];
}

/** One host as this machine sees it, reachable or not. What goes in and out has the host's name on its folders. */
export class Host extends EventEmitter<Events> {
  readonly name: string;
  readonly line: Line;
  readonly outbox: Outbox;
  readonly forwards: Forwards;
  private readonly target: HostTarget & { key: string };
  private readonly folder: string;
  private readonly seen: Seen;
  private readonly away: AwayHandlers;
  /** As it last said, in its own terms. */
  private said = NO_STATE;
  private shown: HostState | undefined;
  private isForgotten = false;

  private constructor(target: HostTarget, options: LineOptions) {
    super();
    const { name } = target;
    this.name = name;
    this.target = { ...target, key: createHash('sha256').update(name).digest('hex').slice(0, 12) };
    this.folder = options.home.path('hosts', this.target.key);
    const line = new Line(this.target, options);
    const seen = new Seen(join(this.folder, 'seen'));
    const outbox = new Outbox(join(this.folder, 'outbox'), line);
    const lists = new PageLists(line, seen, outbox, (change) =>
      this.emit('pages', fromHost(name, coreEvents.pages, change)),
    );
    [this.line, this.seen, this.outbox] = [line, seen, outbox];
    this.forwards = new Forwards(this.dial, this.noteChange);
    this.away = awayHandlers({ name, line, seen, outbox, lists, state: () => this.said });
    line.on('change', this.noteChange).on('event', (event) => this.hear(event));
    line.on('connected', (connection) => {
      const listAgain = (): void => void [this.emit('history'), this.emit('runs'), this.emit('answers', {})];
      void outbox.flush();
      listAgain();
      void connection.closed.then(listAgain);
    });
    outbox.on('change', this.noteChange).on('change', () => this.emit('answers', {}));
  }

  /** Reads only this machine's disk, and does not connect. */
  static async open(target: HostTarget, options: LineOptions, warn: (message: string) => void): Promise<Host> {
    const host = new Host(target, options);
    host.said = (await readJson(join(host.folder, 'state.json'), HostState)) ?? NO_STATE;
    await host.outbox.load(host.said.tabs, warn);
    return host;
  }

  get stored(): HostTarget {
    const { name, folder, isKnown } = this.target;
    return { name, folder, isKnown };
  }

  get state(): HostState {
    this.shown ??= shownState(
      this.name,
      withoutAnswered(this.said, answersIn(this.outbox.waiting)),
      this.line.status.state === 'connected',
    );
    return this.shown;
  }

  get view(): HostView {
    const { name, line, target, outbox, forwards, state } = this;
    const keptAnswers = outbox.shown.map((kept) => ({
      key: kept.key,
      title: kept.title,
      refusal: kept.refusal,
      words: wordsIn(kept),
    }));
    const { recentFolders } = state;
    return {
      name,
      ...line.status,
      prompt: line.prompts.shown,
      folder: target.folder,
      recentFolders,
      keptAnswers,
      forwards: forwards.all,
    };
  }

  readonly call: Call = async (name, given) => {
    const { input, output, away }: { input: z.ZodType; output: z.ZodType; away?: string } = linkRequests[name];
    const sent = toHost({ name: this.name, homeFolder: this.said.homeFolder }, input, given);
    const reply =
      away === 'handled'
        ? Reflect.apply(this.away[name as keyof AwayHandlers], undefined, [sent])
        : this.line.call(name, sent).catch(away === 'skipped' ? ifUnreachable(() => undefined) : undefined);
    return fromHost(this.name, output, await reply);
  };

  readonly dial: Dial = async (hostname, port) =>
    (await this.line.connected.openOnceAgreed('/port', { hostname, port: String(port) }))[0];

  /** For the user's own request. */
  connect(folder?: string): Promise<void> {
    if (folder !== undefined && !this.line.connection) this.target.folder = folder.trim() || undefined;
    return this.line.connect();
  }

  viewTerminal(sessionId: string, terminalId: string, onMessage: (message: StreamMessage) => void): RemoteTerminal {
    return new RemoteTerminal(this.line, terminalId, onMessage, () => this.seen.get(`screen ${sessionId}`, z.string()));
  }

  /** Ends ssh, and leaves on this disk what the next start needs. */
  async close(): Promise<void> {
    this.forwards.keepOnly([]);
    await this.line.halt('Recto has disconnected.');
    await Promise.all([this.line.prompts.close(), this.outbox.close(), this.seen.settled(), this.save()]);
  }

  async forget(): Promise<void> {
    this.isForgotten = true;
    await this.close();
    await rm(this.folder, { recursive: true, force: true });
  }

  private readonly noteChange = (): void => {
    this.shown = undefined;
    this.emit('change');
  };

  private readonly save = coalesce(async () => {
    // The stored state is only a cache, so a failed write does no harm.
    if (!this.isForgotten && this.said !== NO_STATE)
      await writeJson(join(this.folder, 'state.json'), this.said, { durable: false }).catch(() => {});
  });

  private readonly saveSoon = batch(() => void this.save(), SAVE_MS);

  private hear(event: HostEvent): void {
    if (event.event === 'indexed') this.emit('history');
    else if (event.event === 'runs') this.emit('runs');
    else if (event.event === 'copy') this.emit('copy', { id: event.id, text: event.text });
    else if (event.event === 'answers') this.emit('answers', { editor: event.editor });
    else if (event.event === 'show') this.emit('show', fromHost(this.name, Invitation, event.invitation));
    else if (event.event === 'screen' && this.said.tabs.some(({ id }) => id === event.id))
      this.seen.put(`screen ${event.id}`, event.text);
    if (event.event !== 'state') return;
    const hasNewTabs = event.state.tabs.length !== this.said.tabs.length;
    this.said = event.state;
    this.forwards.keepOnly(this.said.tabs.map(({ id }) => id));
    if (hasNewTabs) void this.save();
    else this.saveSoon();
    this.noteChange();
  }
}
