import { StreamEvent, ViewerMessage } from '@shared/terminal-stream';
import type { MessagePortMain } from 'electron';
import type { Recto } from './recto';

/** Joins a visible terminal's port to its stream from the host, until either end closes. */
export async function relayTerminal(
  { host, sessions }: Recto,
  terminalId: string,
  port: MessagePortMain,
): Promise<void> {
  const socket = await host
    .client()
    .then((client) => client.openView(terminalId))
    .catch(() => undefined);
  if (!socket) return port.close();
  // A copy: a Buffer is a view of a larger block, all of which would be cloned.
  socket.onMessage = (message) =>
    port.postMessage(message instanceof Uint8Array ? new Uint8Array(message) : StreamEvent.parse(message));
  void socket.closed.then(() => port.close());
  port.on('close', () => socket.close());
  port.on('message', ({ data }) => {
    const message = ViewerMessage.safeParse(data).data;
    if (!message) return;
    socket.send(message);
    if (message.type === 'resize') sessions.stored.terminalSize = { cols: message.cols, rows: message.rows };
  });
  port.start();
}
