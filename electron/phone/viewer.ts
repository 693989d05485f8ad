// A paired phone's connection, as one more viewer of the core.
import type { AppState } from '@shared/app-state';
import type { CoreEvents } from '@shared/events';
import { LIMITS } from '@shared/limits';
import { type Call, FromPhone, type Outcome, type Welcome } from '@shared/phone-link';
import jsonPatch from 'fast-json-patch';
import type { Core } from '../core/core';
import { logError } from '../system/files/log';
import { shownOnPhone } from './shown-state';
import type { PhoneSocket } from './socket';

/** A phone that takes nothing in is dropped, and starts afresh when it comes back. */
const BACKLOG_BYTES = LIMITS.hostReplyBytes;

/** Tells only what has changed. While the network is still taking one change, the later ones gather. */
function stateTeller(socket: PhoneSocket): (state: AppState) => void {
  let told: object = {};
  let due: AppState | undefined;
  let isSending = false;
  const tell = (): void => {
    if (isSending || !due) return;
    const shown = JSON.parse(JSON.stringify(shownOnPhone(due)));
    const patch = jsonPatch.compare(told, shown);
    [told, due, isSending] = [shown, undefined, patch.length > 0];
    if (isSending)
      socket.send({ type: 'state', patch }, () => {
        isSending = false;
        tell();
      });
  };
  return (state) => {
    due = state;
    tell();
  };
}

export async function serveViewer(
  { events, requests }: Core,
  socket: PhoneSocket,
  welcome: Welcome,
  carryOut: (call: Call) => Promise<Outcome>,
): Promise<void> {
  let underWay = 0;
  const reply = async (call: Call): Promise<void> => {
    const outcome =
      ++underWay > LIMITS.phoneCalls
        ? { error: `${LIMITS.phoneCalls} requests of this phone’s are under way, which is the limit.` }
        : await carryOut(call);
    underWay--;
    if (socket.backlog > BACKLOG_BYTES) socket.close();
    socket.send({ type: 'reply', now: Date.now(), key: call.key, outcome });
  };
  socket.onMessage = (message) => {
    const { call } = FromPhone.parse(message);
    if (call) reply(call).catch(logError);
    else socket.send({ type: 'heartbeat', now: Date.now() });
  };
  socket.send({ type: 'welcome', now: Date.now(), ...welcome });

  const onState = stateTeller(socket);
  const onPages = (...[payload]: CoreEvents['pages']): void => socket.send({ type: 'event', name: 'pages', payload });
  const onAnswers = (...[payload]: CoreEvents['answers']): void =>
    socket.send({ type: 'event', name: 'answers', payload });
  // Each phone listens, so many listeners are no leak.
  events.setMaxListeners(0).on('state', onState).on('pages', onPages).on('answers', onAnswers);
  void socket.closed.then(() => events.off('state', onState).off('pages', onPages).off('answers', onAnswers));
  onState(await requests['app.state']());
}
