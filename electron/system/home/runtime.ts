import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readlink, rename } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { writeIfChanged } from '../files/atomic-file';
import { isInside, listFolder } from '../files/files';
import { logError } from '../files/log';
import { renamePatiently } from '../files/rename';
import { listProcesses } from '../processes/process-list';
import type { Home } from './home';

export type EntryName =
  | 'host'
  | 'recto'
  | 'webpane'
  | 'tool-server'
  | 'hook'
  | 'render-worker'
  | 'history'
  | 'origins'
  | 'runner'
  | 'check'
  | 'askpass';

/** An Electron to run as Node, and the folder of our built scripts. */
export interface Runtime {
  executable: string;
  scripts: string;
}

/** In a copy of the app: the file that names the installed app. */
const ORIGIN = 'origin';
/** Only a window needs these. */
const NOT_FOR_NODE =
  /^(locales|LICENSE.*|.*\.pak|chrome[-_].*|lib(EGL|GLESv2|vk_swiftshader|vulkan)\..*|vk_swiftshader_icd\.json|usr|AppRun)$/;

export const isPackaged = __dirname.includes('app.asar');
const ownRuntime: Runtime = { executable: process.execPath, scripts: __dirname };

export function entryScript(name: EntryName, { scripts }: Runtime = ownRuntime): string {
  return join(scripts, `${name}.js`);
}

/** The program and arguments that open the app's window. */
export function appCommand(): [string, ...string[]] {
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  if (!isPackaged) return [process.execPath, ...flags, resolve(__dirname, '..', '..')];
  const origin = join(dirname(process.execPath), ORIGIN);
  return [existsSync(origin) ? readFileSync(origin, 'utf8') : process.env.APPIMAGE || process.execPath, ...flags];
}

/** Electron's own `fs` takes an archive for a folder. */
function plainFs(): typeof import('node:fs') {
  return createRequire(__filename)('original-fs');
}

/** Windows' installer may end every process that has the app's name, and the copy has to outlive an upgrade. */
export function nameOfCopy(executable: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? 'recto-runtime.exe' : basename(executable);
}

async function copyApp(from: string, to: string): Promise<void> {
  const { cp, link, mkdir, readdir } = plainFs().promises;
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const name of (await readdir(from)).filter((each) => !NOT_FOR_NODE.test(each))) {
    const source = join(from, name);
    const target = join(to, source === process.execPath ? nameOfCopy(source) : name);
    const copy = (): Promise<void> => cp(source, target, { recursive: true, verbatimSymlinks: true });
    // The executable is nearly all of it, and on one disk a link costs nothing. On Windows a link would lock the original.
    await (source === process.execPath && process.platform === 'linux' ? link(source, target).catch(copy) : copy());
  }
}

async function keepCopy(home: Home): Promise<Runtime> {
  const installed = dirname(process.execPath);
  const fs = plainFs();
  const stamps = [process.execPath, join(installed, 'resources', 'app.asar')]
    .map((path) => fs.statSync(path))
    .map(({ size, mtimeMs }) => [size, mtimeMs]);
  const folder = home.path(
    'runtime',
    `${__APP_VERSION__}-${createHash('sha1').update(stamps.join()).digest('hex').slice(0, 8)}`,
  );
  if (!existsSync(folder)) {
    const partial = home.path('runtime', `.partial-${process.pid}`);
    try {
      await copyApp(installed, partial);
      // Another process may have got there first.
      await renamePatiently(partial, folder).catch((error: unknown) => existsSync(folder) || Promise.reject(error));
    } finally {
      await fs.promises.rm(partial, { recursive: true, force: true });
    }
  }
  writeIfChanged(join(folder, ORIGIN), appCommand()[0]).catch(logError);
  return {
    executable: join(folder, nameOfCopy(process.execPath)),
    scripts: join(folder, relative(installed, __dirname)),
  };
}

let lasting: Promise<Runtime> | undefined;

/**
 * What to start a process with that must outlive this copy of the app. An AppImage is unmounted when the app quits, and
 * an upgrade removes or, on Windows, must overwrite the installed files. A macOS bundle is replaced whole, at its own path.
 */
export function lastingRuntime(home: Home): Promise<Runtime> {
  const needsCopy = isPackaged && process.platform !== 'darwin' && !isInside(home.path('runtime'), process.execPath);
  lasting ??= (needsCopy ? keepCopy(home) : Promise.resolve(ownRuntime)).catch((error: unknown) => {
    logError(error);
    return ownRuntime;
  });
  return lasting;
}

/** Removes the copies of earlier versions that nothing runs from any more. */
export async function sweepRuntimes(home: Home): Promise<void> {
  const current = dirname((await lastingRuntime(home)).executable);
  const others = (await listFolder(home.path('runtime')))
    .map((name) => home.path('runtime', name))
    .filter((folder) => folder !== current);
  if (others.length === 0 || !isPackaged) return;
  const pids = process.platform === 'linux' ? (await listProcesses()).map(({ pid }) => pid) : [];
  const running = await Promise.all(pids.map((pid) => readlink(`/proc/${pid}/exe`).catch(() => '')));
  for (const folder of others.filter((each) => !running.some((executable) => dirname(executable) === each))) {
    // Windows refuses to rename a folder that is in use.
    const aside = `${folder}-unused`;
    await rename(folder, aside).then(
      () => plainFs().promises.rm(aside, { recursive: true }),
      () => {},
    );
  }
}
