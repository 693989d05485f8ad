// Gives the phone the bridge that the window has, so that both are drawn by the same code. Import it before any of that.
import type { Outgoing } from '@shared/answering';
import type { AppState } from '@shared/app-state';
import type { Bridge } from '@shared/bridge';
import { phoneRequests, type RequestInput, type RequestName, type RequestOutput } from '@shared/contract';
import { messageOf } from '@shared/errors';
import type { Outcome } from '@shared/phone-link';
import { ONLY_AT_DESK } from '../../base/reachable';
import { heardEvents, link, stayConnected, useConnection } from './connection';
import type { SentAct } from './link';
import { noteEnded, noteUnderWay } from './under-way';

type OwnHandlers = {
  [Name in RequestName]?: (input: RequestInput<Name>) => RequestOutput<Name> | Promise<RequestOutput<Name>>;
};

function firstState(): Promise<AppState> {
  return new Promise((resolve) => {
    const stop = useConnection.subscribe(({ state }) => {
      if (!state) return;
      stop();
      resolve(state);
    });
  });
}

/** What the window asks of its desktop, and the phone does by itself. */
const OWN: OwnHandlers = {
  'app.state': () => useConnection.getState().state ?? firstState(),
  'app.lastFront': () => ({}),
  // Nothing that the user looks at here changes what the desk shows.
  'app.look': () => {},
  'app.flushStorage': () => {},
  'app.openLink': ({ url }) => void (/^https?:/i.test(url) && window.open(url, '_blank', 'noopener')),
  'pages.open': async (wanted) => (await import('../pages/framed-page')).framedPage(wanted),
  'clipboard.write': ({ text }) => navigator.clipboard.writeText(text),
};

/** An answer may have waited behind its draft's edits. If it decides an ask, that wait counts towards its being late. */
function ageOf(name: RequestName, input: unknown): number {
  const { target, sentAt } = Object(input) as Outgoing<'page'>;
  return name === 'answers.send' && target.ask ? Date.now() - sentAt : 0;
}

async function act(name: RequestName, input: unknown): Promise<Outcome> {
  let sent: SentAct | undefined;
  const outcome = await link.act(name, input, ageOf(name, input), (sending) => {
    sent = sending;
    noteUnderWay(sending);
  });
  if (sent) noteEnded(sent);
  return outcome;
}

async function request(name: RequestName, input: unknown): Promise<Outcome> {
  const own = OWN[name];
  const { phone } = phoneRequests[name as keyof typeof phoneRequests] ?? {};
  if (phone) return phone === 'reads' ? link.read(name, input) : act(name, input);
  try {
    return own ? { value: await own(input as never) } : { error: ONLY_AT_DESK };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

const bridge: Bridge = {
  platform: 'phone',
  mayAsk: (name) => name in phoneRequests || name in OWN,
  request: request as Bridge['request'],
  on(name, listener) {
    const hear = (event: Event): void => listener((event as CustomEvent).detail ?? undefined);
    heardEvents.addEventListener(name, hear);
    return () => heardEvents.removeEventListener(name, hear);
  },
  pathOf: () => '',
};

Object.assign(window, { recto: bridge });
// For the stylesheets that the window loads too.
document.documentElement.dataset.platform = bridge.platform;
stayConnected();
