// The one link of the phone app, and what it last heard.
import type { AppState } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { EventName } from '@shared/events';
import { LINK_PATH } from '@shared/phone-link';
import { create } from 'zustand';
import { useIsReachable } from '../../base/reachable';
import { updateTo } from '../installing';
import { ownKey, proofOf } from './key';
import { type LinkStatus, PhoneLink } from './link';

const KEPT = 'last-heard';
/** After this long out of sight, the system may have cut the connection without a word. */
const ASLEEP_MS = 10_000;

interface Heard {
  computer?: string;
  state?: AppState;
  /** When the computer could last be reached, in epoch milliseconds. */
  heardAt?: number;
}

interface Connection extends Heard {
  status: LinkStatus;
  /** Why this browser cannot be used. */
  problem?: string;
}

/** It is shown at once at the next opening. Each build has its own, since the state's shape may differ. */
function lastHeard(): Heard {
  const { build, ...heard } = JSON.parse(localStorage.getItem(KEPT) ?? '{}');
  return build === import.meta.url ? heard : {};
}

function keepHeard(): void {
  const { computer, state, heardAt, status } = useConnection.getState();
  const heard = { computer, state, heardAt: status.is === 'connected' ? Date.now() : heardAt };
  localStorage.setItem(KEPT, JSON.stringify({ ...heard, build: import.meta.url }));
}

export const useConnection = create<Connection>()(() => ({ status: { is: 'connecting' }, ...lastHeard() }));
export const heardEvents = new EventTarget();

function tell(name: EventName, payload?: unknown): void {
  heardEvents.dispatchEvent(new CustomEvent(name, { detail: payload }));
}

function onStatus(status: LinkStatus): void {
  const before = useConnection.getState();
  const heardAt = before.status.is === 'connected' ? Date.now() : before.heardAt;
  const isStranger = status.is === 'unpaired' || status.is === 'matching';
  useConnection.setState({ status, heardAt, ...(isStranger && { state: undefined }) });
  useIsReachable.setState(status.is === 'connected', true);
  keepHeard();
  if (status.is !== 'connected') return;
  tell('reconnected');
  tell('answers', {});
}

let key: Promise<CryptoKeyPair>;

export const link = new PhoneLink({
  open: () => new WebSocket(location.origin.replace(/^http/, 'ws') + LINK_PATH),
  prove: async (challenge) => proofOf(await key, location.origin, challenge),
  onStatus,
  onEvent: tell,
  onWelcome({ computer, script }) {
    useConnection.setState({ computer });
    void updateTo(script);
  },
  onState(state) {
    useConnection.setState({ state });
    tell('state', state);
  },
});

export function stayConnected(): void {
  useIsReachable.setState(false, true);
  key = ownKey();
  key.catch((error: unknown) => {
    link.close();
    useConnection.setState({ problem: `This browser cannot keep a key. ${messageOf(error)}` });
  });
  const hurry = (isInDoubt: boolean): void => {
    if (link.status.is === 'unreachable' || (isInDoubt && link.status.is !== 'unpaired')) link.connect();
  };
  let hiddenAt = Date.now();
  document.addEventListener('visibilitychange', () => {
    if (document.hidden) {
      hiddenAt = Date.now();
      keepHeard();
    } else hurry(Date.now() - hiddenAt > ASLEEP_MS);
  });
  window.addEventListener('online', () => hurry(true));
  link.connect();
}
