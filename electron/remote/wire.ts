// What both ends of an ssh stream agree on. The stream is HTTP/2, which gives each terminal, page and port a lane of its
// own with its own flow control, and in which only this computer can open one.
import type { Http2Session } from 'node:http2';
import { AppState, Tab } from '@shared/app-state';
import { request } from '@shared/calls';
import { coreRequests } from '@shared/contract';
import { coreEvents } from '@shared/events';
import { Check } from '@shared/hosts';
import { Folder, Id } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import { Invitation } from '@shared/viewers';
import { z } from 'zod';

export const HEARTBEAT_MS = 2500;
/** No lane has more than this on its way, so a key's echo never queues behind much. */
const LANE_BYTES = 512 << 10;
const ALL_LANES_BYTES = 32 << 20;
export const SCREEN_CHARACTERS = 200_000;

/** The memory is in megabytes, and counts a whole page while that is being sent. */
export const SESSION_OPTIONS = {
  settings: { enablePush: false, initialWindowSize: LANE_BYTES },
  maxSessionMemory: 1024,
};

export function widen(session: Http2Session): void {
  if (!session.destroyed) session.setLocalWindowSize(ALL_LANES_BYTES);
}

/** All that a host has a say in. Its settings are not among it. */
export const HostState = AppState.omit({ settings: true, terminalTheme: true, hosts: true }).extend({
  tabs: z.array(Tab).max(LIMITS.hostSessions),
  workspaces: AppState.shape.workspaces.max(LIMITS.hostSessions),
  tasks: AppState.shape.tasks.unwrap().max(LIMITS.hostSessions).default([]),
  repositories: AppState.shape.repositories.unwrap().max(LIMITS.hostSessions).default([]),
  inbox: AppState.shape.inbox.max(LIMITS.hostSessions * 10),
  messages: AppState.shape.messages.max(10),
  recentFolders: z.array(Folder).max(100),
  /** The keys of the inbox's items that the user is not looking at. */
  waiting: z.array(z.string()),
});
export type HostState = z.infer<typeof HostState>;

export const HostEvent = z.discriminatedUnion('event', [
  z.object({ event: z.literal('state'), state: HostState }),
  z.object({ event: z.literal('pages'), change: coreEvents.pages }),
  z.object({ event: z.literal('indexed') }),
  z.object({ event: z.literal('runs') }),
  z.object({ event: z.literal('copy'), id: Id, text: z.string() }),
  z.object({ event: z.literal('answers'), editor: z.string().max(200).optional() }),
  z.object({ event: z.literal('show'), invitation: Invitation }),
  z.object({ event: z.literal('screen'), id: Id, text: z.string().max(SCREEN_CHARACTERS) }),
]);
export type HostEvent = z.infer<typeof HostEvent>;

export const linkRequests = {
  ...coreRequests,
  'link.check': request(z.void(), z.array(Check).max(50), { seconds: 100 }),
  /** As `history.search`, once the index has caught up. */
  'link.search': { ...coreRequests['history.search'], seconds: 100 },
  /** Stops all that runs there, deletes what Recto put there, and exits. */
  'link.erase': request(z.void()),
};
export type LinkName = keyof typeof linkRequests;
export type InputOf<Name extends LinkName> = z.output<(typeof linkRequests)[Name]['input']>;
export type OutputOf<Name extends LinkName> = z.output<(typeof linkRequests)[Name]['output']>;
export type Call = <Name extends LinkName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;
