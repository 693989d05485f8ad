import { readlink } from 'node:fs/promises';
import { basename } from 'node:path';
import { listFolder, readOrEmpty } from '../files/files';
import { processDetails } from './process-details';
import { findProgram, runSystemTool } from './programs';

/** Servers that later windows and terminals join. */
const MULTIPLEXER = /^(tmux(:.*)?|screen|zellij|dtach|abduco|emacs(-.*)?)$/i;
/** The title of ssh's `ControlPersist` process, which carries the user's other connections to that host. */
const SSH_MASTER = /^ssh: .*\[mux\]/;
/** In `ss`'s list, the display server's end of a connection, and then the inode of the client's end. */
const DISPLAY_CONNECTION = /\/(?:\.X11-unix\/X|wayland-)\d+\s+-?\d+\s+\*\s+(-?\d+)/g;

/**
 * Picks out the user's own applications: a browser, an editor, a tmux server. One that was first opened from a session
 * inherits the session's variables, but then holds windows and work that have nothing to do with it.
 */
export async function applicationsAmong(pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  const displaySockets = process.platform === 'linux' ? await readDisplaySockets() : undefined;
  const isApplication = async (pid: number): Promise<boolean> => {
    const words = await processDetails.commandLineOf(pid);
    if (MULTIPLEXER.test(basename(words[0] ?? '')) || SSH_MASTER.test(words.join(' '))) return true;
    return displaySockets ? isLinuxApplication(pid, words, displaySockets) : isMacApplication(words);
  };
  const verdicts = await Promise.all(pids.map(isApplication));
  return pids.filter((_pid, at) => verdicts[at]);
}

/** Python and Recto's own commands also run from application bundles, and so does a test's headless browser. */
export function isMacApplication([program = '', ...args]: string[]): boolean {
  const isTool = ['Python', basename(process.execPath)].includes(basename(program));
  return program.includes('.app/Contents/MacOS/') && !isTool && !args.some((word) => word.startsWith('--headless'));
}

async function isLinuxApplication(
  pid: number,
  [program = '']: string[],
  displaySockets: Set<string>,
): Promise<boolean> {
  // An AppImage or a Flatpak needs helpers that have no window themselves.
  if (/\.AppImage$/i.test(program) || (await readOrEmpty(`/proc/${pid}/cgroup`)).includes('/app-flatpak-')) return true;
  if (displaySockets.size === 0) return false;
  const descriptors = await listFolder(`/proc/${pid}/fd`).catch(() => []);
  const opened = await Promise.all(descriptors.map((name) => readlink(`/proc/${pid}/fd/${name}`).catch(() => '')));
  return opened.some((target) => displaySockets.has(target));
}

/** The sockets that are connected to an X or Wayland display, as /proc names them. /proc itself does not tell a socket's peer. */
async function readDisplaySockets(): Promise<Set<string>> {
  const ss = await findProgram('ss', { PATH: `${process.env.PATH}:/usr/bin:/usr/sbin:/bin` }, '/');
  const connections = ss ? await runSystemTool(ss, ['-xn']).catch(() => '') : '';
  // Some versions print a large inode as a negative number.
  return new Set([...connections.matchAll(DISPLAY_CONNECTION)].map(([, inode]) => `socket:[${Number(inode) >>> 0}]`));
}
