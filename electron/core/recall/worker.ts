// The history process. Reading a gigabyte here delays no key in a terminal.

import { getPriority, setPriority } from 'node:os';
import { Duplex } from 'node:stream';
import { messageOf } from '@shared/errors';
import type { HistoryActivity } from '@shared/history';
import type { HistoryStore } from '../../agents/history-store';
import { CODING_AGENTS } from '../../agents/registry';
import { logError, logTo } from '../../system/files/log';
import { Home } from '../../system/home/home';
import { type Handlers, serveCalls } from '../../system/link/calls';
import { FrameSocket } from '../../system/link/frame-socket';
import { childEnvironment } from '../../system/processes/environment';
import { releaseChromiumDescriptors } from '../../system/processes/inherited';
import { batch, coalesce } from '../../system/scheduling';
import type { OpenTabs } from '../history/archives';
import { carryConversation } from '../history/carry';
import type { ExportControl } from '../history/export/output';
import type { History } from '../history/history';
import { historyCalls } from './calls';
import { openHistory } from './open-history';
import { turnReader } from './turn-reader';

const PROGRESS_MS = 200;

releaseChromiumDescriptors();
const channel = new FrameSocket(Duplex.from({ readable: process.stdin, writable: process.stdout }));
const home = new Home();
const opening = openHistory(home, childEnvironment(process.env));
const turnsOf = turnReader(home, async (agent) => (await opening).catalogue.store(agent));
let tabs: Awaited<ReturnType<OpenTabs>> = [];
let activity: HistoryActivity = {};
let writing = new AbortController();
let searching = new AbortController();

const tellSoon = batch(() => channel.send(activity), PROGRESS_MS);

function report(change: HistoryActivity): void {
  activity = { ...activity, ...change };
  tellSoon();
}

const indexSoon = coalesce(async () => {
  try {
    // Not before: the user is waiting for the first listing.
    setPriority(Math.max(10, getPriority()));
    await (await opening).index((indexing) => report({ indexing, failure: undefined }));
    if (activity.indexing) report({ indexing: undefined, indexedAt: Date.now() });
  } catch (error) {
    report({ indexing: undefined, failure: `The search index could not be written. ${messageOf(error)}` });
  }
});

async function cancellable<T>(task: (history: History, control: ExportControl) => Promise<T>): Promise<T> {
  report({ writtenBytes: 0 });
  const control = { signal: writing.signal, onProgress: (writtenBytes: number) => report({ writtenBytes }) };
  return task(await opening, control).finally(() => report({ writtenBytes: undefined }));
}

const handlers: Handlers<typeof historyCalls> = {
  async 'history.list'(filter) {
    const listing = await (await opening).list(filter);
    // After the reply has gone.
    setImmediate(() => void indexSoon());
    return listing;
  },
  async 'history.search'({ text, filter, limit }) {
    searching.abort();
    searching = new AbortController();
    const { signal } = searching;
    return (await opening).search(text, filter, limit, signal);
  },
  'history.transcript': async ({ conversation, position }) => (await opening).transcript(conversation, position),
  'history.usage': async () => (await opening).usage(),
  'history.setArchived': async ({ conversation, isArchived }) =>
    (await opening).catalogue.setArchived(conversation, isArchived),
  'history.cancel'() {
    writing.abort();
    writing = new AbortController();
  },
  export: ({ conversation, path, format }) =>
    cancellable((history, control) => history.export(conversation, path, format, control)),
  delete: ({ conversation }) =>
    cancellable((history, control) => history.delete(conversation, async () => tabs, control)),
  restore: async ({ path }) => (await opening).archives.restore(path),
  'history.deleted': async () => (await opening).archives.deleted(),
  'history.undelete': async (conversation) => (await opening).archives.undelete(conversation),
  accountWith: async ({ conversation }) => (await (await opening).catalogue.family(conversation))[0].stored.account,
  async carry({ conversation: { agent, id }, from, to }) {
    const { history } = CODING_AGENTS.find((each) => each.id === agent) ?? {};
    if (!history) throw new Error(`Recto cannot read the conversations of ${agent}.`);
    const storeWith = (variables: typeof from): Promise<HistoryStore> =>
      history.open(childEnvironment(process.env, variables));
    await carryConversation(id, await storeWith(from), await storeWith(to), home.path('archives'));
  },
  turnAt: async ({ conversation, at }) => (await turnsOf(conversation)).turnAt(at),
  countTurns: async ({ conversation, from, to }) => (await turnsOf(conversation)).countBetween(from, to),
  turnsAround: async ({ conversation, at }) => (await turnsOf(conversation)).around(at),
  matchTurns: async ({ conversation, seen }) => (await turnsOf(conversation)).match(seen),
  commandOutput: async ({ conversation, outputKey }) => (await turnsOf(conversation)).output(outputKey),
  setTabs(latest) {
    tabs = latest;
  },
};

logTo(home.path('logs', 'history.log'));

process.on('uncaughtException', logError);
serveCalls(channel, historyCalls, handlers);
void channel.closed.then(() => process.exit());
