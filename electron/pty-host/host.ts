import { existsSync } from 'node:fs';
import type { Server } from 'node:net';
import { dirname } from 'node:path';
import { logError, logTo } from '../system/files/log';
import { watchPath } from '../system/files/watch';
import { Home } from '../system/home/home';
import { listenOn } from '../system/home/sockets';
import { releaseChromiumDescriptors } from '../system/processes/inherited';
import { coalesce } from '../system/scheduling';
import { PtyHostServer } from './host-server';

/** How long a new PTY host waits for the app that started it. */
const FIRST_CLIENT_MS = 15_000;

async function serve(): Promise<void> {
  releaseChromiumDescriptors();
  const home = new Home();
  logTo(home.path('logs', 'host.log'));
  // One terminal's fault must not take the others with it.
  process.on('uncaughtException', logError);

  const path = home.socket('host');
  const exitIfUnused = (): void => {
    if (ptyHost.isUnused) server.close(() => process.exit(0));
  };
  const ptyHost = new PtyHostServer(exitIfUnused);
  const listen = (): Promise<Server> => listenOn(home, 'host', (socket) => ptyHost.accept(socket));
  let server = await listen();
  setTimeout(exitIfUnused, FIRST_CLIENT_MS);

  // A cleaner of temporary files may remove the socket, and nobody could reach the programs here again.
  const listenAgain = coalesce(async () => {
    if (!server.listening || existsSync(path) || !existsSync(home.root)) return;
    server.close();
    server = await listen();
  });
  if (process.platform !== 'win32') watchPath(dirname(path), () => void listenAgain().catch(logError));
}

serve().catch((error: unknown) => {
  logError(error);
  process.exit(1);
});
