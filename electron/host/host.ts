import { logError, logTo } from '../system/files/log';
import { Home } from '../system/home/home';
import { listenPrivately } from '../system/link/frame-socket';
import { releaseChromiumDescriptors } from '../system/processes/inherited';
import { HostServer } from './host-server';

/** How long a new host waits for the app that started it. */
const FIRST_CLIENT_MS = 15_000;

async function serve(): Promise<void> {
  releaseChromiumDescriptors();
  const home = new Home();
  logTo(home.path('logs', 'host.log'));
  // One terminal's fault must not take the others with it.
  process.on('uncaughtException', logError);

  const exitIfUnused = (): void => {
    if (host.isUnused) server.close(() => process.exit(0));
  };
  const host = new HostServer(exitIfUnused);
  const server = await listenPrivately(home.socket('host'), (socket) => host.accept(socket));
  setTimeout(exitIfUnused, FIRST_CLIENT_MS);
}

serve().catch((error: unknown) => {
  logError(error);
  process.exit(1);
});
