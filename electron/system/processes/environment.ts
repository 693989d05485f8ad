import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { withoutNodeMode } from './node-mode';

export type Environment = Record<string, string>;

/** What describes whoever started us, and would mislead a child about where it runs. */
const LEFTOVERS = new RegExp(
  `^(${[
    // Recto and Electron
    'RECTO_.*|ELECTRON_(RUN_AS_NODE|NO_ATTACH_CONSOLE|NO_ASAR|EXEC_PATH|RENDERER_URL|ENTRY|CLI_ARGS|MAJOR_VER)',
    'CHROME_DESKTOP|CHROME_CRASHPAD_.*|ORIGINAL_XDG_CURRENT_DESKTOP|FC_FONTATIONS|NODE_CHANNEL_.*',
    'APPIMAGE|APPDIR|ARGV0|OWD|DESKTOP_STARTUP_ID|XDG_ACTIVATION_TOKEN|GIO_LAUNCHED_.*|__CFBundleIdentifier',
    // A terminal or multiplexer
    'TERM|TERM_PROGRAM.*|TERM_SESSION_ID|COLORTERM|COLORFGBG|COLUMNS|LINES|WINDOWID|GPG_TTY|TMUX|TMUX_PANE|STY|ZELLIJ(_PANE_ID|_SESSION_NAME)?',
    'ITERM_.*|LC_TERMINAL.*|KITTY_.*|WEZTERM_.*|GHOSTTY_.*|ALACRITTY_.*|KONSOLE_.*|VTE_VERSION|GNOME_TERMINAL_.*',
    'WT_SESSION|WT_PROFILE_ID|WARP_.*|VSCODE_.*|TERMINAL_EMULATOR|INSIDE_EMACS|SHLVL|PWD|OLDPWD|_',
    // An agent whose command we are
    'CLAUDECODE|CLAUDE_PID|CLAUDE_EFFORT|CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_.*|CLAUDE_ENV_FILE|AGENT|AI_AGENT',
    'CLAUDE_CODE_(SESSION_.*|ENTRYPOINT|EXECPATH|SSE_PORT|MESSAGING_.*|CHILD_SESSION)',
    'CODEX_(THREAD_ID|SESSION_ID|SANDBOX.*|CI|MANAGED_.*|VERSION)|OPENCODE|OPENCODE_PID',
    'PI_(SESSION_ID|SESSION_FILE|PROVIDER|MODEL|REASONING_LEVEL|CODING_AGENT)',
    'COPILOT_(AGENT_SESSION_ID|CLI|LOADER_PID|EXTENSION_PARENT_PID|CLI_(BINARY_VERSION|DIST_DIR|RESOLVED_DIST_DIR))',
  ].join('|')})$`,
);

const NPM_SCRIPT_VARIABLES = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;
const NPM_SCRIPT_FOLDERS = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)$/;

/** An AppImage puts its own mount first in these, and that goes when the app quits. */
const APPIMAGE_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** Lists the variables that a session's adapter set, with their earlier values, so that they can be undone. */
const OVERRIDES_VARIABLE = 'RECTO_OVERRIDES';

/** As we were started: Chromium adds variables of its own once it is running. */
export const startEnvironment: NodeJS.ProcessEnv = { ...process.env };

/** The user's own part of an environment. */
export function withoutLeftovers(source: NodeJS.ProcessEnv): Environment {
  const own = { ...withoutNodeMode(source), ...overriddenValues(source) };
  const byNpm = Boolean(source.npm_lifecycle_event);
  const kept = Object.entries(own).filter(
    (entry): entry is [string, string] =>
      typeof entry[1] === 'string' && !LEFTOVERS.test(entry[0]) && !(byNpm && NPM_SCRIPT_VARIABLES.test(entry[0])),
  );
  // Windows spells these Path and ComSpec.
  const spell = (name: string): string => (/^(PATH|COMSPEC)$/i.test(name) ? name.toUpperCase() : name);
  const env = Object.fromEntries(kept.map(([name, value]) => [spell(name), value]));
  if (byNpm) env.PATH = joinPaths(pathEntries(env).filter((entry) => !NPM_SCRIPT_FOLDERS.test(entry)));
  if (source.APPDIR) removeEntriesUnder(source.APPDIR, env);
  // VS Code's helper for passwords, and its editor for git, work only with the variables of its own that are left out.
  if (source.VSCODE_GIT_ASKPASS_MAIN && /askpass(-empty)?\.sh$/.test(env.GIT_ASKPASS ?? '')) delete env.GIT_ASKPASS;
  if (source.VSCODE_GIT_EDITOR_MAIN && /git-editor(-empty)?\.sh"?$/.test(env.GIT_EDITOR ?? '')) delete env.GIT_EDITOR;
  // `npm run dev` sets both.
  if (env.NODE_ENV_ELECTRON_VITE) for (const name of ['NODE_ENV', 'NODE_ENV_ELECTRON_VITE']) delete env[name];
  // Chromium's stand-in for a missing session bus.
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS;
  // Electron renames some desktops to get a tray icon.
  if (source.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = source.ORIGINAL_XDG_CURRENT_DESKTOP;
  return env;
}

function removeEntriesUnder(mount: string, env: Environment): void {
  for (const name of APPIMAGE_LISTS) {
    const kept = env[name]?.split(':').filter((entry) => entry && !`${entry}/`.startsWith(`${mount}/`));
    if (kept?.length) env[name] = kept.join(':');
    else delete env[name];
  }
}

function overriddenValues(source: NodeJS.ProcessEnv): Record<string, unknown> {
  try {
    return JSON.parse(source[OVERRIDES_VARIABLE] ?? '{}');
  } catch {
    return {};
  }
}

/** The environment of every process that Recto starts: the user's own, plus `additions`. A null removes a variable. */
export function childEnvironment(base: NodeJS.ProcessEnv, additions: Record<string, string | null> = {}): Environment {
  const env = withoutLeftovers(base);
  for (const [name, value] of Object.entries(additions)) {
    if (value === null) delete env[name];
    else env[name] = value;
  }
  return env;
}

export function pathEntries(env: Environment): string[] {
  return (env.PATH ?? '').split(delimiter).filter(Boolean);
}

export function joinPaths(entries: string[]): string {
  return [...new Set(entries)].join(delimiter);
}

/** Sets an adapter's variables, and notes what they were, so that a Recto command run inside can undo them. */
export function withOverrides(env: Environment, added: Environment): Environment {
  const before = Object.keys(added).map((name) => [name, env[name] ?? null]);
  return before.length ? { ...env, ...added, [OVERRIDES_VARIABLE]: JSON.stringify(Object.fromEntries(before)) } : env;
}

/** The home folder as a program with these variables finds it. On Windows that is never HOME, which Git Bash sets. */
export function homeFolderIn(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  return (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
