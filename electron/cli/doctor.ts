import { existsSync } from 'node:fs';
import { access, constants, statfs } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import type { Check } from '@shared/hosts';
import { formatBytes } from '@shared/limits';
import { Settings } from '@shared/settings';
import type { z } from 'zod';
import type { Agent } from '../agents/agent';
import { commandNamesOf, isOlder, versionOf } from '../agents/locate';
import { CODING_AGENTS } from '../agents/registry';
import { SessionsFile } from '../core/sessions/sessions-file';
import { connectToPtyHost, isUsable } from '../pty-host/host-client';
import { checkFolder } from '../system/files/files';
import { readJsonc } from '../system/files/jsonc';
import { describeInvalid } from '../system/files/stored-file';
import { sandboxFault } from '../system/home/chromium-sandbox';
import { Home } from '../system/home/home';
import { shimPath } from '../system/home/launchers';
import { appCommand } from '../system/home/runtime';
import { userShell } from '../system/processes/command-line';
import type { Environment } from '../system/processes/environment';
import { findProgram } from '../system/processes/programs';
import { readLoginEnvironment, readShellIn, type ShellAtPrompt } from '../system/shell/user-shell';
import { checkHosts } from './doctor-hosts';
import { checkKeychain } from './doctor-keychain';
import type { Reporting } from './program';
import { printJson, printTable } from './program';

const LOW_DISK_BYTES = 500 << 20;

const passed = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
const warned = (name: string, detail: string, fix?: string): Check => ({ name, status: 'warn', detail, fix });
const failed = (name: string, detail: string, fix: string): Check => ({ name, status: 'fail', detail, fix });

/** Undefined for a missing agent that Recto does not suggest installing. */
async function checkAgent(agent: Agent, shell: ShellAtPrompt): Promise<Check | undefined> {
  const { id, name, program } = agent;
  const { command = id, installHint: fix, testedVersion: tested } = program ?? {};
  const path = shell.wrappers.has(command)
    ? `your shell's own "${command}"`
    : await findProgram(command, shell.env, homedir());
  if (!path) return fix ? warned(name, `"${command}" is not on your login shell's PATH`, fix) : undefined;
  const version = await versionOf(agent, shell, homedir());
  const reinstall = `Run it to see why, or install it again${fix ? `: ${fix}` : ''}`;
  if (!version) return failed(name, `${path} does not answer --version`, reinstall);
  if (tested && isOlder(version, tested)) return warned(name, `${version} is older than the tested ${tested}`, fix);
  return passed(name, `${version}, ${path}`);
}

async function checkPath(env: Environment, problem: string | undefined): Promise<Check[]> {
  const [recto, git] = await Promise.all(['recto', 'git'].map((name) => findProgram(name, env, homedir())));
  const shimFix = existsSync(shimPath())
    ? `Add ${dirname(shimPath())} to your PATH`
    : 'In the app, choose "Put recto on the PATH"';
  return [
    problem
      ? failed('Login shell', problem, 'Make its start-up files finish without waiting for input')
      : passed('Login shell', userShell(env)),
    recto ? passed('PATH', recto) : warned('PATH', '"recto" is not on it', shimFix),
    git
      ? passed('git', git)
      : warned('git', 'It is not on your PATH', 'Install it, for worktrees and reviewing changes'),
  ];
}

async function checkStored(path: string, schema: z.ZodType): Promise<Check[]> {
  const name = basename(path);
  try {
    const stored = (await readJsonc(path)) as { version?: number };
    if ((stored.version ?? 1) > 1) return [failed(name, 'It was written by a newer Recto', 'Update Recto')];
    schema.parse(stored);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT')
      return [failed(name, describeInvalid(error), `Correct ${path}, or the app does without what it cannot read`)];
  }
  return [];
}

async function checkHome(home: Home): Promise<Check[]> {
  const name = 'Data folder';
  let existing = home.root;
  while (!existsSync(existing)) existing = dirname(existing);
  try {
    await checkFolder(existing);
    await access(existing, constants.W_OK);
  } catch (error) {
    const fix = 'Make it a folder of your own, or set RECTO_HOME to one';
    return [failed(name, `${home.root} cannot be written: ${messageOf(error)}`, fix)];
  }
  const { bavail, bsize } = await statfs(existing);
  const detail = `${home.root}, ${formatBytes(bavail * bsize)} free`;
  return [
    bavail * bsize < LOW_DISK_BYTES
      ? warned(name, detail, 'Free some space, or: recto home move DIR')
      : passed(name, detail),
    ...(await checkStored(home.path('settings.json'), Settings)),
    ...(await checkStored(home.path('sessions.json'), SessionsFile)),
  ];
}

async function checkPtyHost(home: Home): Promise<Check> {
  // Released under this name in the JSON output.
  const name = 'Terminal host';
  const ptyHost = await connectToPtyHost(home, AbortSignal.timeout(5000)).catch(() => 'silent' as const);
  if (ptyHost === 'silent')
    return failed(name, 'It does not answer', 'End the process that runs host.js. Tabs resume when they are shown');
  if (!ptyHost) return passed(name, 'Not running; the app starts it');
  ptyHost.socket.close();
  const detail = `Process ${ptyHost.welcome.pid}, live sessions: ${ptyHost.welcome.running.length}`;
  return isUsable(ptyHost.welcome)
    ? passed(name, detail)
    : failed(name, `${detail}, from another version`, 'In the app, choose "Restart sessions to update"');
}

function checkSandbox(): Check[] {
  if (process.platform !== 'linux' || !process.versions.electron) return [];
  const name = 'Sandbox';
  const [executable, ...flags] = appCommand();
  if (flags.includes('--no-sandbox'))
    return [warned(name, 'As root, pages run without it', 'Run Recto as another user')];
  const fault = sandboxFault(executable);
  return [fault ? failed(name, fault.detail, fault.fix) : passed(name, 'Nothing keeps it from starting')];
}

async function checkState(): Promise<Check[]> {
  try {
    const home = new Home();
    return [...(await checkHome(home)), await checkPtyHost(home)];
  } catch (error) {
    return [failed('Data folder', messageOf(error), 'Or set RECTO_HOME to where it is now')];
  }
}

/** All but what concerns a window, so that a host can be asked too. */
export async function checkMachine(): Promise<Check[]> {
  const login = await readLoginEnvironment(process.env);
  const shell = await readShellIn(homedir(), login.env, commandNamesOf(...CODING_AGENTS));
  const { electron, node } = process.versions;
  const own = passed('Recto', `${__APP_VERSION__}, on ${electron ? `Electron ${electron}` : `Node ${node}`}`);
  const others = await Promise.all([
    ...CODING_AGENTS.map((agent) => checkAgent(agent, shell)),
    checkPath(shell.env, login.problem ?? shell.problem),
    checkKeychain(shell.env),
    checkState(),
  ]);
  return [own, ...others.flatMap((checks) => checks ?? [])];
}

export async function doctor({ json }: Reporting): Promise<void> {
  const checks = (await Promise.all([checkMachine(), checkSandbox(), checkHosts()])).flat();
  const ok = checks.every(({ status }) => status !== 'fail');
  if (json) await printJson({ ok, checks });
  else
    printTable(
      checks.flatMap(({ status, name, detail, fix }) => [
        [status, name, detail],
        ...(fix ? [['', '', `To mend: ${fix}`]] : []),
      ]),
    );
  process.exitCode = ok ? 0 : 1;
}
