import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { performServerHandshake, type ServerHttp2Stream } from 'node:http2';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '@shared/errors';
import { ExportFormat } from '@shared/history';
import { Id } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import { ConversationRef } from '@shared/page';
import { ViewerMessage } from '@shared/terminal-stream';
import { z } from 'zod';
import type { Core } from '../../core/core';
import { readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { type Handlers, serveCalls } from '../../system/link/calls';
import { FrameSocket, listenForStreams } from '../../system/link/frame-socket';
import { callChannel } from '../call-channel';
import { dialHere, splice } from '../forwards';
import { linkRequests, SESSION_OPTIONS, widen } from '../wire';
import { sweepBuilds } from './builds';
import { eraseHost } from './erase';
import { Visitor } from './visitor';

/** For the reply to get out. */
const EXIT_MS = 300;
/** A preview ends many lanes at once, which HTTP/2 would take for an attack. */
const MANY_RESETS = { streamResetBurst: 1_000_000, streamResetRate: 100_000 };

type Lanes = Record<string, (lane: ServerHttp2Stream, query: Record<string, string>) => void | Promise<void>>;

/** What only the `recto` command knows how to do. */
type Commands = Pick<Handlers<typeof linkRequests>, 'link.check' | 'link.search'>;

function lanesOf(home: Home, core: Core, handlers: Handlers<typeof linkRequests>): Lanes {
  let waiting: string[] = [];
  core.events.setMaxListeners(0).on('inbox', (inbox) => {
    waiting = inbox.waiting.map(({ key }) => key);
  });
  return {
    '/control'(lane) {
      lane.respond();
      new Visitor(lane, core, handlers, () => waiting);
    },
    '/bulk'(lane) {
      lane.respond();
      serveCalls(callChannel(lane, LIMITS.hostReplyBytes), linkRequests, handlers);
    },
    '/terminal'(lane, { id }) {
      const socket = new FrameSocket(lane);
      const view = core.viewTerminal(Id.parse(id), (message) => socket.send(message));
      lane.respond();
      socket.onMessage = (message) => view.send(ViewerMessage.parse(message));
      void socket.closed.then(() => view.close());
      void view.closed.then(() => socket.close());
    },
    async '/port'(lane, { hostname = '', port }) {
      const socket = await dialHere(hostname, Number(port));
      if (lane.destroyed) return void socket.destroy();
      lane.respond();
      splice(lane, socket);
    },
    async '/export'(lane, query) {
      const path = home.path('run', `export-${randomUUID()}`);
      const [conversation, format] = [ConversationRef.parse(query), ExportFormat.parse(query.format)];
      try {
        await core.requests['history.exportTo']({ conversation, format, path });
        lane.respond({ 'content-length': (await stat(path)).size });
        await pipeline(createReadStream(path), lane.resume());
      } finally {
        await rm(path, { force: true });
      }
    },
  };
}

function refuse(lane: ServerHttp2Stream, error: unknown): void {
  const refusal = String(new URLSearchParams({ text: messageOf(error).slice(0, 2000) }));
  if (lane.destroyed || lane.headersSent) lane.destroy();
  else lane.respond({ ':status': 502, refusal }, { endStream: true });
}

/** On a host: serves the core to the computers that come over ssh. Gives the function that stops taking them. */
export async function serveComputers(home: Home, core: Core, commands: Commands): Promise<() => void> {
  // The keys of the answers that Recto 0.2.0 took, and did not store with them. One whose reply was lost comes again.
  const taken = await readJson(home.path('receipts.json'), z.object({ keys: z.array(z.string()) }));
  const lanes = lanesOf(home, core, {
    ...core.requests,
    ...commands,
    'answers.send': (outgoing) =>
      taken?.keys.includes(outgoing.key) ? undefined : core.requests['answers.send'](outgoing),
    async 'link.erase'() {
      await eraseHost(home, core);
      setTimeout(() => process.exit(0), EXIT_MS);
    },
  });
  const sessions = new Set<{ destroy(): void }>();
  const server = await listenForStreams(home.socket('link'), (socket) => {
    const session = performServerHandshake(socket, { ...SESSION_OPTIONS, ...MANY_RESETS });
    sessions.add(session);
    session.on('error', () => {}).once('close', () => sessions.delete(session));
    session.once('remoteSettings', () => widen(session));
    session.on('stream', (lane, headers) => {
      lane.on('error', () => {});
      const open = async (): Promise<void> => {
        const { pathname, searchParams } = new URL(headers[':path'] ?? '', 'http://host');
        const serve = lanes[pathname];
        if (!serve) throw new Error(`There is no ${pathname} here.`);
        await serve(lane, Object.fromEntries(searchParams));
      };
      open().catch((error: unknown) => refuse(lane, error));
    });
  });
  sweepBuilds().catch(logError);
  return () => {
    server.close();
    for (const session of sessions) session.destroy();
  };
}
