import type { MessagePort, Worker } from 'node:worker_threads';

/** Carries whole messages both ways, in order: objects, or raw bytes. */
export interface Channel {
  onMessage: (message: unknown) => void;
  send(message: object): void;
  close(): void;
  readonly closed: Promise<void>;
}

/** Between a worker thread and its parent, from either end. Closing the parent's end stops the thread. */
export function threadChannel(end: Worker | MessagePort): Channel {
  const isParent = 'terminate' in end;
  const channel: Channel = {
    onMessage: () => {},
    send: (message) => end.postMessage(message),
    close: () => void (isParent ? end.terminate() : end.close()),
    closed: new Promise((resolve) => end.once(isParent ? 'exit' : 'close', () => resolve())),
  };
  end.on('message', (message: unknown) => channel.onMessage(message));
  return channel;
}
