import { mkdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { connectToCore, serveControlSocket } from '../core/control-socket';
import { type Core, openCore } from '../core/core';
import { servePhones } from '../phone/phones';
import { ownBuild } from '../remote/far/builds';
import { openFleet } from '../remote/fleet';
import { logError, logTo } from '../system/files/log';
import { renamePatiently } from '../system/files/rename';
import { Home } from '../system/home/home';
import { lockHome } from '../system/home/lock';
import { checkMachine } from './doctor';
import { printable, warn } from './program';
import { searchHere } from './with-history';

/** There is no desktop here, and so no trash of the system's. */
async function trash(home: Home, path: string): Promise<void> {
  await mkdir(home.path('trash'), { recursive: true, mode: 0o700 });
  await renamePatiently(path, home.path('trash', `${Date.now()}-${basename(path)}`));
}

async function claim(home: Home): Promise<void> {
  if (lockHome(home)) return;
  const other = await connectToCore(home);
  const who =
    other && ((await other.call('app.describe', undefined)).hasWindow ? 'The Recto app' : 'Another "recto serve"');
  other?.close();
  throw new Error(`${who ?? 'Another Recto'} is running on the data folder ${home.root}. To stop it: recto quit`);
}

async function serveOverSsh(home: Home, core: Core): Promise<() => void> {
  return (await import('../remote/far/link-server')).serveComputers(home, core, {
    // A host's sessions have `recto` on their PATH.
    'link.check': async () => (await checkMachine()).filter(({ name }) => name !== 'PATH'),
    'link.search': ({ text, filter, limit }) => searchHere(text, filter, limit),
  });
}

/** Runs the core with no window, until it is told to stop or the app takes over. Sessions outlive it. */
export async function serve({ forSsh = false }: { forSsh?: boolean }): Promise<void> {
  const home = new Home();
  await claim(home);
  logTo(home.path('logs', 'main.log'));
  process.on('uncaughtException', logError).on('unhandledRejection', logError);
  const core = await openCore({ home, trash: (path) => trash(home, path) });
  const fleet = await openFleet(core, { home, canPrompt: false });
  const { requests, events, restored } = fleet;

  let lastMessage = 0;
  events.on('state', ({ messages }) => {
    for (const { id, text } of messages) if (id > lastMessage) warn(text);
    lastMessage = Math.max(lastMessage, ...messages.map(({ id }) => id));
  });
  await restored;
  servePhones(fleet, { home, onChange: () => {}, isAtDesk: () => false });
  // Only on a host: whoever reaches this socket speaks for the user, as the window does.
  const stopServingComputers = forSsh ? await serveOverSsh(home, core) : undefined;
  const build = forSsh ? await ownBuild() : undefined;

  const quit = async ({ stopAgents }: { stopAgents: boolean }): Promise<{ pid: number }> => {
    await requests['app.prepareToQuit']({ stopAgents });
    stopServingComputers?.();
    control.close();
    console.error(stopAgents ? 'Stopped, and so have the sessions.' : 'Stopped. Any sessions keep running.');
    // After the reply has gone.
    setImmediate(() => process.exit(0));
    return { pid: process.pid };
  };
  const control = await serveControlSocket(home, {
    ...requests,
    'app.describe': () => ({ hasWindow: false, build }),
    'app.open': () => Promise.reject(new Error('"recto serve" has no window.')),
    'app.quit': quit,
  });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(name, () => void quit({ stopAgents: false }).catch(logError));
  console.error(printable(`Serving ${home.root}. Ctrl-C stops this and leaves the sessions running.`));
}
