// Codex runs as two programs in the tab's terminal: a server of the tab's own, and the TUI attached to it.
// Recto is that server's second client, which is how it answers asks and wakes Codex at once.
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { quoteWord } from '@shared/quote';
import type { Exchange } from '../../exchange/exchange';
import { ensurePrivateFolder } from '../../system/files/files';
import type { Launch, LaunchContext } from '../agent';
import { findOption, names, type ParsedArguments } from '../arguments';

/** A server needs about half a second. Past this, Codex is started again without one. */
const START_SECONDS = 6;
const LOOK_SECONDS = 0.01;

const SETTINGS = names('-c --config --enable --disable');
export const FOLDER = names('-C --cd');
/** A TUI that is attached to a server and sets permissions, in this way or by a flag, refuses to resume a thread. */
const SETS_PERMISSIONS = /^\s*(sandbox|approval|permissions|default_permissions)/;
/** Any other is refused or ignored with a server, or is not known to work. */
const PASSED_ON = [...SETTINGS, ...FOLDER, ...names('-m --model -i --image --search --no-alt-screen --last --all')];

export function serverSocket({ home, sessionId }: Exchange): string {
  return home.socket(`server-${sessionId}`);
}

/** Holds the first prompt until the TUI has a thread to send it to. */
export function unsentPrompt({ agentFolder }: Exchange): string {
  return join(agentFolder, 'unsent-prompt.txt');
}

/** The folder that Codex is to work in. */
export function folderOf(parsed: ParsedArguments, dir: string): string {
  return resolve(dir, findOption(parsed, ...FOLDER)?.values[0] ?? '');
}

/** The user's options that a server takes too. */
export function settingsIn({ options }: ParsedArguments): string[] {
  return options.filter(({ name }) => SETTINGS.includes(name)).flatMap(({ words }) => words);
}

/** What keeps Codex from having a server, as the end of "It has none …". */
export function whyNoServer(
  { options }: ParsedArguments,
  { without, isWrapped }: Pick<LaunchContext, 'without' | 'isWrapped'>,
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  if (platform === 'win32') return 'on Windows';
  // An alias or function may do anything, and would do it twice.
  if (isWrapped) return 'while "codex" is an alias or function in your shell';
  if (without.includes('--remote')) return 'since that did not start';
  const bar = options.find(
    ({ name, values }) =>
      !PASSED_ON.includes(name) || (SETTINGS.includes(name) && SETS_PERMISSIONS.test(values[0] ?? '')),
  );
  return bar && `with ${bar.words.join(' ')}`;
}

export function canHaveServer(...given: Parameters<typeof whyNoServer>): boolean {
  return whyNoServer(...given) === undefined;
}

/**
 * The script becomes the TUI, so that the tab's pid is Codex's. When that ends the server gets a hang-up, which alone
 * would let it finish its turn unseen, and then a second signal, which stops it.
 */
function script(server: string[], socket: string, log: string): string {
  return `( ${server.map(quoteWord).join(' ')} </dev/null >${quoteWord(log)} 2>&1 &
  trap 'sleep 0.1; kill 0' HUP; wait ) &
looks=0
until [ -S ${quoteWord(socket)} ]; do
  if [ $((looks += 1)) -gt ${START_SECONDS / LOOK_SECONDS} ] || ! kill -0 $! 2>/dev/null; then
    echo 'The server for --remote did not start.'
    exit 1
  fi
  sleep ${LOOK_SECONDS}
done
exec codex "$@"`;
}

/** `ours` are our settings. `line` gives the TUI's arguments, with these flags, and without the options named. */
export async function launchWithServer(
  parsed: ParsedArguments,
  ours: string[],
  line: (flags: string[], except: string[]) => string[],
  { exchange, dir }: LaunchContext,
): Promise<Pick<Launch, 'command' | 'args'>> {
  const socket = serverSocket(exchange);
  await ensurePrivateFolder(dirname(socket));
  const server = ['codex', 'app-server', '--listen', `unix://${socket}`, ...ours, ...settingsIn(parsed)];
  // Unless it is given the folder, the TUI does not ask whether to trust it, and --last looks in every folder.
  const folder = folderOf(parsed, dir);
  return {
    command: '/bin/sh',
    args: [
      '-c',
      script(server, socket, join(exchange.agentFolder, 'server.log')),
      'codex',
      ...line(['--remote', `unix://${socket}`, '--cd', folder], FOLDER),
    ],
  };
}

/** One that an earlier launch left would pass for this launch's. */
export async function removeServerSocket(exchange: Exchange): Promise<void> {
  if (process.platform !== 'win32') await rm(serverSocket(exchange), { force: true });
}
