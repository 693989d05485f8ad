import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

/** macOS allows 104 bytes for a socket's path, Linux 108. */
const SOCKET_PATH_BYTES = 100;

/** `ask-` and `server-` are followed by a session's id, and `ssh-` by a host's key. */
export type SocketName = 'host' | 'control' | 'link' | `ssh-${string}` | `ask-${string}` | `server-${string}`;

export type LauncherName = 'recto' | 'webpane' | 'recto-hook' | 'recto-askpass';

/** Where each piece of state lives. */
export class Home {
  readonly root: string;

  constructor(root: string = process.env.RECTO_HOME || defaultRoot()) {
    this.root = followMoves(canonicalPath(resolve(root)));
  }

  path(...segments: string[]): string {
    return join(this.root, ...segments);
  }

  /** Names this user and home in folders and pipes that are shared with others. */
  get tag(): string {
    // Loaded here, since `webpane` seldom needs it and would start slower.
    const { createHash } = process.getBuiltinModule('node:crypto');
    return `recto-${process.getuid?.() ?? 'user'}-${createHash('sha256').update(this.root).digest('hex').slice(0, 12)}`;
  }

  socket(name: SocketName, platform: NodeJS.Platform = process.platform): string {
    if (platform === 'win32') return `\\\\.\\pipe\\${this.tag}-${name}`;
    const inHome = this.path('run', `${name}.sock`);
    // Not the TMPDIR of the moment: every caller must arrive at the same path.
    return Buffer.byteLength(inHome) <= SOCKET_PATH_BYTES ? inHome : join('/tmp', `${this.tag}-run`, `${name}.sock`);
  }

  /** For any program to start. On Windows that takes a batch file. */
  launcher(name: LauncherName, platform: NodeJS.Platform = process.platform): string {
    return this.shLauncher(name) + (platform === 'win32' ? '.cmd' : '');
  }

  /** For `sh` to start, which on Windows is Git Bash. Its arguments never pass through cmd.exe. */
  shLauncher(name: LauncherName): string {
    return this.path('bin', name);
  }
}

/** Beside where a data folder was: the file that names where it went. */
export function forwardingPath(root: string): string {
  return `${root}.moved`;
}

function followMoves(first: string): string {
  const roots = new Set([first]);
  for (const root of roots) {
    if (existsSync(forwardingPath(root)))
      roots.add(canonicalPath(readFileSync(forwardingPath(root), 'utf8').trim() || root));
  }
  const last = [...roots].at(-1) ?? first;
  // Starting afresh there would look like the loss of everything.
  if (last !== first && !existsSync(last)) {
    throw new Error(
      `The data folder was moved to ${last}, which is not there. Connect its disk, or correct ${forwardingPath([...roots].at(-2) ?? first)}.`,
    );
  }
  return last;
}

export function defaultRoot(
  platform: NodeJS.Platform = process.platform,
  env: NodeJS.ProcessEnv = process.env,
): string {
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Recto');
  if (platform === 'win32') return join(env.LOCALAPPDATA || homedir(), 'Recto');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'recto');
}

/** Resolves symlinks in as much of the path as exists. */
export function canonicalPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(canonicalPath(dirname(path)), basename(path));
  }
}
