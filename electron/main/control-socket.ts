import type { Server } from 'node:net';
import { controlRequests } from '@shared/contract';
import type { Home } from '../system/home/home';
import { Call, dispatch, type Handlers } from '../system/link/calls';
import { listenPrivately } from '../system/link/frame-socket';

/** Serves the `recto` command its part of the contract. */
export function serveControlSocket(home: Home, handlers: Handlers<typeof controlRequests>): Promise<Server> {
  return listenPrivately(home.socket('control'), (socket) => {
    socket.onMessage = (message) => {
      const { call, name, input } = Call.parse(message);
      void dispatch(controlRequests, handlers, name, input).then((outcome) => socket.send({ reply: call, ...outcome }));
    };
  });
}
