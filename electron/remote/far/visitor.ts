import { randomUUID } from 'node:crypto';
import type { ServerHttp2Stream } from 'node:http2';
import { setTimeout as delay } from 'node:timers/promises';
import type { AppState } from '@shared/app-state';
import type { CoreEvents } from '@shared/events';
import { LIMITS } from '@shared/limits';
import type { Core } from '../../core/core';
import { logError } from '../../system/files/log';
import { type Handlers, serveCalls } from '../../system/link/calls';
import type { Channel } from '../../system/link/channel';
import { batch, coalesce } from '../../system/scheduling';
import { callChannel } from '../call-channel';
import { HEARTBEAT_MS, type HostEvent, linkRequests, SCREEN_CHARACTERS } from '../wire';

const STATE_MS = 50;
const SCREENS_MS = 3000;
/** A little more than the computer waits for us. What it sent before it gave up must not be acted on long after. */
const MISSED_BEATS = 6;

/** One connected computer's calls and events. */
export class Visitor {
  private readonly channel: Channel;
  private readonly screens = new Map<string, string>();
  private lastState = '';

  constructor(
    lane: ServerHttp2Stream,
    private readonly core: Core,
    handlers: Handlers<typeof linkRequests>,
    private readonly waiting: () => string[],
  ) {
    const { session } = lane;
    const channel = callChannel(lane, LIMITS.hostReplyBytes);
    this.channel = channel;
    // Its viewers are known by this connection, so that the end of an earlier one does not take them away.
    const [prefix, viewers] = [randomUUID(), new Set<string>()];
    const look: (typeof handlers)['viewers.look'] = (given) => {
      const viewer = `${prefix} ${given.viewer}`;
      viewers.add(viewer);
      return handlers['viewers.look']({ ...given, viewer });
    };
    serveCalls(channel, linkRequests, this.withStateFirst({ ...handlers, 'viewers.look': look }));

    let missedBeats = 0;
    const serve = channel.onMessage;
    channel.onMessage = (message) => {
      missedBeats = 0;
      serve(message);
    };
    const timers = [
      setInterval(() => ++missedBeats > MISSED_BEATS && session?.destroy(), HEARTBEAT_MS),
      setInterval(() => void this.tellScreens().catch(logError), SCREENS_MS),
    ];
    const stopListening = this.listen();
    void channel.closed.then(() => {
      for (const timer of timers) clearInterval(timer);
      stopListening();
      session?.destroy();
      for (const viewer of viewers) void handlers['viewers.look']({ viewer, isWatching: false, visits: 0 });
    });
    this.tellState().catch(logError);
  }

  private tell(event: HostEvent): void {
    this.channel.send(event);
  }

  /** So that the computer knows what a call changed by the time it has the reply. */
  private withStateFirst(handlers: Handlers<typeof linkRequests>): Handlers<typeof linkRequests> {
    const wrapped = Object.entries(handlers).map(([name, handler]) => [
      name,
      async (input: never) => {
        const output = await handler(input);
        // The core tells of its changes in a turn of their own.
        await delay(0);
        await this.tellState();
        return output;
      },
    ]);
    return Object.fromEntries(wrapped);
  }

  private listen(): () => void {
    const tellSoon = batch(() => void this.tellState().catch(logError), STATE_MS);
    let lastIndexedAt: number | undefined;
    const listeners: { [Name in keyof CoreEvents]: (...given: CoreEvents[Name]) => void } = {
      state: tellSoon,
      inbox: tellSoon,
      pages: (change) => this.tell({ event: 'pages', change }),
      runs: () => this.tell({ event: 'runs' }),
      copy: (copied) => this.tell({ event: 'copy', ...copied }),
      answers: (change) => this.tell({ event: 'answers', ...change }),
      show: (invitation) => this.tell({ event: 'show', invitation }),
      history: ({ indexedAt }) => {
        if (indexedAt !== lastIndexedAt) this.tell({ event: 'indexed' });
        lastIndexedAt = indexedAt;
      },
    };
    const entries = Object.entries(listeners) as [keyof CoreEvents, () => void][];
    for (const [name, listener] of entries) this.core.events.on(name, listener);
    return () => {
      for (const [name, listener] of entries) this.core.events.off(name, listener);
    };
  }

  private async tellState(): Promise<void> {
    const {
      settings,
      terminalTheme: _theme,
      hosts: _hosts,
      ...own
    }: AppState = await this.core.requests['app.state']();
    const state = { ...own, recentFolders: settings.recentFolders, waiting: this.waiting() };
    const text = JSON.stringify(state);
    if (text !== this.lastState) this.tell({ event: 'state', state });
    this.lastState = text;
  }

  /** The computer keeps these, to show of a tab that it had not opened when the link went. */
  private readonly tellScreens = coalesce(async () => {
    const { requests } = this.core;
    for (const { id } of (await requests['app.state']()).tabs.filter(({ terminalId }) => terminalId)) {
      const lines = await Promise.resolve(requests['sessions.screen']({ id })).catch(() => undefined);
      const text = lines?.join('\n').slice(0, SCREEN_CHARACTERS);
      if (text === undefined || text === this.screens.get(id)) continue;
      this.screens.set(id, text);
      this.tell({ event: 'screen', id, text });
    }
  });
}
